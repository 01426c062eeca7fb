import { STEP_MS } from '../../../src-shared/track';
import { hasSigner } from '../../encoders/normalize-poses';
import type { TrackedVideo } from '../tracked-video';
import type { BoundarySignal } from './boundary-signals';
import { cumulativeSum, interpolateAtTime, type EvidenceProvider } from './evidence';

/** Log-likelihood cost per second: of rest inside a cue, and of signing in a gap between cues. */
export const COST_PER_SECOND = { rest: 1, gap: 2.2 };
/** A caption may stay for this many steps after the hands come to rest. */
const HOLD_STEPS = 6;
/** Probability that an edge in the middle of a spoken sentence is not a boundary in the signing. */
const NO_BOUNDARY_PROBABILITY = 0.3;

/** Integrals from the start of the video to `timeMs`, in seconds. Both are constant where there is no signer. */
export interface ActivityIntegrals {
  integrateRest: (timeMs: number) => number;
  integrateSigning: (timeMs: number) => number;
}

export function createActivityIntegrals({ poses, motion: { activity } }: TrackedVideo): ActivityIntegrals {
  const rest = activity.map((value, step) => {
    for (let back = 1; back <= Math.min(HOLD_STEPS, step); back++) value = Math.max(value, activity[step - back]);
    return hasSigner(poses, step) ? Math.max(0, 1 - 2 * value) : 0;
  });
  const signing = activity.map((value) => Math.max(0, 2 * value - 1));
  const [integrateRest, integrateSigning] = [rest, signing]
    .map(cumulativeSum)
    .map((cumulative) => (timeMs: number) => (interpolateAtTime(cumulative, timeMs) * STEP_MS) / 1000);
  return { integrateRest, integrateSigning };
}

/**
 * Returns the sum of `signals` under `weights`, as log-likelihood ratios whose exponentials have a mean of 1 where the
 * signer is in view. They are 0 elsewhere.
 */
export function combineSignals({ poses }: TrackedVideo, signals: BoundarySignal[], weights: number[]): BoundarySignal {
  const [start, end] = (['start', 'end'] as const).map((edge) => {
    const scores = new Float32Array(poses.steps);
    signals.forEach((signal, i) => {
      const values = signal[edge];
      for (let step = 0; step < scores.length; step++) scores[step] += weights[i] * values[step];
    });
    const visible = scores.filter((_, step) => hasSigner(poses, step));
    const logMean = Math.log(visible.reduce((total, score) => total + Math.exp(score), 0) / visible.length);
    return scores.map((score, step) => (hasSigner(poses, step) ? score - logMean : 0));
  });
  return { start, end };
}

/** Text-independent evidence. The cost of rest inside a span is a difference of integrals between its edges. */
export function createBoundaryEvidence(scores: BoundarySignal, { integrateRest }: ActivityIntegrals): EvidenceProvider {
  const scoreEdge = (values: Float32Array, timeMs: number, isOpen: boolean) => {
    const score = timeMs < 0 || timeMs > values.length * STEP_MS ? 0 : interpolateAtTime(values, timeMs);
    return isOpen ? Math.log(NO_BOUNDARY_PROBABILITY + (1 - NO_BOUNDARY_PROBABILITY) * Math.exp(score)) : score;
  };
  return ({ open }) => ({
    start: (timeMs) => scoreEdge(scores.start, timeMs, open.start) + COST_PER_SECOND.rest * integrateRest(timeMs),
    end: (timeMs) => scoreEdge(scores.end, timeMs, open.end) - COST_PER_SECOND.rest * integrateRest(timeMs),
  });
}
