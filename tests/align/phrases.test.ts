import { expect, it } from 'vitest';
import { findPhrases, isSignerIdle } from '../../src-main/align/phrases';
import { sum } from '../../src-shared/numbers';
import { getSpanDuration } from '../../src-shared/span';
import { VALUES_PER_FRAME, STEP_MS } from '../../src-shared/track';

/** A signer whose hands are active during the given spans. */
function createVideo(durationMs, ...spans) {
  const steps = durationMs / STEP_MS;
  const activity = new Float32Array(steps);
  for (const [start, end] of spans) activity.fill(1, start / STEP_MS, end / STEP_MS);
  return { durationMs, motion: { activity }, poses: { steps, points: new Float32Array(steps * VALUES_PER_FRAME) } };
}

it('finds a phrase for each interval between pauses', () => {
  const phrases = findPhrases(createVideo(20_000, [2000, 6000], [8000, 10_000], [14_000, 20_000]));
  expect(phrases.map(({ start, end }) => [start, end].map((time) => Math.round(time / 1000)))).toEqual([
    [2, 6],
    [8, 10],
    [14, 20],
  ]);
});

it('covers signing with no pause in phrases that can be read', () => {
  const lengths = findPhrases(createVideo(120_000, [0, 120_000])).map(getSpanDuration);
  expect(sum(lengths)).toBeGreaterThan(119_000);
  expect(Math.min(...lengths)).toBeGreaterThan(2000);
  expect(Math.max(...lengths)).toBeLessThanOrEqual(12_000);
});

it('finds no phrase while the signer is idle, regardless of the logits', () => {
  const video = createVideo(20_000, [8000, 8240]);
  const highLogits = new Float32Array(video.poses.steps).fill(5);
  expect(findPhrases(video, { inside: highLogits, start: highLogits, end: highLogits })).toEqual([]);
});

it.each([
  [0, 2000, true],
  [0, 4240, true],
  [4000, 4400, false],
  [0, 20_000, false],
  [5000, 4500, true],
  [30_000, 32_000, true],
])('classifies %d to %d ms as idle: %s', (start, end, expected) =>
  expect(isSignerIdle(createVideo(20_000, [4000, 6000]), { start, end })).toBe(expected),
);
