import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { computeSpanIou } from '../../src-main/align/metrics';
import { getMinDurationMs } from '../../src-main/align/sentences';
import { isLowConfidenceSpan } from '../../src-shared/alignment';
import { estimateSpeechActivity } from '../../src-main/align/sync/speech-activity';
import { describeAlignment } from '../../src-shared/alignment-notices';
import { sum } from '../../src-shared/numbers';
import { getSpanDuration, shiftSpan } from '../../src-shared/span';
import { STEP_MS } from '../../src-shared/track';
import { alignEpisode, containsTime, createEpisode, createMethod, sampleSteps } from './synthetic-episode';

const predict = async (episode) => (await alignEpisode(episode)).predictions;

const getMinIou = (truths, predictions) => Math.min(...truths.map((truth, i) => computeSpanIou(truth, predictions[i])));

const mapPriors = (episode, map) => ({
  ...episode,
  cues: episode.cues.map((cue, i) => ({ ...cue, prior: map(cue.prior, i) })),
});

describe('finding the lag', () => {
  test.each([-3000, 0, 2700, 8000])('a lag of %i ms', async (lag) => {
    const episode = createEpisode(25, () => lag);
    expect(getMinIou(episode.truths, await predict(episode))).toBeGreaterThan(0.75);
  });

  test('a lag that drifts from -2 s to 7 s', async () => {
    const episode = createEpisode(120, (time) => -2000 + time / 82);
    expect(getMinIou(episode.truths, await predict(episode))).toBeGreaterThan(0.75);
  });

  test('a second interpreter with another lag', async () => {
    const episode = createEpisode(60, (time) => (time < 190_000 ? 5500 : 500));
    expect(getMinIou(episode.truths, await predict(episode))).toBeGreaterThan(0.75);
  });

  test('subtitles that are right stay exactly as they are', async () => {
    const episode = createEpisode(25, () => 0);
    expect(await predict(mapPriors(episode, (_, i) => episode.truths[i]))).toMatchObject(episode.truths);
  });
});

describe('kinds of cue', () => {
  const episode = createEpisode(20, () => 3000);
  const { cues, truths, durationMs } = episode;

  test('[music] is kept, has no confidence and changes no other cue', async () => {
    const prior = { start: cues[7].prior.end, end: cues[7].prior.end + 1000 };
    const predictions = await predict({ ...episode, cues: cues.toSpliced(8, 0, { prior, text: '[music]' }) });
    expect(predictions.toSpliced(8, 1)).toEqual(await predict(episode));
    expect(predictions[8].start).toBeGreaterThanOrEqual(predictions[7].end);
    expect(predictions[8].confidence).toBeUndefined();
  });

  test('a sentence that the interpreter leaves out takes no signing from the others, and is doubtful', async () => {
    const predictions = await predict({ ...episode, truths: truths.toSpliced(9, 1) });
    expect(getMinIou(truths.toSpliced(9, 1), predictions.toSpliced(9, 1))).toBeGreaterThan(0.75);
    expect(isLowConfidenceSpan(predictions[9])).toBe(true);
  });

  test('signing that has no cue does not pull its neighbours', async () => {
    const isKept = (_, i) => i % 3 !== 1;
    expect(getMinIou(truths.filter(isKept), await predict({ ...episode, cues: cues.filter(isKept) }))).toBeGreaterThan(
      0.75,
    );
  });

  test.each([20_000, 3_600_000])('a cue whose end is %i ms too late does not drag the later ones', async (excessMs) => {
    const predictions = await predict(
      mapPriors(episode, (prior, i) => (i === 5 ? { ...prior, end: prior.end + excessMs } : prior)),
    );
    expect(getMinIou(truths.slice(7), predictions.slice(7))).toBeGreaterThan(0.75);
  });

  test('a sentence over two cues fills its signing without a gap', async () => {
    const { start, end } = cues[5].prior;
    const middle = Math.round((start + end) / 2);
    const halves = [
      { prior: { start, end: middle }, text: 'When it rains,' },
      { prior: { start: middle, end }, text: 'we stay in.' },
    ];
    const [first, second] = (await predict({ ...episode, cues: cues.toSpliced(5, 1, ...halves) })).slice(5);
    expect(first.end).toBe(second.start);
    expect(computeSpanIou(truths[5], { start: first.start, end: second.end })).toBeGreaterThan(0.85);
  });

  test('where there is no signer, cues move by the lag around them and are doubtful', async () => {
    const predictions = await predict({
      ...episode,
      noSigner: { start: truths[8].start - 200, end: truths[11].end + 200 },
    });
    for (const index of [8, 9, 10, 11]) {
      expect(Math.abs(predictions[index].start - cues[index].prior.start - 3000)).toBeLessThan(400);
      expect(predictions[index].confidence).toBeLessThan(0.5);
    }
  });

  test('fixed cues tell the lag of the whole episode where the video does not', async () => {
    const fixedCues = cues.map((cue, i) => (i < 3 ? { ...cue, fixed: shiftSpan(cue.prior, 5500) } : cue));
    const predictions = await predict({ ...episode, cues: fixedCues, noSigner: { start: 0, end: durationMs } });
    expect(predictions[19].start - cues[19].prior.start).toBeGreaterThan(4500);
  });

  test("a cue's curve is high inside its span and low outside", async () => {
    const { curve, curveStart } = (await alignEpisode(episode)).explainCue(4);
    const { start, end } = truths[4];
    expect(curve[Math.round(((start + end) / 2 - curveStart) / STEP_MS)]).toBeGreaterThan(0.95);
    expect(Math.max(curve[0], curve.at(-1))).toBeLessThan(0.05);
  });
});

describe('subtitles from another cut', () => {
  const episode = createEpisode(60, () => 1500);
  const scale = (prior, ratio) => ({ start: Math.round(prior.start * ratio), end: Math.round(prior.end * ratio) });
  const CUTS = [
    ['an offset of nine minutes', (prior) => shiftSpan(prior, 540_000), /they were .*5[34]\d(\.\d)? s late/],
    ['another frame rate', (prior) => scale(prior, 23.976 / 25), /made for 25 frames a second and played at 2[34]/],
    [
      'a break that the video lacks',
      (prior, i) => shiftSpan(prior, i < 30 ? 0 : 120_000),
      /subtitles have .*1[12]\d(\.\d)? s that the video lacks/,
    ],
  ];

  test.each(CUTS)('%s is found from the signing, and reported', async (_, retime, notice) => {
    const result = await alignEpisode(mapPriors(episode, retime));
    expect(getMinIou(episode.truths, result.predictions)).toBeGreaterThan(0.75);
    expect(result.sync.source).toBe('signing');
    expect(describeAlignment(result)[0]).toMatch(notice);
  });

  // The signer never rests, so only the speech can place the cues.
  const spoken = {
    ...episode,
    truths: [{ start: 0, end: episode.durationMs }],
    speechActivity: estimateSpeechActivity(
      sampleSteps(episode.durationMs, (time) =>
        episode.cues.some(({ prior }) => containsTime(prior, time)) ? -20 : -50,
      ),
    ),
  };
  const getMaxStartError = (predictions, cues) =>
    Math.max(...cues.map(({ prior }, i) => Math.abs(predictions[i].start - prior.start)));

  test.each(CUTS)('%s is found from the speech', async (_, retime, notice) => {
    const [expected, result] = [await predict(spoken), await alignEpisode(mapPriors(spoken, retime))];
    expect(
      getMaxStartError(
        result.predictions,
        expected.map((prior) => ({ prior })),
      ),
    ).toBeLessThan(600);
    expect(result.sync.source).toBe('speech');
    expect(describeAlignment(result)[0]).toMatch(notice);
  });

  test('the cues of a scene that the video lacks are doubtful, and move no other cue', async () => {
    const scene = createEpisode(8, () => 0, 5).cues.map((cue) => ({
      ...cue,
      prior: shiftSpan(cue.prior, episode.cues[29].prior.end - 11_000),
    }));
    const shiftMs = scene.at(-1).prior.end + 1000 - episode.cues[30].prior.start;
    const later = episode.cues.slice(30).map((cue) => ({ ...cue, prior: shiftSpan(cue.prior, shiftMs) }));
    const predictions = await predict({
      ...spoken,
      truths: episode.truths,
      cues: [...episode.cues.slice(0, 30), ...scene, ...later],
    });
    expect(getMinIou(episode.truths, predictions.toSpliced(30, 8))).toBeGreaterThan(0.6);
    expect(predictions.slice(30, 38).every(isLowConfidenceSpan)).toBe(true);
  });

  test('plain subtitles get no notice', async () => {
    for (const plain of [episode, spoken]) expect(describeAlignment(await alignEpisode(plain))).toEqual([]);
  });
});

describe("another video's subtitles", () => {
  const episode = { ...createEpisode(70, () => 1500), cues: createEpisode(70, () => 1500, 2).cues };

  test('keep their times, and are all doubtful', async () => {
    const { predictions, isMismatch } = await alignEpisode(episode);
    expect(isMismatch).toBe(true);
    expect(predictions).toEqual(episode.cues.map(({ prior }) => ({ ...prior, confidence: 0 })));
  });

  test("are not reported if they were taken from the video's own speech", async () => {
    expect(describeAlignment(await alignEpisode(episode, { isFromSpeech: true }))).toEqual([]);
  });

  test('are aligned if the user insists, or fixes a cue', async () => {
    expect((await alignEpisode(episode, { ignoreMismatch: true })).isMismatch).toBeUndefined();
    const method = createMethod(episode);
    await method.alignCues(episode.cues, episode.cues);
    const cues = episode.cues.with(0, { ...episode.cues[0], fixed: episode.truths[0] });
    expect((await method.alignCues(cues.slice(0, 10), cues)).predictions[1].confidence).toBeGreaterThan(0);
  });
});

describe('for any cues', () => {
  const durationMs = 60_000;
  const { truths } = createEpisode(8, () => 0);
  const text = fc.constantFrom(
    'Hello.',
    'and so on',
    '[music]',
    '',
    'A much longer sentence, which takes time to read.',
  );
  const alignAnyway = (cues) => alignEpisode({ truths, cues, durationMs }, { ignoreMismatch: true });

  test('none is lost, reordered or pushed out, and fixed ones stay', async () => {
    const cue = fc.record({
      start: fc.integer({ min: 0, max: durationMs + 2000 }),
      length: fc.oneof(fc.integer({ min: 300, max: 8000 }), fc.integer({ min: -500, max: 70_000 })),
      text,
      fixedLag: fc.option(fc.integer({ min: 0, max: 4000 }), { nil: undefined, freq: 2 }),
    });
    const property = fc.asyncProperty(fc.array(cue, { maxLength: 25 }), fc.boolean(), async (drawn, hasFixed) => {
      const cues = drawn.map(({ start, length, text, fixedLag }) => ({
        prior: { start, end: start + length },
        text,
        fixed:
          hasFixed && fixedLag !== undefined ? { start: start + fixedLag, end: start + fixedLag + 1000 } : undefined,
      }));
      const { predictions, sync } = await alignAnyway(cues);
      expect(predictions).toHaveLength(cues.length);
      predictions.forEach(({ confidence = 0, ...span }, i) => {
        expect(confidence >= 0 && confidence <= 1).toBe(true);
        if (cues[i].fixed) return expect(span).toEqual(cues[i].fixed);
        expect(Number.isInteger(span.start) && Number.isInteger(span.end)).toBe(true);
        expect(span.start).toBeGreaterThanOrEqual(0);
        expect(span.end).toBeGreaterThan(span.start);
        if (hasFixed) return;
        // A coarse sync may find that the subtitles go on after the video.
        if (!sync) expect(span.end).toBeLessThanOrEqual(durationMs);
        expect(
          cues.some((other, j) => other.prior.start < cues[i].prior.start && predictions[j].start > span.start),
        ).toBe(false);
      });
    });
    await fc.assert(property, { seed: 7, numRuns: 40 });
  });

  test('cues that did not overlap do not overlap afterwards, and spoken ones stay readable', async () => {
    const cue = fc.record({
      pause: fc.integer({ min: 0, max: 1500 }),
      length: fc.integer({ min: 100, max: 3000 }),
      text,
    });
    const property = fc.asyncProperty(fc.array(cue, { maxLength: 13 }), async (drawn) => {
      let time = 0;
      const cues = drawn.map(({ pause, length, text }) => ({
        prior: { start: (time += pause), end: (time += length) },
        text,
      }));
      const { predictions } = await alignAnyway(cues);
      expect(sum(predictions.map(({ start }, i) => Number(start < predictions[i - 1]?.end)))).toBe(0);
      predictions.forEach((span, i) => {
        if (span.confidence > 0.1) expect(getSpanDuration(span)).toBeGreaterThanOrEqual(getMinDurationMs(cues[i]));
      });
    });
    await fc.assert(property, { seed: 7, numRuns: 40 });
  });
});
