import {
  VALUES_PER_HAND,
  readHandLandmarks,
  POSE_HAND_INDICES,
  getLandmarkY,
  type TwoHandPose,
} from '../../../src-main/encoders/words/hands';
import { getMeanLandmarkDistance, fillPoseGaps } from './poses';

/** One isolated sign, right-handed. */
export interface SignClip {
  word: string;
  split: string;
  frames: number;
  /**
   * [frame, side, VALUES_PER_HAND], NaN for a missing hand, trimmed of raising and lowering the hands. A flat array,
   * because with pose objects garbage collection took a sixth of the training time.
   */
  values: Float32Array;
  /** False if the non-dominant hand is at rest or out of frame. */
  usesBothHands: boolean;
}

// In shoulder widths, and shoulder widths a frame.
const REST_Y_THRESHOLD = 1.5;
const RAISING_SPEED = 0.07;
const HOLD_SPEED_THRESHOLD = 0.03;
const MIN_SIGN_FRAMES = 4;

const getTopHandY = (pose: TwoHandPose) => Math.min(...pose.map((hand) => (hand ? getLandmarkY(hand) : Infinity)));

/** Counts the leading frames in which the hands are only being raised. */
function countRaisingFrames(poses: TwoHandPose[]): number {
  const heights = poses.map(getTopHandY);
  const restY = Math.max(Math.min(REST_Y_THRESHOLD, Math.min(...heights) + 0.9), Math.min(...heights) + 0.25);
  let count = 0;
  while (heights[count] > restY) count++;
  while (heights[count] - heights[count + 1] > RAISING_SPEED) count++;
  return count;
}

/** Dictionary signers hold still before and after a sign. Keeps as few as a quarter of the static frames. */
function subsampleHolds(poses: TwoHandPose[]): TwoHandPose[] {
  let accumulator = 1;
  const retained = poses.filter((pose, index) => {
    const before = poses[index - 1] ?? pose;
    const displacement = Math.max(
      ...POSE_HAND_INDICES.map((side) =>
        pose[side] && before[side] ? getMeanLandmarkDistance(pose[side], before[side]) : 0,
      ),
    );
    accumulator += Math.min(1, Math.max(0.25, (displacement / HOLD_SPEED_THRESHOLD) ** 2));
    return accumulator >= 1 && accumulator--;
  });
  return retained.length < MIN_SIGN_FRAMES ? poses : retained;
}

export function createSignClip({ word, split = 'body' }: Record<string, string>, recorded: TwoHandPose[]): SignClip {
  const filled = fillPoseGaps(recorded);
  let [start, end] = [countRaisingFrames(filled), filled.length - countRaisingFrames(filled.toReversed())];
  while (end - start < Math.min(MIN_SIGN_FRAMES, filled.length))
    [start, end] = [Math.max(0, start - 1), Math.min(filled.length, end + 1)];
  const poses = subsampleHolds(fillPoseGaps(filled.slice(start, end), Infinity));
  const isActive = ([dominant, nonDominant]: TwoHandPose) =>
    nonDominant && getLandmarkY(nonDominant) < Math.max(1.2, dominant ? getLandmarkY(dominant) + 0.4 : 0);
  const usesBothHands = poses.filter(isActive).length > 0.25 * poses.length;

  const values = new Float32Array(poses.length * 2 * VALUES_PER_HAND).fill(NaN);
  for (const side of usesBothHands ? POSE_HAND_INDICES : [0]) {
    // These landmarks lose a hand that touches the other far more often than Signcue's tracker does.
    let hand = poses.find((pose) => pose[side])?.[side];
    poses.forEach((pose, frame) => values.set((hand = pose[side] ?? hand) ?? [], (2 * frame + side) * VALUES_PER_HAND));
  }
  return { word, split, frames: poses.length, values, usesBothHands };
}

export const getClipPose = ({ values }: SignClip, frame: number): TwoHandPose => [
  readHandLandmarks(values, 2 * frame * VALUES_PER_HAND),
  readHandLandmarks(values, (2 * frame + 1) * VALUES_PER_HAND),
];
