import { clamp } from '../../../src-shared/numbers';
import { STEP_MS } from '../../../src-shared/track';
import { cumulativeSum } from '../evidence/evidence';

export const STEPS_PER_CELL = 2;
export const CELL_MS = STEPS_PER_CELL * STEP_MS;

/** Text-independent evidence, with one value per step. */
export interface StepScores {
  /** Log-likelihood ratios of a sentence's start and end. */
  start: Float32Array;
  end: Float32Array;
  /** From 0, at rest or without a signer, to 1. */
  activity: Float32Array;
}

/** `StepScores` resampled to cells. Position `p` is the boundary between cells `p - 1` and `p`. */
export interface EvidenceGrid {
  /** Likelihood ratios at each position. */
  start: Float64Array;
  end: Float64Array;
  /** Prefix sums, in seconds: with the hands at rest, and clearly signing. */
  idleSeconds: Float64Array;
  activeSeconds: Float64Array;
  /** Prefix sums of the seconds that are not idle. */
  signedSeconds: Float64Array;
}

/** A caption stays on screen for this many steps after the hands come to rest. */
const HOLD_STEPS = 6;

export function createEvidenceGrid({ start, end, activity }: StepScores): EvidenceGrid {
  const cellCount = Math.floor(activity.length / STEPS_PER_CELL);
  const toRatios = (scores: Float32Array): Float64Array =>
    new Float64Array(cellCount + 1).map((_, position) => {
      const getRatio = (offset: number): number => Math.exp(scores[STEPS_PER_CELL * position + offset] ?? 0);
      return (getRatio(-1) + 2 * getRatio(0) + getRatio(1)) / 4;
    });
  const toSeconds = (values: Float32Array): Float64Array => {
    const totals = cumulativeSum(values);
    return new Float64Array(cellCount + 1).map((_, position) => (totals[STEPS_PER_CELL * position] * STEP_MS) / 1000);
  };
  const idle = activity.map((_, step) =>
    clamp(1 - 2 * Math.max(...activity.subarray(Math.max(0, step - HOLD_STEPS), step + 1)), 0, 1),
  );
  return {
    start: toRatios(start),
    end: toRatios(end),
    idleSeconds: toSeconds(idle),
    activeSeconds: toSeconds(activity.map((value) => Math.max(0, 2 * value - 1))),
    signedSeconds: toSeconds(idle.map((value) => 1 - value)),
  };
}

/** Values at consecutive positions from `first`, and 0 elsewhere. */
export interface Band {
  first: number;
  values: Float64Array;
}

export const getBandValue = ({ first, values }: Band, position: number): number =>
  position >= first && position < first + values.length ? values[position - first] : 0;

export const getLastPosition = ({ first, values }: Band): number => first + values.length - 1;
