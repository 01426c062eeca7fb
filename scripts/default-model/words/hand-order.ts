import { clamp } from '../../../src-shared/numbers';
import {
  POSE_HAND_INDICES,
  WRIST_LANDMARK,
  getLandmarkX,
  type HandLandmarks,
  type TwoHandPose,
} from '../../../src-main/encoders/words/hands';
import { getMeanLandmarkDistance } from './poses';

// Costs, in shoulder widths of movement.
const PRESENCE_CHANGE_COST = 0.3;
const SIDE_WEIGHT = 0.4;

/** Negative for a hand whose position, or forearm direction, is towards the left of the image: the signer's right. */
export const getHandSideScore = (hand: HandLandmarks): number =>
  clamp(2 * getLandmarkX(hand, WRIST_LANDMARK) - getLandmarkX(hand), -0.5, 0.5);

function computeSideCost([dominant, nonDominant]: TwoHandPose): number {
  const nonDominantOnlyCost = nonDominant && !dominant ? 0.15 : 0;
  return (
    SIDE_WEIGHT *
    ((dominant ? getHandSideScore(dominant) : 0) -
      (nonDominant ? getHandSideScore(nonDominant) : 0) +
      2 * nonDominantOnlyCost)
  );
}

function computeMovementCost(before: TwoHandPose, after: TwoHandPose): number {
  const [dominant, nonDominant] = POSE_HAND_INDICES.map((side) => {
    const [from, to] = [before[side], after[side]];
    return from && to ? getMeanLandmarkDistance(from, to) : from || to ? PRESENCE_CHANGE_COST : 0;
  });
  return dominant + nonDominant;
}

/** Sorts hands that come in detection order into right and left, by the path of least movement (Viterbi). */
export function assignHandSides(detections: TwoHandPose[]): TwoHandPose[] {
  let paths = [{ cost: 0, poses: [] as TwoHandPose[], lastDetected: [] as TwoHandPose }];
  for (const [first, second] of detections) {
    const assignments: TwoHandPose[] = [
      [first, second],
      [second, first],
    ];
    paths =
      !first && !second
        ? paths.map((path) => ({ ...path, poses: [...path.poses, []] }))
        : assignments.map((pose) => {
            const costs = paths.map(
              ({ cost, lastDetected }) => cost + computeMovementCost(lastDetected, pose) + computeSideCost(pose),
            );
            const cost = Math.min(...costs);
            return { cost, poses: [...paths[costs.indexOf(cost)].poses, pose], lastDetected: pose };
          });
  }
  return paths.reduce((best, path) => (path.cost < best.cost ? path : best)).poses;
}
