import { isSameFace, type FaceDetector, type RotatedFace, type DetectionTile } from '../detectors/face-detector';
import { FACE_SCORE_THRESHOLDS, type BufferedFrame } from './face-tracker';
import { isCroppedByEdge } from '../detectors/frame-edges';

/** Acceptance thresholds. Small or clipped faces never score high, and sideways faces are rare. */
const MIN_SCORES = { smallOrClipped: FACE_SCORE_THRESHOLDS.detected, normal: 0.57, sideways: 0.75 };
const SMALL_FACE_PIXELS = 40;
const SIDEWAYS_ANGLE = 1.1;
/** A rejected weak candidate is not verified again for this long, unless its score rises. */
const REJECTION_TTL_MS = 1000;

/** Verifies face candidates by running the detector again on aligned crops. */
export class DetectionVerifier {
  private rejected: (RotatedFace & { time: number })[] = [];

  constructor(private readonly detector: FaceDetector) {}

  async verifyCandidate(
    frame: BufferedFrame,
    candidate: RotatedFace,
    tile: DetectionTile,
  ): Promise<RotatedFace | undefined> {
    if (tile.angle !== 0 && candidate.score < FACE_SCORE_THRESHOLDS.detected) return undefined;
    this.rejected = frame.isCut ? [] : this.rejected.filter(({ time }) => frame.time - time < REJECTION_TTL_MS);
    const isWeak = candidate.score < FACE_SCORE_THRESHOLDS.detected;
    if (isWeak && this.rejected.some((other) => isSameFace(other, candidate) && candidate.score < other.score + 0.1)) {
      return undefined;
    }
    const isHardToSee = candidate.width < SMALL_FACE_PIXELS || isCroppedByEdge(candidate, frame);
    const getMinScore = (face: RotatedFace) =>
      MIN_SCORES[Math.abs(face.angle) > SIDEWAYS_ANGLE ? 'sideways' : isHardToSee ? 'smallOrClipped' : 'normal'];

    // The score of a small or rotated face varies strongly with the crop scale.
    let best = { ...candidate, score: 0 };
    for (const faceSize of isHardToSee ? [28, 20, 38] : [28, 40]) {
      const face = (await this.detector.detectAround(frame, best, 96, faceSize)).find((detection) =>
        isSameFace(detection, candidate),
      );
      if (face && face.score >= getMinScore(face)) return face;
      if (face && face.score > best.score) best = face;
      if (Math.max(best.score, candidate.score) < FACE_SCORE_THRESHOLDS.weak) break;
    }
    this.rejected.push({ ...candidate, time: frame.time });
    return undefined;
  }
}
