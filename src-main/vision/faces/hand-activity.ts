import type { TrackedFace } from '../../../src-shared/faces';
import { lowerBound } from '../../../src-shared/numbers';
import {
  BODY_LANDMARKS,
  VALUES_PER_FRAME,
  LEFT_HAND_OFFSET,
  RIGHT_HAND_OFFSET,
  type LandmarkTrack,
} from '../../../src-shared/track';
import { getDistance, type Point2D } from '../detectors/region';

export interface HandActivity {
  /** A raised hand moves. */
  isActive: boolean;
  /** Active, with a hand at the upper chest or above it. Most gestures stay below that. */
  isHigh: boolean;
  /** Active, with both hands at the chest or above it. */
  isTwoHanded: boolean;
}

const NO_ACTIVITY: HandActivity = { isActive: false, isHigh: false, isTwoHanded: false };
/** The knuckle of the middle finger, counted from the wrist. */
const KNUCKLE_INDEX = 9;
/** In shoulder widths: how far below the shoulders a moving wrist, one knuckle and both knuckles can be. */
const MAX_DEPTH = { active: 0.9, high: 0.3, twoHanded: 0.65 };
/** In shoulder widths for each step of the track. */
const MIN_WRIST_SPEED = 0.04;
/** In face widths, from the centre of the face. */
const MAX_NOSE_DISTANCE = 0.5;

function getPoint({ points }: LandmarkTrack, step: number, pointIndex: number): Point2D {
  const offset = step * VALUES_PER_FRAME + 2 * pointIndex;
  return { x: points[offset], y: points[offset + 1] };
}

/** What the hands of the owner of `face` do at `time`. They are inactive unless `signer` tracks that person's body. */
export function getHandActivity(signer: LandmarkTrack, face: TrackedFace, time: number): HandActivity {
  const step = lowerBound(signer.times, time);
  const isTracked = getDistance(face, getPoint(signer, step, BODY_LANDMARKS.nose)) < MAX_NOSE_DISTANCE * face.width;
  if (!isTracked) return NO_ACTIVITY;
  const [left, right] = [BODY_LANDMARKS.leftShoulder, BODY_LANDMARKS.rightShoulder].map((index) =>
    getPoint(signer, step, index),
  );
  const shoulderWidth = getDistance(left, right);
  const getDepth = (pointIndex: number): number =>
    (getPoint(signer, step, pointIndex).y - (left.y + right.y) / 2) / shoulderWidth;
  const wrists = [LEFT_HAND_OFFSET, RIGHT_HAND_OFFSET];
  const isActive = wrists.some((wrist) => {
    const [current, previous] = [step, step - 1].map((index) => getPoint(signer, index, wrist));
    return getDistance(current, previous) > MIN_WRIST_SPEED * shoulderWidth && getDepth(wrist) < MAX_DEPTH.active;
  });
  if (!isActive) return NO_ACTIVITY;
  const knuckleDepths = wrists.map((wrist) => getDepth(wrist + KNUCKLE_INDEX));
  return {
    isActive,
    isHigh: knuckleDepths.some((depth) => depth < MAX_DEPTH.high),
    isTwoHanded: knuckleDepths.every((depth) => depth < MAX_DEPTH.twoHanded),
  };
}
