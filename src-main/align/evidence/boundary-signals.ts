import { clamp, hypot } from '../../../src-shared/numbers';
import { BODY_LANDMARKS, VALUES_PER_FRAME } from '../../../src-shared/track';
import { hasSigner, type NormalizedPoseSequence } from '../../encoders/normalize-poses';
import type { BoundaryScores } from './evidence';
import { createWindowMean, type HandMotion } from './motion';

/** One kind of evidence for sentence edges: a log-likelihood ratio at each step, up to a constant. */
export interface BoundarySignal extends Pick<BoundaryScores, 'start' | 'end'> {
  /** It comes from a trained network, which may not suit this signer. */
  isLearned?: boolean;
}

/** Radii, in steps, of the smoothing window and of the local mean that is subtracted. */
const RADIUS = { smoothing: 2, baseline: 15 };
const MAX_Z_SCORE = 2.5;
/** In shoulder widths below the shoulders. Lower hands are at rest or out of the frame. */
const MAX_WRIST_Y = 1.3;
const RISE_STEPS = 5;

/** Returns `values` smoothed, minus their local mean, in standard deviations of this video. NaN counts as missing. */
export function standardize(values: Float32Array): Float32Array {
  const meanValue = createWindowMean(values.map((value) => value || 0));
  const meanCount = createWindowMean(values.map((value) => Number(!Number.isNaN(value))));
  const smooth = (step: number, radius: number) =>
    meanValue(step, -radius, radius + 1) / meanCount(step, -radius, radius + 1);
  const deviations = values.map((_, step) => smooth(step, RADIUS.smoothing) - smooth(step, RADIUS.baseline));
  const observed = deviations.filter(Number.isFinite);
  const stdDev = Math.sqrt(observed.reduce((total, value) => total + value * value, 0) / observed.length);
  return deviations.map((value) => clamp(value / stdDev, -MAX_Z_SCORE, MAX_Z_SCORE) || 0);
}

/** Limits each speed to the larger of those two steps away, which removes the jump at a cut. */
const removeSpikes = (speeds: Float32Array): Float32Array =>
  speeds.map((speed, step) => Math.min(speed, Math.max(speeds[step - 2] ?? 0, speeds[step + 2] ?? 0)));

/**
 * Returns evidence for sentence edges that holds in continuous signing, in any sign language. It uses no trained model,
 * and each measurement is relative to the signer's own range of movement.
 */
export function computeMotionSignals(poses: NormalizedPoseSequence, { speed, activity }: HandMotion): BoundarySignal[] {
  const { points } = poses;
  const { nose, leftWrist, rightWrist } = BODY_LANDMARKS;
  const getX = (step: number, point: number) => points[step * VALUES_PER_FRAME + 2 * point];
  const getY = (step: number, point: number) => points[step * VALUES_PER_FRAME + 2 * point + 1];
  const getDistance = (stepA: number, pointA: number, stepB: number, pointB: number) =>
    hypot(getX(stepA, pointA) - getX(stepB, pointB), getY(stepA, pointA) - getY(stepB, pointB));
  const measure = (getValue: (step: number) => number) =>
    speed.map((_, step) => (hasSigner(poses, step) ? getValue(step) : NaN));

  const wristDepth = standardize(
    measure((step) => Math.min(getY(step, leftWrist), getY(step, rightWrist), MAX_WRIST_Y)),
  );
  const wristDistance = standardize(measure((step) => getDistance(step, leftWrist, step, rightWrist)));
  const handSpeed = standardize(removeSpikes(measure((step) => speed[step])));
  const headSpeed = standardize(removeSpikes(measure((step) => getDistance(step, nose, step - 1, nose))));
  const headDepth = standardize(measure((step) => getY(step, nose)));
  const meanActivity = createWindowMean(activity);
  const activityRise = measure((step) => meanActivity(step, 0, RISE_STEPS) - meanActivity(step, -RISE_STEPS, 0));

  /** Sums terms of [weight, measurement, steps from the edge]. */
  const combine = (...terms: [number, Float32Array, number][]) => {
    const scores = new Float32Array(poses.steps);
    for (const [weight, values, delay] of terms) {
      for (let step = 0; step < scores.length; step++) scores[step] += weight * (values[step + delay] || 0);
    }
    return scores;
  };
  return [
    // The hands dip and come together between sentences.
    { start: combine([0.35, wristDepth, -1], [-0.1, wristDistance, -2]), end: combine([0.4, wristDepth, 1]) },
    // They rise from rest, and return to it.
    { start: combine([4, activityRise, 0]), end: combine([-2, activityRise, -1]) },
    // A hold gives way to movement.
    { start: combine([0.5, handSpeed, 4], [-0.5, handSpeed, -4]), end: combine() },
    // The head nods at the end of a sentence, and lifts for the next.
    { start: combine([0.15, headSpeed, 2], [-0.1, headDepth, 1]), end: combine([0.2, headDepth, -4]) },
  ];
}
