import { BODY_LANDMARKS } from '../../../src-shared/track';
import { estimateBodyPoses, estimateBodyFromFace, isFaceOfBody, type DetectedBody } from '../detectors/body';
import type { FaceDetection } from '../detectors/face-anchors';
import { estimateHandsFromCoarseRegions, getCoarseHandRegion, HAND_SIDE_INDICES, getWrist } from '../detectors/hands';
import type { LandmarkNetworks } from '../detectors/networks';
import { interpolatePoints, getDistance, type Point2D } from '../detectors/region';
import { FACE_SCORE_THRESHOLDS, type BufferedFrame } from './face-tracker';

export type HandNetworks = Omit<LandmarkNetworks, 'face'>;

const MIN_HAND_PRESENCE = 0.5;
/** In face widths. */
const ARM_RADIUS = 0.35;

/** Rejects face detections that lie on one person's hands or arms, which a blur would make unreadable. */
export class HandOcclusionTracker {
  private body?: DetectedBody;
  private bodyFrameIndex = -1;

  constructor(private readonly networks: HandNetworks) {}

  /** Whether the detection `other` is a hand or arm of the person with `face`. */
  async isHand(frame: BufferedFrame, face: FaceDetection, other: FaceDetection): Promise<boolean> {
    if (getDistance(face, other) > 6 * face.width || other.width > 1.6 * face.width) return false;
    const body = await this.updateBody(frame, face);
    if (!body) return false;
    const isWeak = other.score < FACE_SCORE_THRESHOLDS.confirmed && other.width < face.width;
    if (isWeak && sampleArmPoints(body).some((point) => getDistance(point, other) < ARM_RADIUS * face.width))
      return true;
    for (const coarseRegion of HAND_SIDE_INDICES.map((side) => getCoarseHandRegion(body, side))) {
      if (getDistance(coarseRegion, other) > face.width) continue;
      const [hand] = await estimateHandsFromCoarseRegions(this.networks, frame, [coarseRegion]);
      const overlapsDetection = hand.points.some(
        (point) => getDistance(point, other) < 0.4 * Math.max(other.width, face.width / 2),
      );
      if (hand.presence >= MIN_HAND_PRESENCE && overlapsDetection) return true;
    }
    return false;
  }

  private async updateBody(frame: BufferedFrame, face: FaceDetection): Promise<DetectedBody | undefined> {
    if (this.bodyFrameIndex === frame.frameIndex) return this.body;
    this.bodyFrameIndex = frame.frameIndex;
    const [tracked] = await estimateBodyPoses(this.networks.body, frame, this.body ? [this.body.region] : []);
    this.body =
      tracked && isFaceOfBody(tracked, face) ? tracked : await estimateBodyFromFace(this.networks.body, frame, face);
    return this.body;
  }
}

function sampleArmPoints(body: DetectedBody): Point2D[] {
  return HAND_SIDE_INDICES.filter((side) => body.wristVisibility[side] > 0.5).flatMap((side) => {
    const joints = [
      body.points[BODY_LANDMARKS.leftShoulder + side],
      body.points[BODY_LANDMARKS.leftElbow + side],
      getWrist(body, side),
      getCoarseHandRegion(body, side),
    ];
    return joints
      .slice(1)
      .flatMap((joint, i) => [0.2, 0.4, 0.6, 0.8, 1].map((t) => interpolatePoints(joints[i], joint, t)));
  });
}
