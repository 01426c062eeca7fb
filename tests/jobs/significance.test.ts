import { expect, test } from 'vitest';
import { computeSignFlipPValue, isSignificantGain } from '../../src-main/jobs/train/significance';
import { isHeldOut } from '../../src-main/jobs/train/validate-aligner';
import { mean, sum } from '../../src-shared/numbers';
import { SeededRandom } from '../../src-shared/random';

/** Each block has three cues. */
const createValidation = (blockGains) => ({
  before: { meanIou: 0.7, f1: 80 },
  after: { meanIou: 0.7 + sum(blockGains) / (3 * blockGains.length), f1: 80 },
  cuesTested: 3 * blockGains.length,
  pValue: computeSignFlipPValue(blockGains),
});

test('the p-value is that of the exact sign-flip test', () => {
  expect(computeSignFlipPValue([1, 2, 3, 4, 5, 6])).toBeCloseTo(1 / 64, 2);
  expect(computeSignFlipPValue([-1, 2, 3])).toBeCloseTo(2 / 8, 1);
  expect(computeSignFlipPValue([0, 0, 0, 0, 0, 0])).toBe(1);
});

test('a gain is significant only if it is consistent over enough blocks, and not negligible', () => {
  expect(isSignificantGain(createValidation(Array(6).fill(0.2)))).toBe(true);
  expect(isSignificantGain(createValidation(Array(5).fill(0.2)))).toBe(false);
  expect(isSignificantGain(createValidation([2.5, 0, 0.01, -0.01, 0, 0, 0, 0]))).toBe(false);
  expect(isSignificantGain(createValidation(Array(20).fill(0.009)))).toBe(false);
});

test('an equally good model is rarely adopted', () => {
  const random = new SeededRandom(1);
  const trials = Array.from({ length: 100 }, () => Array.from({ length: 8 }, () => random.normal(0, 0.3)));
  expect(mean(trials.map((gains) => Number(isSignificantGain(createValidation(gains)))))).toBeLessThan(0.08);
});

test('a cue whose prior is its own true span is not tested', () => {
  const prior = { start: 16_000, end: 18_000 };
  expect(isHeldOut({ prior, truth: { start: 17_000, end: 19_000 } })).toBe(true);
  expect(isHeldOut({ prior, truth: prior })).toBe(false);
});
