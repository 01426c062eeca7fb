import { clamp, sigmoid } from '../../src-shared/numbers';

/**
 * Platt scaling from a method's own score to the probability that a cue's span has an IoU of 0.5 or more with its
 * signing. `npm run bench -- accuracy --fit` fits these on episodes that the model did not train on.
 */
export const CALIBRATIONS = {
  /** The chain without word evidence, and with it. */
  motion: { slope: 0.67, intercept: 0.54 },
  words: { slope: 0.85, intercept: -1.49 },
  paper: { slope: 1.08, intercept: 0.88 },
};

export type CalibrationKind = keyof typeof CALIBRATIONS;

const SCORE_LIMIT = 0.002;

/** Returns a probability with three decimals, for a `score` from 0 to 1. */
export function calibrateConfidence(score: number, kind: CalibrationKind): number {
  const { slope, intercept } = CALIBRATIONS[kind];
  const limited = clamp(score, SCORE_LIMIT, 1 - SCORE_LIMIT);
  return Math.round(1000 * sigmoid(intercept + slope * Math.log(limited / (1 - limited)))) / 1000;
}
