import { hypot } from '../../src-shared/numbers';
import {
  BODY_LANDMARKS,
  BODY_LANDMARK_COUNT,
  VALUES_PER_FRAME,
  HAND_LANDMARK_COUNT,
  LEFT_HAND_OFFSET,
  LANDMARK_COUNT,
  RIGHT_HAND_OFFSET,
  STEP_MS,
  type LandmarkTrack,
} from '../../src-shared/track';
import { detectLeftHandedSteps } from './handedness';

/** The input of every landmark network: a track normalised for the signer's size, position and handedness. */
export interface NormalizedPoseSequence {
  steps: number;
  /**
   * [step, point, (x, y)] at time step × STEP_MS, in shoulder widths from the shoulder midpoint, y down. A left-handed
   * signer is mirrored, so RIGHT_HAND is always the dominant hand. NaN for an undetected point.
   */
  points: Float32Array;
}

const PART_RANGES = [
  [0, BODY_LANDMARK_COUNT],
  [LEFT_HAND_OFFSET, LEFT_HAND_OFFSET + HAND_LANDMARK_COUNT],
  [RIGHT_HAND_OFFSET, RIGHT_HAND_OFFSET + HAND_LANDMARK_COUNT],
];
const MAX_INTERPOLATION_GAP_MS = 330;
const SMOOTHING_RADIUS_STEPS = 12;

const BODY_FLIP_INDICES = [0, 4, 5, 6, 1, 2, 3, 8, 7, 10, 9, 12, 11, 14, 13, 16, 15];
const FLIP_INDICES = Array.from({ length: LANDMARK_COUNT }, (_, point) =>
  point < LEFT_HAND_OFFSET
    ? BODY_FLIP_INDICES[point]
    : point + (point < RIGHT_HAND_OFFSET ? HAND_LANDMARK_COUNT : -HAND_LANDMARK_COUNT),
);

export const getPoseFrame = (points: Float32Array, step: number): Float32Array =>
  points.subarray(step * VALUES_PER_FRAME, (step + 1) * VALUES_PER_FRAME);

export const hasSigner = ({ points }: NormalizedPoseSequence, step: number): boolean =>
  !Number.isNaN(points[step * VALUES_PER_FRAME]);

/** Mirrors one frame of landmarks horizontally, in place. */
function mirrorPoseFrame(frame: Float32Array): void {
  const original = frame.slice();
  FLIP_INDICES.forEach((from, point) => {
    frame[2 * point] = -original[2 * from];
    frame[2 * point + 1] = original[2 * from + 1];
  });
}

/** Centres each frame on the neck. A detected hand's wrist replaces the body detector's, which is less accurate. */
function centerOnNeck({ times, points }: LandmarkTrack): Float32Array {
  const result = points.slice();
  for (let i = 0; i < times.length; i++) {
    const frame = getPoseFrame(result, i);
    for (let axis = 0; axis < 2; axis++) {
      const neck = (frame[2 * BODY_LANDMARKS.leftShoulder + axis] + frame[2 * BODY_LANDMARKS.rightShoulder + axis]) / 2;
      for (let offset = axis; offset < VALUES_PER_FRAME; offset += 2) frame[offset] -= neck;
      if (!Number.isNaN(frame[2 * LEFT_HAND_OFFSET]))
        frame[2 * BODY_LANDMARKS.leftWrist + axis] = frame[2 * LEFT_HAND_OFFSET + axis];
      if (!Number.isNaN(frame[2 * RIGHT_HAND_OFFSET]))
        frame[2 * BODY_LANDMARKS.rightWrist + axis] = frame[2 * RIGHT_HAND_OFFSET + axis];
    }
  }
  return result;
}

/** Resamples each body part at STEP_MS intervals, interpolating linearly across gaps up to MAX_INTERPOLATION_GAP_MS. */
function resampleLandmarks(times: Int32Array, frames: Float32Array, steps: number): Float32Array {
  const points = new Float32Array(steps * VALUES_PER_FRAME).fill(NaN);
  for (const [from, to] of PART_RANGES) {
    const detectedFrames: number[] = [];
    for (let i = 0; i < times.length; i++)
      if (!Number.isNaN(frames[i * VALUES_PER_FRAME + 2 * from])) detectedFrames.push(i);
    for (let position = 0; position < detectedFrames.length; position++) {
      const before = detectedFrames[position];
      const next = detectedFrames[position + 1] ?? before;
      const gap = times[next] - times[before];
      // A low frame rate or a freeze frame leaves long gaps between consecutive frames.
      const isHeld = next === before + 1 && gap > MAX_INTERPOLATION_GAP_MS;
      const isInterpolated = gap > 0 && gap <= MAX_INTERPOLATION_GAP_MS;
      const end = isHeld || isInterpolated ? times[next] : times[before] + STEP_MS;
      for (let step = Math.max(0, Math.ceil(times[before] / STEP_MS)); step < steps && step * STEP_MS < end; step++) {
        const t = isInterpolated ? (step * STEP_MS - times[before]) / gap : 0;
        for (let offset = 2 * from; offset < 2 * to; offset++) {
          const start = frames[before * VALUES_PER_FRAME + offset];
          points[step * VALUES_PER_FRAME + offset] = start + t * (frames[next * VALUES_PER_FRAME + offset] - start);
        }
      }
    }
  }
  return points;
}

/** Divides by the shoulder width averaged over about 2 s, because body rotation shortens its projection. */
function scaleByShoulders({ steps, points }: NormalizedPoseSequence): void {
  const widths = new Float32Array(steps).map((_, step) => {
    const offset = step * VALUES_PER_FRAME + 2 * BODY_LANDMARKS.leftShoulder;
    return 2 * hypot(points[offset], points[offset + 1]);
  });
  for (let step = 0; step < steps; step++) {
    let total = 0;
    let count = 0;
    for (let other = Math.max(0, step - SMOOTHING_RADIUS_STEPS); other <= step + SMOOTHING_RADIUS_STEPS; other++) {
      // Skip steps across a change of scale.
      if (!(Math.abs(widths[other] - widths[step]) < 0.25 * widths[step])) continue;
      total += widths[other];
      count++;
    }
    const width = total / count;
    for (let offset = step * VALUES_PER_FRAME; offset < (step + 1) * VALUES_PER_FRAME; offset++)
      points[offset] /= width;
  }
}

/**
 * Centres `track` on the neck, resamples it to STEP_MS, scales it by shoulder width and mirrors left-handed signing.
 */
export function normalizePoses(track: LandmarkTrack): NormalizedPoseSequence {
  const steps = Math.ceil(track.durationMs / STEP_MS);
  const sequence = { steps, points: resampleLandmarks(track.times, centerOnNeck(track), steps) };
  scaleByShoulders(sequence);
  detectLeftHandedSteps(steps, sequence.points).forEach(
    (isLeft, step) => isLeft && mirrorPoseFrame(getPoseFrame(sequence.points, step)),
  );
  return sequence;
}
