import { clamp, hypot, sigmoid } from '../../../src-shared/numbers';
import {
  BODY_LANDMARKS,
  VALUES_PER_FRAME,
  LEFT_HAND_OFFSET,
  RIGHT_HAND_OFFSET,
  STEP_MS,
} from '../../../src-shared/track';
import { hasSigner, type NormalizedPoseSequence } from '../../encoders/normalize-poses';
import { cumulativeSum, type BoundaryScores } from './evidence';

/** What the hands do at each step. Both are 0 where there is no signer. */
export interface HandMotion {
  /** Of the faster hand, in shoulder widths a second. */
  speed: Float32Array;
  /** From 0, at rest, to 1, raised and moving. */
  activity: Float32Array;
}

const WEIGHTS = { inside: 2, idleThreshold: 0.4, onset: 5, offset: 2 };

/** Steps from the midpoint of the hands' rise to the first sign, and from their fall to the end of the caption. */
const DELAYS = { start: 2, end: 4 };

/** In shoulder widths below the shoulders. Hands rest lower than this, also when clasped. */
const SIGNING_SPACE_MAX_Y = 0.62;
const IDLE_SPEED = 0.2;
/** A faster jump is a video cut or a tracking error, so it is clamped to the speed of a fast sign. */
const MAX_SPEED = 2.5;
const FINGERTIPS = [4, 8, 12, 20];

/** Returns a function for the mean of `values` over [step + from, step + to). */
export function createWindowMean(values: Float32Array): (step: number, from: number, to: number) => number {
  const cumulative = cumulativeSum(values);
  const sumUntil = (step: number) => cumulative[clamp(step, 0, values.length)];
  return (step, from, to) => (sumUntil(step + to) - sumUntil(step + from)) / (to - from);
}

function computeHandSpeed({ points }: NormalizedPoseSequence, step: number, wrist: number, hand: number): number {
  const getDisplacement = (point: number) => {
    const offset = step * VALUES_PER_FRAME + 2 * point;
    return hypot(
      points[offset] - points[offset - VALUES_PER_FRAME],
      points[offset + 1] - points[offset + 1 - VALUES_PER_FRAME],
    );
  };
  const fingers = FINGERTIPS.reduce((total, tip) => total + getDisplacement(hand + tip), 0) / FINGERTIPS.length;
  return (
    ((Number.isNaN(fingers) ? getDisplacement(wrist) : (fingers + getDisplacement(wrist)) / 2) * 1000) / STEP_MS || 0
  );
}

export function measureMotion(poses: NormalizedPoseSequence): HandMotion {
  const speed = new Float32Array(poses.steps).map((_, step) => {
    const left = computeHandSpeed(poses, step, BODY_LANDMARKS.leftWrist, LEFT_HAND_OFFSET);
    return Math.min(
      Math.max(left, computeHandSpeed(poses, step, BODY_LANDMARKS.rightWrist, RIGHT_HAND_OFFSET)),
      MAX_SPEED,
    );
  });
  const meanSpeed = createWindowMean(speed);
  const activity = speed.map((_, step) => {
    if (!hasSigner(poses, step)) return 0;
    const getWristY = (wrist: number) => poses.points[step * VALUES_PER_FRAME + 2 * wrist + 1];
    const raised = sigmoid(
      (SIGNING_SPACE_MAX_Y - Math.min(getWristY(BODY_LANDMARKS.leftWrist), getWristY(BODY_LANDMARKS.rightWrist))) /
        0.06,
    );
    return raised * Math.min(1, meanSpeed(step, -4, 5) / IDLE_SPEED);
  });
  return { speed, activity };
}

/** Scores `inside` by hand activity, `start` by its rise and `end` by its fall. */
export function computeMotionScores({ activity }: HandMotion): BoundaryScores {
  const meanActivity = createWindowMean(activity);
  const getActivityRise = (step: number) => meanActivity(step, 0, 5) - meanActivity(step, -5, 0);
  return {
    inside: activity.map((value) => WEIGHTS.inside * (value - WEIGHTS.idleThreshold)),
    start: activity.map((_, step) => WEIGHTS.onset * getActivityRise(step - DELAYS.start)),
    end: activity.map((_, step) => -WEIGHTS.offset * getActivityRise(step - DELAYS.end)),
  };
}

/** Returns sign boundaries in ms: changes between rest and activity, and local minima of hand speed. */
export function findSignBoundaries({ speed, activity }: HandMotion): Int32Array {
  const meanSpeed = createWindowMean(speed);
  const smooth = speed.map((_, step) => meanSpeed(step, 0, 2));
  const isBoundary = (step: number) => {
    if (activity[step - 1] > 0.5 !== activity[step] > 0.5) return true;
    const isLocalMinimum = smooth[step] < smooth[step - 1] && smooth[step] <= smooth[step + 1];
    return activity[step] > 0.5 && isLocalMinimum && smooth[step] < 0.8 * meanSpeed(step, -3, 5);
  };
  return Int32Array.from([...speed.keys()].filter(isBoundary), (step) => step * STEP_MS);
}
