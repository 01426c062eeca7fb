import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { computeSpanIou } from '../../../src-main/align/metrics';
import { createScriptPredictions } from '../../../src-main/align/script/predictions';
import { SigningAligner } from '../../../src-main/align/script/signing-aligner';
import { mean } from '../../../src-shared/numbers';
import { SeededRandom } from '../../../src-shared/random';
import { STEP_MS } from '../../../src-shared/track';

/** A script, and the per-step scores of a signer who follows it. */
function createEpisode({ cueCount, pauseMs, lengths = [15, 25, 40, 70] }) {
  const random = new SeededRandom(1);
  let timeMs = 4000;
  const reference = Array.from({ length: cueCount }, () => {
    const length = random.pick(lengths);
    const start = timeMs;
    const end = start + length * random.pick([64, 80, 96]);
    timeMs = end + pauseMs;
    return { start, end, text: `Word ${'x'.repeat(length - 5)}` };
  });
  const durationMs = timeMs + 4000;
  const activity = new Float32Array(Math.ceil(durationMs / STEP_MS));
  for (const { start, end } of reference) activity.fill(1, start / STEP_MS, end / STEP_MS);
  const getRise = (step) => (activity[step + 1] ?? 0) - (activity[step - 2] ?? 0);
  const scores = {
    activity,
    start: activity.map((_, step) => 3 * getRise(step)),
    end: activity.map((_, step) => -3 * getRise(step)),
  };
  return { reference, durationMs, scores, cues: reference.map(({ text }) => ({ text, untimed: true })) };
}

function alignScript({ scores, cues, durationMs }, sources = []) {
  const aligner = new SigningAligner(scores);
  const fit = aligner.fitScript(cues, sources);
  return { fit, predictions: createScriptPredictions(cues, aligner.alignRuns(cues, fit), durationMs) };
}

const getHitFraction = (reference, predictions) =>
  mean(reference.map((span, index) => Number(computeSpanIou(span, predictions[index]) >= 0.5)));
const getMeanConfidence = (predictions) => mean(predictions.map(({ confidence }) => confidence));

/** Gives each cue one word, whose sign is in the middle of the span that `getSpan` returns. */
function createWordSource({ cues, scores }, getSpan) {
  cues.forEach((cue, index) => (cue.text = `${cue.text.slice(0, -1)}${String.fromCodePoint(0x430 + index)}`));
  const getProbabilities = ({ signs: [index] }, from, to) => {
    const { start, end } = getSpan(index);
    return new Float32Array(to - from).map((_, i) => Number(Math.abs((from + i) * STEP_MS - (start + end) / 2) <= 200));
  };
  const findEntries = (text) => [{ word: text, signs: [text.at(-1).codePointAt(0) - 0x430], signedProbability: 0.6 }];
  const getMeanProbability = () => 5 / scores.activity.length;
  return { weight: 1, lexicon: { findEntries }, posteriors: { getProbabilities, getMeanProbability } };
}

test('pauses give each cue its signing, with high confidence', () => {
  const episode = createEpisode({ cueCount: 20, pauseMs: 1600 });
  const { predictions } = alignScript(episode);
  expect(getHitFraction(episode.reference, predictions)).toBeGreaterThan(0.95);
  expect(getMeanConfidence(predictions)).toBeGreaterThan(0.7);
});

test('signing without pauses gives low confidence, until the user fixes some cues', () => {
  const episode = createEpisode({ cueCount: 32, pauseMs: 0 });
  expect(getMeanConfidence(alignScript(episode).predictions)).toBeLessThan(0.5);
  const cues = episode.cues.map((cue, i) => (i % 4 === 0 ? { ...cue, fixed: episode.reference[i] } : cue));
  const free = (list) => list.filter((_, i) => i % 4 !== 0);
  const { predictions } = alignScript({ ...episode, cues });
  expect(getHitFraction(free(episode.reference), free(predictions))).toBeGreaterThan(0.9);
  expect(getMeanConfidence(free(predictions))).toBeGreaterThan(0.6);
});

test('a lexicon is used only if its signs are seen in the order of the script', () => {
  const episode = createEpisode({ cueCount: 16, pauseMs: 0 });
  const matching = createWordSource(episode, (index) => episode.reference[index]);
  const reversed = createWordSource(episode, (index) => episode.reference.at(-1 - index));
  const { fit, predictions } = alignScript(episode, [reversed, matching]);
  expect(fit.sources).toEqual([matching]);
  expect(getHitFraction(episode.reference, predictions)).toBeGreaterThan(0.9);
});

test('a ten-minute break moves no cue', () => {
  const episode = createEpisode({ cueCount: 12, pauseMs: 1600 });
  const breakStep = Math.floor(episode.reference[6].start / STEP_MS) - 2;
  const insertBreak = (values) => Float32Array.from([...values].toSpliced(breakStep, 0, ...Array(7500).fill(0)));
  const scores = Object.fromEntries(
    Object.entries(episode.scores).map(([name, values]) => [name, insertBreak(values)]),
  );
  const reference = episode.reference.map(({ start, end }, i) =>
    i < 6 ? { start, end } : { start: start + 600_000, end: end + 600_000 },
  );
  const { predictions } = alignScript({ ...episode, scores, durationMs: episode.durationMs + 600_000 });
  expect(getHitFraction(reference, predictions)).toBeGreaterThan(0.9);
});

test('any script gets ordered spans inside the video, and fixed cues stay', async () => {
  const text = fc.constantFrom('Yes.', '[music]', 'and so on', '', 'A much longer sentence. '.repeat(30));
  const cues = fc.array(fc.record({ text, isFixed: fc.nat(4).map((n) => n === 0) }), { minLength: 1, maxLength: 40 });
  const episode = createEpisode({ cueCount: 3, pauseMs: 800 });
  const property = fc.property(cues, (drawn) => {
    const slotMs = Math.floor(episode.durationMs / drawn.length);
    const script = drawn.map(({ text, isFixed }, i) => ({
      text,
      fixed: isFixed ? { start: i * slotMs, end: (i + 1) * slotMs } : undefined,
    }));
    const { predictions } = alignScript({ ...episode, cues: script });
    predictions.forEach(({ start, end, confidence = 0 }, i) => {
      expect([start, end].every(Number.isInteger) && start < end && end <= episode.durationMs).toBe(true);
      expect(start).toBeGreaterThanOrEqual(predictions[i - 1]?.start ?? 0);
      expect(confidence >= 0 && confidence <= 1).toBe(true);
      if (script[i].fixed) expect({ start, end }).toEqual(script[i].fixed);
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});
