import type { Span } from './span';

/** The sampling interval of the landmarks and of all evidence, in milliseconds. */
export const STEP_MS = 80;

/** Landmark order in a frame: MediaPipe pose landmarks 0 to 16, the signer's left hand, then the right hand. */
export const BODY_LANDMARK_COUNT = 17;
export const HAND_LANDMARK_COUNT = 21;
export const LEFT_HAND_OFFSET = BODY_LANDMARK_COUNT;
export const RIGHT_HAND_OFFSET = LEFT_HAND_OFFSET + HAND_LANDMARK_COUNT;
export const LANDMARK_COUNT = RIGHT_HAND_OFFSET + HAND_LANDMARK_COUNT;
export const VALUES_PER_FRAME = LANDMARK_COUNT * 2;

export const BODY_LANDMARKS = {
  nose: 0,
  leftEye: 2,
  rightEye: 5,
  leftEar: 7,
  rightEar: 8,
  leftShoulder: 11,
  rightShoulder: 12,
  leftElbow: 13,
  rightElbow: 14,
  leftWrist: 15,
  rightWrist: 16,
} as const;

/** The signer's landmarks through a video. */
export interface LandmarkTrack {
  durationMs: number;
  /** Width / height of the upright frame. */
  aspect: number;
  /** Each frame's presentation time, in milliseconds. At most one frame per STEP_MS. */
  times: Int32Array;
  /** Shape [frame, landmark, (x, y)], both axes in frame heights from the top left. NaN for an undetected landmark. */
  points: Float32Array;
}

/** In fractions of the upright frame's width and height. */
export interface NormalizedBox {
  x: number;
  y: number;
  width: number;
  height: number;
}

export const FULL_FRAME_BOX: NormalizedBox = { x: 0, y: 0, width: 1, height: 1 };

/** The signer's bounding box during a time interval. */
export interface SignerBox extends Span {
  box: NormalizedBox;
}
