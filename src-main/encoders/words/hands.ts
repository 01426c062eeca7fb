import { hypot } from '../../../src-shared/numbers';
import {
  BODY_LANDMARKS,
  VALUES_PER_FRAME,
  HAND_LANDMARK_COUNT,
  LEFT_HAND_OFFSET,
  RIGHT_HAND_OFFSET,
} from '../../../src-shared/track';
import type { NormalizedPoseSequence } from '../normalize-poses';

/** MediaPipe's 21 points as (x, y), in shoulder widths from the nose, for a right-handed signer facing the camera. */
export type HandLandmarks = number[];

/**
 * One step: the dominant hand, on the left of the image, and the non-dominant hand. An undetected hand is undefined.
 */
export type TwoHandPose = [dominant?: HandLandmarks, nonDominant?: HandLandmarks];

export const VALUES_PER_HAND = 2 * HAND_LANDMARK_COUNT;
export const POSE_HAND_INDICES = [0, 1] as const;
export const WRIST_LANDMARK = 0;
/** The middle finger's knuckle, used as the position of the hand. */
export const MIDDLE_FINGER_MCP = 9;

const NOSE_ABOVE_SHOULDERS = 0.6;

export const getLandmarkX = (hand: HandLandmarks, point = MIDDLE_FINGER_MCP): number => hand[2 * point];
export const getLandmarkY = (hand: HandLandmarks, point = MIDDLE_FINGER_MCP): number => hand[2 * point + 1];

export const getLandmarkDistance = (a: HandLandmarks, pointOfA: number, b: HandLandmarks, pointOfB: number): number =>
  hypot(getLandmarkX(a, pointOfA) - getLandmarkX(b, pointOfB), getLandmarkY(a, pointOfA) - getLandmarkY(b, pointOfB));

export function interpolateHands(from: HandLandmarks, to: HandLandmarks, t: number): HandLandmarks {
  const hand = from.slice();
  for (let i = 0; i < VALUES_PER_HAND; i++) hand[i] = from[i] + (to[i] - from[i]) * t;
  return hand;
}

/** Only a hand that is in both poses is in the result. */
export const interpolatePoses = (from: TwoHandPose, to: TwoHandPose, t: number): TwoHandPose =>
  POSE_HAND_INDICES.map((side) => from[side] && to[side] && interpolateHands(from[side], to[side], t)) as TwoHandPose;

/** Reads the hand at `values[offset]`, relative to (x, y). Returns undefined if it is NaN. */
export function readHandLandmarks(values: Float32Array, offset: number, x = 0, y = 0): HandLandmarks | undefined {
  const hand: HandLandmarks = [];
  for (let i = offset; i < offset + VALUES_PER_HAND; i += 2) hand.push(values[i] - x, values[i + 1] - y);
  return Number.isFinite(hand[0] + hand[1]) ? hand : undefined;
}

/** Returns the poses at steps [from, to). Steps outside the video have no hands. */
export function getHandPoses({ points }: NormalizedPoseSequence, from: number, to: number): TwoHandPose[] {
  return Array.from({ length: to - from }, (_, index) => {
    const offset = (from + index) * VALUES_PER_FRAME;
    // Signs are located relative to both the face and the torso, so the origin follows half of the head's movement.
    const noseX = points[offset + 2 * BODY_LANDMARKS.nose] / 2;
    const noseY = (points[offset + 2 * BODY_LANDMARKS.nose + 1] - NOSE_ABOVE_SHOULDERS) / 2;
    return [
      readHandLandmarks(points, offset + 2 * RIGHT_HAND_OFFSET, noseX, noseY),
      readHandLandmarks(points, offset + 2 * LEFT_HAND_OFFSET, noseX, noseY),
    ];
  });
}
