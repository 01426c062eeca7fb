import { expect, it } from 'vitest';
import { suppressOpeningJingles } from '../../src-main/speech/jingles';
import { detectLanguages } from '../../src-main/speech/language-detector';
import { packSpeechWindows } from '../../src-main/speech/speech-windows';
import { isVoiced } from '../../src-main/speech/voice-activity';

const SOUNDS = {
  speech: { speechProbability: 1, level: 0.1 },
  music: { speechProbability: 0, level: 0.1 },
  silence: { speechProbability: 0, level: 0.001 },
};

/** `intervals` are [sound, seconds]. Yields blocks of 10 s. */
async function* createBlocks(intervals) {
  const frames = intervals
    .flatMap(([sound, seconds]) => Array(Math.round(50 * seconds)).fill(SOUNDS[sound]))
    .map((sound, index) => ({ ...sound, index, samples: new Float32Array(1) }));
  for (let index = 0; index < frames.length; index += 500) yield frames.slice(index, index + 500);
}

const packWindows = (intervals, startIndex) =>
  Array.fromAsync(packSpeechWindows(suppressOpeningJingles(createBlocks(intervals)), startIndex));

it('packs all speech once, without the long pauses, and cuts only in pauses', async () => {
  const intervals = Array(12)
    .fill([
      ['speech', 5],
      ['silence', 0.3],
      ['speech', 3],
      ['music', 20],
    ])
    .flat();
  const windows = await packWindows(intervals);
  expect(windows.length).toBeLessThanOrEqual(5);
  expect(
    new Set(
      windows
        .flat()
        .filter(isVoiced)
        .map(({ index }) => index),
    ).size,
  ).toBe(12 * 8 * 50);
  expect(windows.flat().filter(isVoiced)).toHaveLength(12 * 8 * 50);
  for (const window of windows) {
    expect(window.length).toBeLessThanOrEqual(1500);
    expect(isVoiced(window.at(-1))).toBe(false);
  }
  expect(await packWindows(intervals, windows[1].at(-1).index + 1)).toEqual(windows.slice(2));
});

it('gives no window for music, a click or an opening jingle, but keeps a single word in silence', async () => {
  expect(
    await packWindows([
      ['silence', 8],
      ['speech', 0.06],
      ['silence', 8],
    ]),
  ).toEqual([]);
  expect(
    await packWindows([
      ['music', 9.5],
      ['speech', 1.2],
      ['music', 8],
    ]),
  ).toEqual([]);
  expect(
    await packWindows([
      ['silence', 9.5],
      ['speech', 0.4],
      ['silence', 8],
    ]),
  ).toHaveLength(1);
  expect(
    await packWindows([
      ['music', 9.5],
      ['speech', 3],
      ['music', 8],
    ]),
  ).toHaveLength(1);
});

it('keeps a short answer over music once the speech has begun', async () => {
  const [window] = await packWindows([
    ['speech', 3],
    ['music', 20],
    ['speech', 0.6],
    ['music', 8],
  ]);
  expect(window.filter(isVoiced)).toHaveLength(3.6 * 50);
});

it('leaves the main language only for a long and confident window', () => {
  const observations = [
    { probabilities: { es: 0.99, gl: 0.01, en: 0 }, durationMs: 90_000 },
    { probabilities: { es: 0.4, gl: 0.6, en: 0 }, durationMs: 20_000 },
    { probabilities: { es: 0.02, gl: 0, en: 0.98 }, durationMs: 20_000 },
    { probabilities: { es: 0.02, gl: 0, en: 0.98 }, durationMs: 1000 },
  ];
  expect(detectLanguages(observations, {})).toEqual(['es', 'es', 'en', 'es']);
});
