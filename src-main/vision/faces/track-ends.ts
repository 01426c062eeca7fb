import { readFaceFrame, type FaceTracks } from '../../../src-shared/faces';
import { lowerBound } from '../../../src-shared/numbers';
import type { Span } from '../../../src-shared/span';
import { getDistance } from '../detectors/region';
import { buildFaceSequences, type FaceSample } from './face-sequences';
import { FACE_SCORE_THRESHOLDS } from './face-tracker';
import { getEdgeDistance, isCroppedByEdge } from '../detectors/frame-edges';

/** A face leaves the frame if, at an edge, it moved outward by `minDistance` face widths within `windowMs`. */
const EXIT = { minDistance: 0.4, windowMs: 1500 };
/** In its own widths: how far another blurred face can be from a position that it covers. */
const MAX_COVER_OFFSET = 0.4;
/** The length of the interval to review, from the last blurred frame. */
const REVIEW_MS = 500;

function hasLeftFrame(samples: FaceSample[], aspect: number): boolean {
  const frame = { width: aspect, height: 1 };
  const last = samples[samples.length - 1];
  const getOutwardMove = ({ face }: FaceSample) => getEdgeDistance(face, frame) - getEdgeDistance(last.face, frame);
  return (
    isCroppedByEdge(last.face, frame) &&
    samples.some(
      (sample) => last.end - sample.end < EXIT.windowMs && getOutwardMove(sample) > EXIT.minDistance * last.face.width,
    )
  );
}

/**
 * The intervals after which a face may still be in the frame, unblurred. A face's end is explained if the video ends, the
 * face leaves the frame, another blur covers its position, or it is in plain view until a cut brings in a new face.
 */
export function findLostTrackEnds(tracks: FaceTracks, durationMs: number): Span[] {
  const sequences = buildFaceSequences(tracks, durationMs);
  const startTimes = new Set(sequences.map(([first]) => first.start));
  return sequences.flatMap((samples) => {
    const { face, end } = samples[samples.length - 1];
    const nextFaces = readFaceFrame(tracks, lowerBound(tracks.times, end)).faces;
    const isExplained =
      end >= durationMs ||
      hasLeftFrame(samples, tracks.aspect) ||
      nextFaces.some(
        (other) => getDistance(other, face) < MAX_COVER_OFFSET * other.width && other.width > face.width / 2,
      ) ||
      (face.score >= FACE_SCORE_THRESHOLDS.detected && startTimes.has(end));
    return isExplained
      ? []
      : [{ start: tracks.times[lowerBound(tracks.times, end) - 1], end: Math.min(end + REVIEW_MS, durationMs) }];
  });
}
