import { clamp, sum } from '../../../src-shared/numbers';
import { getSpanDuration, type Span } from '../../../src-shared/span';
import { ROW_MS, WINDOW_ROWS } from './window';

export const AUXILIARY_FEATURE_DIM = 9;

const ROWS_PER_SECOND = 1000 / ROW_MS;
const SHIFT_STD_DEV = 2 * ROWS_PER_SECOND;
const MAX_SHIFT_ROWS = 40;

/** One of the cue's words that is in the spotter's lexicon. */
export interface WordOddsSeries {
  /** From 0 for the cue's first word to 1 for its last. */
  position: number;
  /** Prior probability that the word is signed detectably. */
  signedProbability: number;
  /** At each step of the window. */
  odds: Float32Array;
}

/**
 * Returns the compact network's extra input channels, each [WINDOW_ROWS]. Minutes of training data cannot teach
 * attention the sign-to-word mapping, so the spotter's output is supplied this way. `prior` is in steps from the
 * window's start, and may extend outside it.
 */
export function computeAuxiliaryFeatures(prior: Span, words: WordOddsSeries[]): Float32Array[] {
  const createSeries = (getValue: (step: number) => number) =>
    new Float32Array(WINDOW_ROWS).map((_, step) => getValue(step));
  const ramps = (scale: number) => [
    createSeries((step) => Math.tanh((step + 0.5 - prior.start) / scale)),
    createSeries((step) => Math.tanh((prior.end - step - 0.5) / scale)),
  ];
  const sumWordOdds = (getWeight: (position: number) => number) => {
    const total = new Float32Array(WINDOW_ROWS);
    for (const { position, signedProbability, odds } of words) {
      for (let step = 0; step < WINDOW_ROWS; step++)
        total[step] += getWeight(position) * signedProbability * odds[step];
    }
    return total.map((odds) => Math.log1p(odds / 5));
  };
  const shiftCdf = computeShiftCdf(prior, words);
  return [
    ...ramps(ROWS_PER_SECOND),
    ...ramps(4 * ROWS_PER_SECOND),
    sumWordOdds((position) => (1 - position) ** 2),
    sumWordOdds((position) => position ** 2),
    createSeries((step) => 2 * shiftCdf(step - prior.start) - 1),
    createSeries((step) => 1 - 2 * shiftCdf(step - prior.end)),
    createSeries(() => Math.log1p(words.length) / 2),
  ];
}

/** Scores each shift of `prior` against the words' odds, and returns the CDF of the shift, in steps. */
function computeShiftCdf(prior: Span, words: WordOddsSeries[]): (steps: number) => number {
  const length = getSpanDuration(prior);
  const radius = length / 4 + ROWS_PER_SECOND / 2;
  const means = words.map(({ odds }) => createMeanOdds(odds));
  const scores = Float64Array.from({ length: 2 * MAX_SHIFT_ROWS + 1 }, (_, index) => {
    const start = prior.start + index - MAX_SHIFT_ROWS;
    let score = -(((index - MAX_SHIFT_ROWS) / SHIFT_STD_DEV) ** 2) / 2;
    words.forEach(({ position, signedProbability }, word) => {
      const expected = start + position * length;
      const odds = (means[word](start, start + length) + means[word](expected - radius, expected + radius)) / 2;
      score += Math.log(1 - signedProbability + signedProbability * odds);
    });
    return score;
  });
  const best = Math.max(...scores);
  const weights = scores.map((score) => Math.exp(score - best));
  const total = sum(weights);
  let runningSum = 0;
  const cumulative = weights.map((weight) => (runningSum += weight / total));
  return (steps) => cumulative[clamp(Math.round(steps) + MAX_SHIFT_ROWS, 0, 2 * MAX_SHIFT_ROWS)];
}

/** Steps outside the window count as even odds. */
function createMeanOdds(odds: Float32Array): (from: number, to: number) => number {
  const excess = new Float64Array(WINDOW_ROWS + 1);
  for (let step = 0; step < WINDOW_ROWS; step++) excess[step + 1] = excess[step] + odds[step] - 1;
  const sumUntil = (step: number) => excess[clamp(Math.round(step), 0, WINDOW_ROWS)];
  return (from, to) => Math.max(1 + (sumUntil(to) - sumUntil(from)) / Math.max(to - from, 1), 0);
}
