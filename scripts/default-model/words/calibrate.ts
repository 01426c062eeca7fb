import { clamp, median, quantile } from '../../../src-shared/numbers';
import {
  getLandmarkDistance,
  VALUES_PER_HAND,
  MIDDLE_FINGER_MCP,
  WRIST_LANDMARK,
  getLandmarkX,
  getLandmarkY,
} from '../../../src-main/encoders/words/hands';
import { getClipPose, type SignClip } from './clip';

/** This quantile of hand y estimates the height of the face. */
const FACE_HEIGHT_QUANTILE = 0.12;
// Measured on clips with body landmarks, in shoulder widths.
const REFERENCE_PALM_SIZE = 0.245;
const REFERENCE_FACE_Y = 0.1;
/** Shrinkage: with this many clips, their statistics weigh as much as the initial estimate. */
const PRIOR_CLIP_COUNT = 12;

/**
 * Corrects, in place, the clips of one signer and camera whose body position was only estimated. It uses no labels: it
 * matches the median palm size and the face height to the reference values, and centres the midpoint of two level
 * hands.
 */
export function calibrateSignClips(clips: SignClip[]): void {
  const poses = clips.flatMap((clip) => Array.from({ length: clip.frames }, (_, frame) => getClipPose(clip, frame)));
  const dominantHands = poses.map(([dominant]) => dominant).filter((hand) => hand !== undefined);
  const midpoints = poses.flatMap(([a, b]) =>
    a && b && Math.abs(getLandmarkY(a) - getLandmarkY(b)) < 0.1 ? (getLandmarkX(a) + getLandmarkX(b)) / 2 : [],
  );
  if (midpoints.length === 0) return;
  const dataWeight = clips.length / (clips.length + PRIOR_CLIP_COUNT);
  const scale =
    (REFERENCE_PALM_SIZE /
      median(dominantHands.map((hand) => getLandmarkDistance(hand, WRIST_LANDMARK, hand, MIDDLE_FINGER_MCP)))) **
    dataWeight;
  const height = quantile(
    dominantHands.map((hand) => getLandmarkY(hand)),
    FACE_HEIGHT_QUANTILE,
  );
  const newHeight = height + dataWeight * (REFERENCE_FACE_Y - height);
  const centerOffset = dataWeight * median(midpoints);

  for (const { values } of clips) {
    for (let offset = 0; offset < values.length; offset += VALUES_PER_HAND) {
      // A signer who stands at an angle is off centre in front of the chest more than at the face.
      const dx = centerOffset * clamp(0.4 + values[offset + 2 * MIDDLE_FINGER_MCP + 1], 0.4, 1);
      for (let i = offset; i < offset + VALUES_PER_HAND; i += 2) {
        values[i] = (values[i] - dx) * scale;
        values[i + 1] = (values[i + 1] - height) * scale + newHeight;
      }
    }
  }
}
