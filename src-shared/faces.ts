import { lowerBound } from './numbers';
import type { Span } from './span';
import { FULL_FRAME_BOX, type NormalizedBox } from './track';

/** A face in one frame. Lengths are in frame heights, from the top left of the upright frame. */
export interface TrackedFace {
  /** Track id: constant until the track is lost or the shot changes. */
  track: number;
  x: number;
  y: number;
  /** Brow-to-chin distance, which approximates the face's width. */
  width: number;
  /** Clockwise, in radians. */
  angle: number;
  /** Detector confidence; 0 where the position is estimated without a detection. */
  score: number;
}

export interface FrameFace extends TrackedFace {
  /** Its index in `FaceTracks.rows`. */
  rowIndex: number;
  /** The face is the signer's or a kept person's in this frame, and is not blurred. */
  isUnblurredTrack: boolean;
}

/** A row holds a time, then a face's values in the order of `TrackedFace`. */
export const FACE_ROW_LENGTH = 7;
/** In the track column, it marks a row that holds part of the appearance descriptor of the preceding face. */
export const DESCRIPTOR_ROW = -1;

/** All face tracks of a video. This is personal data: store it only in the cache, never in shared files. */
export interface FaceTracks {
  /** Width / height of the upright frame. */
  aspect: number;
  /** Timestamp of every frame, in milliseconds. */
  times: Int32Array;
  /** Index of each frame's first row, followed by the row count. */
  starts: Int32Array;
  rows: Float32Array;
  /** The indices of the face rows that are not blurred, in ascending order. */
  unblurredTrackIds: number[];
}

/** A user-drawn region to blur during a time interval. */
export interface BlurBox extends Span {
  box: NormalizedBox;
}

/** The user's choice for the person whose face is at `x`, `y` (as in `TrackedFace`) in the frame at `time`. */
export interface FaceSelection {
  time: number;
  x: number;
  y: number;
  isKept: boolean;
}

export const BLUR_REVIEW_REASONS = {
  lost: 'A face was out of sight here, so its place is a guess',
  faint: 'This may not be a face',
  brief: 'A face shows only for a moment',
  ended: 'The blur stops here, but the face did not leave the picture',
};

/** An interval of the blurred video that needs manual review. */
export interface ReviewInterval extends Span {
  reason: keyof typeof BLUR_REVIEW_REASONS;
}

export function readFaceFrame({ starts, rows, unblurredTrackIds }: FaceTracks, frame: number): { faces: FrameFace[] } {
  const faces: FrameFace[] = [];
  for (let rowIndex = starts[frame]; rowIndex < starts[frame + 1]; rowIndex++) {
    const offset = rowIndex * FACE_ROW_LENGTH;
    if (rows[offset + 1] === DESCRIPTOR_ROW) continue;
    const [, track, x, y, width, angle, score] = rows.subarray(offset, offset + FACE_ROW_LENGTH);
    const isUnblurredTrack = unblurredTrackIds[lowerBound(unblurredTrackIds, rowIndex)] === rowIndex;
    faces.push({ track, x, y, width, angle, score, rowIndex, isUnblurredTrack });
  }
  return { faces };
}

/** The regions to blur in one frame. */
export interface BlurMask {
  aspect: number;
  faces: TrackedFace[];
  boxes: NormalizedBox[];
}

/** Maximum difference between timestamps that were rounded to milliseconds. */
const TIMESTAMP_TOLERANCE_MS = 1;
const NEIGHBOUR_RADIUS_MS = 100;

/**
 * Returns the mask for the frame at `time`. An unanalysed frame uses the faces of frames within NEIGHBOUR_RADIUS_MS, or
 * is fully blurred if there are none.
 */
export function computeBlurMask(tracks: FaceTracks, time: number, blurBoxes: readonly BlurBox[] = []): BlurMask {
  const { aspect, times } = tracks;
  const readFramesWithin = (radiusMs: number) => {
    const first = lowerBound(times, time - radiusMs);
    const length = lowerBound(times, time + radiusMs + 0.5) - first;
    return Array.from({ length }, (_, i) => readFaceFrame(tracks, first + i));
  };
  const exactFrames = readFramesWithin(TIMESTAMP_TOLERANCE_MS);
  const frames = exactFrames.length > 0 ? exactFrames : readFramesWithin(NEIGHBOUR_RADIUS_MS);
  const userBoxes = blurBoxes.filter(({ start, end }) => start <= time && time < end).map(({ box }) => box);
  return {
    aspect,
    faces: frames.flatMap(({ faces }) => faces).filter(({ isUnblurredTrack }) => !isUnblurredTrack),
    boxes: frames.length > 0 ? userBoxes : [FULL_FRAME_BOX],
  };
}
