import { expect, test } from 'vitest';
import { simulateSpeechSpan } from '../../../src-main/align/paper/simulate-lag';
import { mean, quantile } from '../../../src-shared/numbers';
import { SeededRandom } from '../../../src-shared/random';

test.each([400, 5000])('simulated lags of a %i ms sentence are skewed, from 0.5 to 4 s', (durationMs) => {
  const random = new SeededRandom(1);
  const signed = { start: 10_000, end: 10_000 + durationMs };
  const spans = Array.from({ length: 4000 }, () => simulateSpeechSpan(signed, random));
  const lags = spans.map(({ start }) => signed.start - start);
  const [low, median, high] = [0.02, 0.5, 0.99].map((fraction) => quantile(lags, fraction));
  expect(low).toBeCloseTo(600, -2.5);
  expect(median).toBeCloseTo(1200, -2.5);
  expect(high).toBeGreaterThan(4000);
  expect(mean(lags)).toBeGreaterThan(median + 150);
  expect(spans.every(({ start, end }) => start < end)).toBe(true);
});
