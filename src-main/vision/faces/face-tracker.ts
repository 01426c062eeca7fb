import { ChangeDetector } from '../detectors/change-detector';
import type { YuvImage } from '../detectors/yuv-crop';
import { interpolatePoints, getDistance, type Point2D } from '../detectors/region';
import { computeDescriptor, type Descriptor } from './descriptor';
import type { FaceDetector, RotatedFace } from '../detectors/face-detector';
import { getInsetCenter, isCroppedByEdge } from '../detectors/frame-edges';
import { extractTemplate, matchTemplate, computeSimilarity } from '../detectors/template-matching';

export interface BufferedFrame extends YuvImage {
  /** Zero-based index among the decoded frames. */
  frameIndex: number;
  time: number;
  /** Whether the frame starts a new shot. */
  isCut: boolean;
  /** The faces tracked in this frame so far. */
  faces: FaceObservation[];
}

export interface FaceObservation extends RotatedFace {
  frameIndex: number;
  time: number;
  /** Neither the detector nor template matching found the face in this frame. */
  isExtrapolated: boolean;
  descriptor: Descriptor;
  /** The identity may have changed at this frame. */
  startsNewTrack?: boolean;
}

interface FaceTemplate {
  head: Float32Array;
  crown: Float32Array;
  /** For a face that an edge crops: the square beside that edge which holds the rest of the head. */
  edge?: { template: Float32Array; center: Point2D };
  observation: FaceObservation;
}

/**
 * Minimum detector scores: `weak` to continue a track, `detected` to count as a face, `confirmed` to keep blurring
 * through an occlusion, `unoccluded` to trust the box size.
 */
export const FACE_SCORE_THRESHOLDS = { weak: 0.3, detected: 0.5, confirmed: 0.72, unoccluded: 0.88 };
const MIN_WIDTH_RATIO = 0.985;
/** `timeout`: how long a lost track stays open. `tail`: how long it stays blurred if the face is not found again. */
const LOST_TRACK_MS = { confirmed: { timeout: 2000, tail: 480 }, tentative: { timeout: 240, tail: 80 } };
/** An occluded or averted head is tracked by template matching for at most this long. */
const MAX_TEMPLATE_TRACKING_MS = 15_000;
const SIMILARITY_THRESHOLDS = {
  unchanged: 0.9,
  head: 0.7,
  edge: 0.6,
  sameShot: 0.45,
  blend: 0.25,
  cameraShake: 0.6,
  nextFrame: 0.72,
  longTerm: 0.55,
};
const MAX_DETECTION_AGE_MS = 240;
const LONG_TERM_INTERVAL_MS = 1000;
/** In face widths. The crown is the top of the head, which hands seldom occlude. */
const TEMPLATE_SIZES = { head: 1.5, crown: 1.2, context: 3, edge: 1.6 };
const CROWN_OFFSET = 0.75;

/** Tracks one face forward or backward in time, by detection and template matching. */
export class FaceTracker {
  readonly observations: FaceObservation[] = [];
  bestScore = 0;
  private recentTemplate!: FaceTemplate;
  /** Updated only every LONG_TERM_INTERVAL_MS, so that a gradual change of identity is detected. */
  private longTermTemplate!: FaceTemplate;
  private context!: Float32Array;
  private changeDetector!: ChangeDetector;
  private lastDetectionTime: number;
  private lastObservationTime: number;
  private velocity: Point2D = { x: 0, y: 0 };

  constructor(
    private readonly detector: FaceDetector,
    frame: BufferedFrame,
    face: RotatedFace,
  ) {
    this.lastDetectionTime = this.lastObservationTime = frame.time;
    this.recordDetection(frame, face, false);
  }

  get latest(): FaceObservation {
    return this.observations[this.observations.length - 1];
  }

  get isConfirmed(): boolean {
    return this.bestScore >= FACE_SCORE_THRESHOLDS.confirmed;
  }

  /** Processes the next frame. Returns false when the track has ended. */
  async update(frame: BufferedFrame): Promise<boolean> {
    const { latest } = this;
    if (this.changeDetector.isUnchanged(frame) && computeSimilarity(this.context, this.extractContext(frame)) > 0.98) {
      if (!latest.isExtrapolated) this.lastObservationTime = frame.time;
      const descriptor = computeDescriptor(frame, latest);
      this.observations.push({
        ...latest,
        frameIndex: frame.frameIndex,
        time: frame.time,
        startsNewTrack: false,
        descriptor,
      });
      return this.isWithinTimeout(frame);
    }
    const predicted = { ...latest, x: latest.x + this.velocity.x, y: latest.y + this.velocity.y };
    const matched = this.matchRecentTemplate(frame, predicted);
    if (matched) {
      this.appendObservation(frame, matched);
      return true;
    }
    const contextSimilarity = Math.max(
      ...[latest, predicted].map((center) => computeSimilarity(this.context, this.extractContext(frame, center))),
    );
    const face =
      (await this.detect(frame, predicted)) ?? this.matchAtEdge(frame) ?? this.matchOccludedHead(frame, predicted);
    if (!face && contextSimilarity < SIMILARITY_THRESHOLDS.sameShot && this.isNewShot(frame)) {
      if (contextSimilarity > SIMILARITY_THRESHOLDS.blend) this.recordDetection(frame, { ...latest, score: 0 }, true);
      return false;
    }
    if (face) this.interpolateGap(face, frame.frameIndex);
    this.recordDetection(frame, face ?? { ...latest, score: 0 }, !face);
    return this.isWithinTimeout(frame);
  }

  /** Returns the observations, with trailing extrapolated ones cut to the `tail` duration. */
  finish(): FaceObservation[] {
    const { tail } = this.getTimeouts();
    const lastObservedIndex = this.observations.findLastIndex(({ isExtrapolated }) => !isExtrapolated);
    return this.observations.filter(
      ({ time }, i) => i <= lastObservedIndex + 1 || Math.abs(time - this.observations[lastObservedIndex].time) <= tail,
    );
  }

  private getTimeouts = () => LOST_TRACK_MS[this.isConfirmed ? 'confirmed' : 'tentative'];

  private isWithinTimeout = ({ time }: BufferedFrame) =>
    Math.abs(time - this.lastObservationTime) <= this.getTimeouts().timeout;

  private extractContext = (frame: BufferedFrame, center: Point2D = this.latest) =>
    extractTemplate(frame, center, TEMPLATE_SIZES.context * this.latest.width);

  /** Camera shake only translates the context, whereas a cut replaces it. */
  private isNewShot(frame: BufferedFrame): boolean {
    const { latest, context } = this;
    return (
      matchTemplate(frame, context, latest, TEMPLATE_SIZES.context * latest.width).similarity <
      SIMILARITY_THRESHOLDS.cameraShake
    );
  }

  /** Skips the detector when a recent template still matches near `predicted`. */
  private matchRecentTemplate(frame: BufferedFrame, predicted: RotatedFace): RotatedFace | undefined {
    const isRecent =
      this.latest.score >= FACE_SCORE_THRESHOLDS.confirmed &&
      Math.abs(frame.time - this.lastDetectionTime) <= MAX_DETECTION_AGE_MS;
    if (!isRecent || frame.isCut) return undefined;
    const { x, y, similarity } = matchTemplate(
      frame,
      this.recentTemplate.head,
      predicted,
      TEMPLATE_SIZES.head * this.recentTemplate.observation.width,
    );
    return similarity >= SIMILARITY_THRESHOLDS.unchanged ? { ...predicted, x, y } : undefined;
  }

  /** Tries a tight crop, then a wide one. A weak detection must be closer to `predicted` than a strong one. */
  private async detect(frame: BufferedFrame, predicted: RotatedFace): Promise<RotatedFace | undefined> {
    const allowsWeak =
      this.isConfirmed || Math.abs(frame.time - this.lastDetectionTime) < LOST_TRACK_MS.tentative.timeout;
    const isPlausible = (face: RotatedFace) =>
      face.score >= FACE_SCORE_THRESHOLDS.detected
        ? getDistance(face, predicted) < 0.9 * predicted.width && Math.abs(Math.log(face.width / predicted.width)) < 0.5
        : allowsWeak &&
          face.score >= FACE_SCORE_THRESHOLDS.weak &&
          getDistance(face, predicted) < 0.4 * predicted.width;
    const findNearest = (faces: RotatedFace[]): RotatedFace | undefined =>
      faces.filter(isPlausible).sort((a, b) => getDistance(a, predicted) - getDistance(b, predicted))[0];
    const tight = findNearest(await this.detector.detectAround(frame, predicted, 64, 26));
    if (tight && tight.score >= (this.isConfirmed ? FACE_SCORE_THRESHOLDS.detected : FACE_SCORE_THRESHOLDS.confirmed))
      return tight;
    const wide = findNearest(await this.detector.detectAround(frame, predicted, 96, 32));
    const face = wide && wide.score > (tight?.score ?? 0) ? wide : tight;
    return face && face.score < FACE_SCORE_THRESHOLDS.detected
      ? { ...face, width: predicted.width, angle: predicted.angle }
      : face;
  }

  /** The detector often misses a face without its eyes, so a cropped face is tracked by template whatever its score. */
  private matchAtEdge(frame: BufferedFrame): RotatedFace | undefined {
    const { edge, observation } = this.recentTemplate;
    if (!edge || Math.abs(frame.time - this.lastDetectionTime) > MAX_TEMPLATE_TRACKING_MS) return undefined;
    const [dx, dy] = [edge.center.x - observation.x, edge.center.y - observation.y];
    const near = { x: this.latest.x + dx, y: this.latest.y + dy };
    const match = matchTemplate(frame, edge.template, near, TEMPLATE_SIZES.edge * observation.width);
    return match.similarity >= SIMILARITY_THRESHOLDS.edge
      ? { ...observation, x: match.x - dx, y: match.y - dy, score: 0 }
      : undefined;
  }

  private matchOccludedHead(frame: BufferedFrame, predicted: RotatedFace): RotatedFace | undefined {
    if (!this.isConfirmed || Math.abs(frame.time - this.lastDetectionTime) > MAX_TEMPLATE_TRACKING_MS) return undefined;
    const { width } = predicted;
    const head = matchTemplate(frame, this.recentTemplate.head, predicted, TEMPLATE_SIZES.head * width);
    if (head.similarity >= SIMILARITY_THRESHOLDS.head) return { ...predicted, x: head.x, y: head.y, score: 0 };
    const crown = matchTemplate(
      frame,
      this.recentTemplate.crown,
      getCrownCenter(this.latest),
      TEMPLATE_SIZES.crown * width,
    );
    if (crown.similarity < 0.85) return undefined;
    return { ...predicted, x: crown.x, y: crown.y + CROWN_OFFSET * width, score: 0 };
  }

  /** Interpolates the extrapolated observations up to `face`, and enlarges them to cover both ends of the gap. */
  private interpolateGap(face: RotatedFace, frameIndex: number): void {
    const lastObservedIndex = this.observations.findLastIndex(({ isExtrapolated }) => !isExtrapolated);
    const from = this.observations[lastObservedIndex];
    for (const extrapolated of this.observations.slice(lastObservedIndex + 1)) {
      const t = (extrapolated.frameIndex - from.frameIndex) / (frameIndex - from.frameIndex);
      const width = Math.max(from.width, face.width) + 0.5 * getDistance(from, face);
      Object.assign(extrapolated, interpolatePoints(from, face, t), { width });
    }
  }

  private checkIdentity(frame: BufferedFrame, current: FaceTemplate): void {
    const { recentTemplate, longTermTemplate } = this;
    const { observation } = current;
    const isDifferent = ({ head, crown, observation: { width } }: FaceTemplate, minSimilarity: number) =>
      Math.max(computeSimilarity(head, current.head), computeSimilarity(crown, current.crown)) < minSimilarity &&
      matchTemplate(frame, head, observation, TEMPLATE_SIZES.head * width).similarity < minSimilarity &&
      matchTemplate(frame, crown, getCrownCenter(observation), TEMPLATE_SIZES.crown * width).similarity < minSimilarity;
    const isLongTermDue = Math.abs(observation.time - longTermTemplate.observation.time) >= LONG_TERM_INTERVAL_MS;
    if (frame.isCut || isDifferent(recentTemplate, SIMILARITY_THRESHOLDS.nextFrame)) observation.startsNewTrack = true;
    else if (isLongTermDue && isDifferent(longTermTemplate, SIMILARITY_THRESHOLDS.longTerm))
      observation.startsNewTrack = longTermTemplate.observation.startsNewTrack = true;
    if (isLongTermDue || observation.startsNewTrack) this.longTermTemplate = current;
  }

  private recordDetection(frame: BufferedFrame, face: RotatedFace, isExtrapolated: boolean): void {
    const previous = this.observations.at(-1);
    // The detector underestimates the width of a partly occluded face.
    const width =
      previous && face.score < FACE_SCORE_THRESHOLDS.unoccluded
        ? Math.max(face.width, MIN_WIDTH_RATIO * previous.width)
        : face.width;
    const observation = this.appendObservation(frame, { ...face, width }, isExtrapolated);
    if (face.score < FACE_SCORE_THRESHOLDS.detected) return;
    const head = extractTemplate(frame, observation, TEMPLATE_SIZES.head * width);
    const template: FaceTemplate = {
      head,
      crown: extractTemplate(frame, getCrownCenter(observation), TEMPLATE_SIZES.crown * width),
      observation,
    };
    if (isCroppedByEdge(observation, frame)) {
      const center = getInsetCenter(observation, TEMPLATE_SIZES.edge * width, frame);
      template.edge = { center, template: extractTemplate(frame, center, TEMPLATE_SIZES.edge * width) };
    }
    if (previous) this.checkIdentity(frame, template);
    else this.longTermTemplate = template;
    this.recentTemplate = template;
    this.bestScore = Math.max(this.bestScore, face.score);
    this.lastDetectionTime = frame.time;
  }

  private appendObservation(frame: BufferedFrame, face: RotatedFace, isExtrapolated = false): FaceObservation {
    const { x, y, width, angle, score } = face;
    const descriptor = computeDescriptor(frame, face);
    const previous = this.observations.at(-1);
    const observation = {
      x,
      y,
      width,
      angle,
      score,
      frameIndex: frame.frameIndex,
      time: frame.time,
      isExtrapolated,
      descriptor,
    };
    const hasVelocity = previous && !previous.isExtrapolated && !isExtrapolated;
    this.velocity = hasVelocity
      ? interpolatePoints(this.velocity, { x: x - previous.x, y: y - previous.y })
      : { x: 0, y: 0 };
    this.observations.push(observation);
    if (!isExtrapolated) this.lastObservationTime = frame.time;
    this.context = this.extractContext(frame);
    this.changeDetector = new ChangeDetector(frame, observation, TEMPLATE_SIZES.head * width);
    return observation;
  }
}

const getCrownCenter = ({ x, y, width }: RotatedFace): Point2D => ({ x, y: y - CROWN_OFFSET * width });
