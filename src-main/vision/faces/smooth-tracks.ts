import { clamp, mean } from '../../../src-shared/numbers';
import { interpolatePoints, getDistance } from '../detectors/region';
import { FACE_SCORE_THRESHOLDS, type FaceObservation } from './face-tracker';

const SMOOTHING_RADIUS = 3;
const MAX_MARGIN = 0.2;
/** An occluding hand shifts a detection for about `frames` frames, by at most `maxFraction` of its width. */
const OCCLUSION_SHIFT = { frames: 6, maxFraction: 0.6 };

/** The blur margin grows as the detection score falls. */
const getMarginScale = (score: number) =>
  1 +
  MAX_MARGIN *
    clamp(
      (FACE_SCORE_THRESHOLDS.unoccluded - score) / (FACE_SCORE_THRESHOLDS.unoccluded - FACE_SCORE_THRESHOLDS.detected),
      0,
      1,
    );

/** A partly occluded detection shifts toward the visible half, so extend it toward the nearest confirmed positions. */
function compensateOcclusion(face: FaceObservation, index: number, observations: FaceObservation[]): FaceObservation {
  if (face.score >= FACE_SCORE_THRESHOLDS.confirmed) return face;
  const isConfirmed = ({ score }: FaceObservation) => score >= FACE_SCORE_THRESHOLDS.confirmed;
  const before = observations.slice(Math.max(0, index - OCCLUSION_SHIFT.frames), index).findLast(isConfirmed);
  const after = observations.slice(index + 1, index + 1 + OCCLUSION_SHIFT.frames).find(isConfirmed);
  const [from = after, to = before] = [before, after];
  if (!from || !to) return face;
  const expected = interpolatePoints(
    from,
    to,
    from === to ? 0 : (face.frameIndex - from.frameIndex) / (to.frameIndex - from.frameIndex),
  );
  const shift = getDistance(face, expected);
  return shift > OCCLUSION_SHIFT.maxFraction * face.width
    ? face
    : { ...face, ...interpolatePoints(face, expected), width: face.width + shift / 3 };
}

/** Removes detector jitter by averaging only nearby observations, which avoids lag on a moving face. */
function smoothObservation(face: FaceObservation, index: number, observations: FaceObservation[]): FaceObservation {
  const neighbours = observations
    .slice(Math.max(0, index - SMOOTHING_RADIUS), index + SMOOTHING_RADIUS + 1)
    .filter((other) => getDistance(other, face) < 0.12 * face.width && Math.abs(other.width / face.width - 1) < 0.25);
  const average = (getValue: (observation: FaceObservation) => number) => mean(neighbours.map(getValue));
  return {
    ...face,
    x: average(({ x }) => x),
    y: average(({ y }) => y),
    width: average(({ width, score }) => width * getMarginScale(score)),
    angle: Math.atan2(
      average(({ angle }) => Math.sin(angle)),
      average(({ angle }) => Math.cos(angle)),
    ),
  };
}

/** Converts one track's observations to the region to blur in each frame. */
export const smoothFaceTrack = (observations: FaceObservation[]): FaceObservation[] =>
  observations.map(compensateOcclusion).map(smoothObservation);
