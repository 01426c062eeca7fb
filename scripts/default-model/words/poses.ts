import {
  getLandmarkDistance,
  interpolateHands,
  POSE_HAND_INDICES,
  VALUES_PER_HAND,
  type HandLandmarks,
  type TwoHandPose,
} from '../../../src-main/encoders/words/hands';
import { HAND_LANDMARK_COUNT } from '../../../src-shared/track';

const MAX_GAP_STEPS = 3;

/** The mean distance between the same points of two hands. */
export function getMeanLandmarkDistance(a: HandLandmarks, b: HandLandmarks): number {
  let total = 0;
  for (let point = 0; point < HAND_LANDMARK_COUNT; point++) total += getLandmarkDistance(a, point, b, point);
  return total / HAND_LANDMARK_COUNT;
}

function flipHand(hand?: HandLandmarks): HandLandmarks | undefined {
  const flipped = hand?.slice();
  for (let i = 0; flipped && i < VALUES_PER_HAND; i += 2) flipped[i] *= -1;
  return flipped;
}

/** Flips horizontally and swaps the hands. */
export const mirrorPose = ([dominant, nonDominant]: TwoHandPose): TwoHandPose => [
  flipHand(nonDominant),
  flipHand(dominant),
];

/** Interpolates across up to `maxGapSteps` steps in which the tracker lost a fast or occluded hand. */
export function fillPoseGaps(poses: TwoHandPose[], maxGapSteps = MAX_GAP_STEPS): TwoHandPose[] {
  const filled = poses.map((pose): TwoHandPose => [...pose]);
  for (const side of POSE_HAND_INDICES) {
    let last: { hand: HandLandmarks; step: number } | undefined;
    poses.forEach(({ [side]: hand }, step) => {
      if (!hand) return;
      if (last && step - last.step <= maxGapSteps + 1) {
        for (let gap = last.step + 1; gap < step; gap++) {
          filled[gap][side] = interpolateHands(last.hand, hand, (gap - last.step) / (step - last.step));
        }
      }
      last = { hand, step };
    });
  }
  return filled;
}
