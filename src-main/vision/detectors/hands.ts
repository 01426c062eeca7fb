import { mean } from '../../../src-shared/numbers';
import { BODY_LANDMARKS, HAND_LANDMARK_COUNT } from '../../../src-shared/track';
import type { DetectedBody } from './body';
import type { LandmarkNetwork, LandmarkNetworks } from './networks';
import type { YuvImage } from './yuv-crop';
import {
  interpolatePoints,
  getDistance,
  toImagePoint,
  toImagePoints,
  getUprightAngle,
  type Point2D,
  type RotatedRegion,
} from './region';

/** The signer's left, then right. */
export const HAND_SIDE_INDICES = [0, 1] as const;

export type HandSide = (typeof HAND_SIDE_INDICES)[number];

export interface DetectedHand {
  /** 21 landmarks, starting with the wrist. */
  points: Point2D[];
  /** Probability that the region contains a hand. Motion blur lowers it. */
  presence: number;
}

const LITTLE_FINGER_OF_BODY = 17;
const INDEX_FINGER_OF_BODY = 19;
const PALM_AND_KNUCKLES = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18];

export const getWrist = (body: DetectedBody, side: HandSide): Point2D => body.points[BODY_LANDMARKS.leftWrist + side];

/** Shifts `region` a tenth of its height toward the fingertips, then scales it. */
function expandTowardFingers(region: RotatedRegion, scale: number): RotatedRegion {
  return { ...region, ...toImagePoint(region, 0, -0.1), sideLength: region.sideLength * scale };
}

/** A loose region from the three hand landmarks of the body pose. */
export function getCoarseHandRegion(body: DetectedBody, side: HandSide): RotatedRegion {
  const wrist = getWrist(body, side);
  const knuckles = interpolatePoints(
    body.points[INDEX_FINGER_OF_BODY + side],
    body.points[LITTLE_FINGER_OF_BODY + side],
    1 / 3,
  );
  return expandTowardFingers(
    { ...knuckles, sideLength: 2 * getDistance(wrist, knuckles), angle: getUprightAngle(wrist, knuckles) },
    2.7,
  );
}

/** The region of interest for this hand in the next frame. */
export function getHandRegion({ points: hand }: DetectedHand): RotatedRegion {
  const [wrist] = hand;
  const angle = getUprightAngle(wrist, interpolatePoints(hand[9], interpolatePoints(hand[5], hand[13])));
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const offsets = PALM_AND_KNUCKLES.map((i) => ({ x: hand[i].x - wrist.x, y: hand[i].y - wrist.y }));
  const xs = offsets.map(({ x, y }) => x * cos + y * sin);
  const ys = offsets.map(({ x, y }) => y * cos - x * sin);
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  const center = toImagePoint(
    { ...wrist, sideLength: 1, angle },
    (left + right) / 2,
    (top + bottom) / 2 - 0.1 * (bottom - top),
  );
  return { ...center, sideLength: 2 * Math.max(right - left, bottom - top), angle };
}

/** Returns the hand landmarks in each of `regions`, which must fit a hand closely. */
export async function estimateHandPoses(
  network: LandmarkNetwork,
  image: YuvImage,
  regions: RotatedRegion[],
): Promise<DetectedHand[]> {
  return (await network.runInference(image, regions)).map(({ points, presence }, index) => ({
    points: toImagePoints(regions[index], network.sideLength, points.data, HAND_LANDMARK_COUNT),
    presence: presence.data[0],
  }));
}

/** Refines each of `coarseRegions` with the hand crop model, then estimates its landmarks. */
export async function estimateHandsFromCoarseRegions(
  { hand, handCrop }: Pick<LandmarkNetworks, 'hand' | 'handCrop'>,
  image: YuvImage,
  coarseRegions: RotatedRegion[],
): Promise<DetectedHand[]> {
  const regions = (await handCrop.runInference(image, coarseRegions)).map(({ points }, index) => {
    const [center, base] = toImagePoints(coarseRegions[index], handCrop.sideLength, points.data, 2);
    const region = { ...center, sideLength: 2 * getDistance(center, base), angle: getUprightAngle(base, center) };
    return expandTowardFingers(region, 1);
  });
  return estimateHandPoses(hand, image, regions);
}

/** When the hands touch, both regions can converge on one hand. */
export const isSameHand = (a: DetectedHand, b: DetectedHand): boolean =>
  mean(a.points.map((point, i) => getDistance(point, b.points[i]))) < 0.1 * getHandRegion(a).sideLength;
