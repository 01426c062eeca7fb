import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  fitConfidenceOffset,
  toTranslation,
  DEFAULT_TRANSLATOR_CALIBRATION,
} from '../../src-main/translate/confidence';
import { createFinishedBeam } from '../../src-main/translate/text/beam-search';
import { LOW_CONFIDENCE_THRESHOLD } from '../../src-shared/alignment';
import { mean } from '../../src-shared/numbers';

const createHypothesis = (text, probabilities, finishReason = 'end') => ({
  ...createFinishedBeam([...probabilities.keys()], probabilities.map(Math.log), finishReason),
  text,
});
const getConfidence = (best, spanMs = 3000, calibration = DEFAULT_TRANSLATOR_CALIBRATION) =>
  toTranslation([best], spanMs, calibration).confidence;
const highProbabilities = [0.8, 0.8, 0.8, 0.8];

test('one low-probability token gives a low confidence', () => {
  expect(getConfidence(createHypothesis('How many bears?', highProbabilities))).toBeGreaterThan(0.9);
  expect(getConfidence(createHypothesis('How many bears?', highProbabilities.with(2, 0.15)))).toBeLessThan(
    LOW_CONFIDENCE_THRESHOLD,
  );
});

test('a repetition, the token limit and a span longer than any in training give a low confidence', () => {
  expect(getConfidence(createHypothesis('no', highProbabilities, 'loop'))).toBeLessThan(LOW_CONFIDENCE_THRESHOLD);
  expect(getConfidence(createHypothesis('and so', highProbabilities, 'limit'))).toBeLessThan(LOW_CONFIDENCE_THRESHOLD);
  expect(
    getConfidence(createHypothesis('Hello', highProbabilities), 9000, {
      ...DEFAULT_TRANSLATOR_CALIBRATION,
      longestMs: 4000,
    }),
  ).toBeLessThan(LOW_CONFIDENCE_THRESHOLD);
});

test('empty beams are dropped, and a real alternative ranks above a padded copy', () => {
  const beams = [
    createHypothesis(' ', [0.8]),
    createHypothesis('Page 13', highProbabilities),
    createHypothesis('Page 13 Page 13', [...highProbabilities, 0.05, ...highProbabilities]),
  ];
  expect(
    toTranslation([...beams, createHypothesis('Page 14', [0.8, 0.1])], 3000, DEFAULT_TRANSLATOR_CALIBRATION),
  ).toMatchObject({
    text: 'Page 13',
    alternatives: ['Page 14', 'Page 13 Page 13'],
  });
  expect(toTranslation([], 3000, DEFAULT_TRANSLATOR_CALIBRATION)).toEqual({
    text: '',
    confidence: 0,
    alternatives: [],
  });
});

test('calibration brings the mean confidence down to the mean quality, and never up', async () => {
  const probability = fc.double({ min: 0.05, max: 0.8, noNaN: true });
  const texts = fc.array(fc.array(probability, { minLength: 1, maxLength: 8 }), { minLength: 1, maxLength: 20 });
  await fc.assert(
    fc.property(texts, probability, (probabilities, quality) => {
      const beams = probabilities.map((item) => createHypothesis('a', item));
      const getMeanConfidence = (offset) =>
        mean(beams.map((item) => getConfidence(item, 1, { ...DEFAULT_TRANSLATOR_CALIBRATION, offset })));
      const offset = fitConfidenceOffset(
        beams,
        Array(beams.length).fill(quality),
        DEFAULT_TRANSLATOR_CALIBRATION.smoothing,
      );
      expect(getMeanConfidence(offset)).toBeCloseTo(Math.min(quality, getMeanConfidence(0)), 2);
    }),
    { seed: 1 },
  );
});
