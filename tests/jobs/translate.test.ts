import { describe, expect, test } from 'vitest';
import { CaptionDrafter } from '../../src-main/jobs/translate';
import { Translator } from '../../src-main/jobs/translation/translator';
import { DEFAULT_TRANSLATOR_CALIBRATION } from '../../src-main/translate/confidence';
import { STEP_MS } from '../../src-shared/track';
import { hasSharedData, getSharedPath } from '../support/files';
import { createSilentMp4, SAMPLE } from '../support/videos';
import { cacheLandmarks } from '../support/shared-fixtures';

test('a span over 30 s is read to its end, in parts that are cut at pauses', async () => {
  const durationMs = 70_000;
  const activity = new Float32Array(durationMs / STEP_MS).fill(1);
  for (const pauseMs of [24_000, 48_000]) activity.fill(0, pauseMs / STEP_MS - 3, pauseMs / STEP_MS + 3);
  // The networks are replaced by an echo of the span that they are given.
  const visualEncoder = { encodeSpans: async (_video, spans) => spans };
  const generator = {
    batchSize: 2,
    generateTexts: async (spans) =>
      spans.map(({ start, end }) => [{ text: `${start}-${end}`, ids: [1], logProbs: [0], finishReason: 'end' }]),
  };
  const translator = new Translator({}, visualEncoder, generator, DEFAULT_TRANSLATOR_CALIBRATION);
  const { text } = await translator.translate({ durationMs, motion: { activity } }, { start: 0, end: 3_600_000 });
  expect(text).toBe('0-24000 24000-48000 48000-70000');
  const spans = [
    [0, 1000],
    [80_000, 81_000],
    [2000, 40_000],
    [50_000, 51_000],
  ].map(([start, end]) => ({ start, end }));
  const translations = await translator.translateSpans({ durationMs, motion: { activity } }, spans);
  expect(translations.map(({ text }) => text)).toEqual(['0-1000', '', '2000-24000 24000-40000', '50000-51000']);
});

describe('a translator of ASL alone', () => {
  const translator = { model: { name: 'tiny', languages: ['ASL'], terms: '' } };
  const openDrafter = (video, options) => CaptionDrafter.open(video, { translator, device: 'cpu', ...options });

  test('refuses a video that was not tested for ASL, unless the user states its language', async () => {
    await cacheLandmarks(SAMPLE.video);
    await expect(openDrafter(SAMPLE.video, { method: 'motion' })).rejects.toThrow(
      'cannot tell whether sample.mp4 is ASL',
    );
    await expect(openDrafter(SAMPLE.video, { signLanguage: 'BSL' })).rejects.toThrow('knows only ASL, not BSL');
    const options = { method: 'motion', signLanguage: 'American Sign Language' };
    await expect(openDrafter(SAMPLE.video, options)).resolves.toBeInstanceOf(CaptionDrafter);
  });

  test.skipIf(!hasSharedData)('accepts real ASL, and refuses another sign language', async () => {
    const [aslVideo, otherVideo] = ['asl-07.mp4', 'lsn-03.mp4'].map((name) =>
      createSilentMp4('-ss', '4', '-t', '14', '-i', getSharedPath('data/episodes', name)),
    );
    await cacheLandmarks(aslVideo, otherVideo);
    await expect(openDrafter(aslVideo)).resolves.toBeInstanceOf(CaptionDrafter);
    await expect(openDrafter(otherVideo)).rejects.toThrow('does not look like ASL');
  });
});
