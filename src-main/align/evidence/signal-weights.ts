import { STEP_MS } from '../../../src-shared/track';
import type { AlignedSentence } from '../global/align';
import { CELL_MS } from '../global/lag-grid';
import type { BoundarySignal } from './boundary-signals';

const SOLVER_ITERATIONS = 30;

/** The normal prior of a signal's weight. A learned signal counts only as far as the episode bears it out. */
export const getWeightPrior = ({ isLearned }: BoundarySignal): { mean: number; stdDev: number } =>
  isLearned ? { mean: 0, stdDev: 0.4 } : { mean: 1, stdDev: 0.15 };

/** Returns the posterior number of `edge` edges at each step. */
function countEdges(sentences: AlignedSentence[], edge: 'start' | 'end', stepCount: number): Float64Array {
  const counts = new Float64Array(stepCount);
  for (const { decision } of sentences) {
    const { windowStart, probabilities } = decision[edge];
    probabilities.forEach((probability, i) => {
      const step = (windowStart + i * CELL_MS) / STEP_MS;
      if (step >= 0 && step < stepCount) counts[step] += (1 - decision.skipProbability) * probability;
    });
  }
  return counts;
}

/**
 * Estimates how far each signal can be trusted in this episode: one step of expectation-maximisation from the prior means.
 * A weight rises if its signal is higher at the posterior edges of `sentences` than `scores`, the signals' normalised
 * sum, predicts. Edges that the user fixed are certain, so they count the most. Further steps would fit the alignment's
 * own errors.
 */
export function estimateSignalWeights(
  signals: BoundarySignal[],
  scores: BoundarySignal,
  sentences: AlignedSentence[],
): number[] {
  const priors = signals.map(getWeightPrior);
  const gradient = signals.map(() => 0);
  const hessian = signals.map((_, row) => signals.map((_, column) => (row === column ? priors[row].stdDev ** -2 : 0)));
  for (const edge of ['start', 'end'] as const) {
    const stepCount = scores[edge].length;
    const counts = countEdges(sentences, edge, stepCount);
    const edgeCount = counts.reduce((total, count) => total + count, 0);
    const density = scores[edge].map((score) => Math.exp(score) / stepCount);
    const integrate = (weights: ArrayLike<number>, a: Float32Array, b?: Float32Array) => {
      let total = 0;
      for (let step = 0; step < stepCount; step++) total += weights[step] * a[step] * (b ? b[step] : 1);
      return total;
    };
    const means = signals.map((signal) => integrate(density, signal[edge]));
    signals.forEach((signal, row) => {
      gradient[row] += integrate(counts, signal[edge]) - edgeCount * means[row];
      signals.forEach((other, column) => {
        hessian[row][column] +=
          edgeCount * (integrate(density, signal[edge], other[edge]) - means[row] * means[column]);
      });
    });
  }
  // A Newton step by projected Gauss-Seidel iteration, which keeps each weight at 0 or above.
  const changes = signals.map(() => 0);
  for (let iteration = 0; iteration < SOLVER_ITERATIONS; iteration++) {
    hessian.forEach((row, i) => {
      const residual = row.reduce((total, value, column) => total - value * changes[column], gradient[i]);
      changes[i] = Math.max(-priors[i].mean, changes[i] + residual / row[i]);
    });
  }
  return changes.map((change, i) => priors[i].mean + change);
}
