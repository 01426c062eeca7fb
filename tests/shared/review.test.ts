import { expect, it } from 'vitest';
import { findCueToReview, findNextUncheckedCue, getReviewCounts } from '../../src-shared/review';
import { createCue } from './cues';

const createPredictedCue = (id, confidence, overrides = {}) => ({
  ...createCue(id, 0, 1),
  predicted: { start: 0, end: 1, confidence },
  ...overrides,
});
const cues = [
  createPredictedCue(0, 0.9),
  createPredictedCue(1, 0.1, { edited: { start: 0, end: 1 } }),
  createPredictedCue(2, 0.3),
  createPredictedCue(3, 0.2, { edited: { start: 0, end: 1 }, unchecked: true }),
  createPredictedCue(4, 0, { signed: false }),
];

it('finds the least confident cue, ignoring checked cues and deferring skipped ones', () => {
  const skips = [[], [3], [3, 2], [3, 2, 0]];
  expect(skips.map((skipped) => findCueToReview(cues, new Set(skipped)).id)).toEqual([3, 2, 0, 3]);
  expect(findCueToReview([cues[1], cues[4]])).toBeUndefined();
});

it('finds the next unchecked cue, wrapping around at the end', () => {
  expect([0, 2, 3].map((index) => findNextUncheckedCue(cues, index).id)).toEqual([2, 3, 0]);
});

it('counts cues by review state', () =>
  expect(getReviewCounts(cues)).toEqual({ total: 5, checked: 2, lowConfidence: 2, drafts: 0, blank: 0 }));
