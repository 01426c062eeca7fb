import { getDistance } from '../detectors/region';
import type { FrameSize } from '../../video/filters';
import { isSameFace, type FaceDetector, type RotatedFace, type DetectionTile } from '../detectors/face-detector';
import { FaceTracker, FACE_SCORE_THRESHOLDS, type FaceObservation, type BufferedFrame } from './face-tracker';
import { HandOcclusionTracker, type HandNetworks } from './hand-occlusion';
import { DetectionVerifier } from './detection-verifier';
import { DetectionScheduler } from './detection-scheduler';

export interface FaceNetworks extends HandNetworks {
  detector: FaceDetector;
}

interface TrackState {
  tracker: FaceTracker;
  hands: HandOcclusionTracker;
  /** Observations before the first detection, in time order. Set by `trackBackward`. */
  backwardObservations?: FaceObservation[];
}

/** Number of frames buffered for tracking a new face backward to its entry. */
const FRAME_BUFFER_SIZE = 40;
/**
 * Backward tracking waits until the track is confirmed or has this many frames, because it depends on the best score.
 */
const CONFIRMATION_FRAMES = 8;
/** Hands cannot be resolved next to a face narrower than `minFaceWidth` pixels. */
const HAND_LIMITS = { minFaceWidth: 28, maxPeople: 3 };
/** Detections at or above this score skip the check for a hand mistaken for a face. */
const NO_HAND_SCORE = 0.85;

/** Detects and tracks every face in a sequence of YUV 4:2:0 frames. */
export class MultiFaceTracker {
  private frameCount = 0;
  private readonly finishedTracks: FaceObservation[][] = [];
  private tracks: TrackState[] = [];
  private readonly frameBuffer: BufferedFrame[] = [];
  private readonly scheduler: DetectionScheduler;
  private readonly verifier: DetectionVerifier;

  constructor(
    private readonly networks: FaceNetworks,
    private readonly size: FrameSize,
  ) {
    this.scheduler = new DetectionScheduler(size);
    this.verifier = new DetectionVerifier(networks.detector);
  }

  async update(pixels: Uint8Array, time: number): Promise<void> {
    const data =
      (this.frameBuffer.length === FRAME_BUFFER_SIZE && this.frameBuffer.shift()?.data) ||
      new Uint8Array(pixels.length);
    data.set(pixels);
    const tiles = this.scheduler.scheduleTiles({ ...this.size, data }, time, this.getObservedFaces());
    const frame: BufferedFrame = {
      ...this.size,
      data,
      time,
      frameIndex: this.frameCount++,
      isCut: this.scheduler.differencer.isCut,
      faces: [],
    };
    this.frameBuffer.push(frame);

    await this.updateTracks(frame);
    await this.detectInTiles(frame, tiles);
    for (const track of this.tracks) {
      const { isConfirmed, observations, latest } = track.tracker;
      frame.faces.push(latest);
      if (isConfirmed || observations.length >= CONFIRMATION_FRAMES)
        track.backwardObservations ??= await this.trackBackward(track.tracker);
    }
  }

  /** Closes all tracks and returns each track's observations in time order. */
  async finish(): Promise<FaceObservation[][]> {
    for (const last of this.frameBuffer.slice(-1)) await this.detectInTiles(last, this.scheduler.flush());
    for (const track of this.tracks) await this.closeTrack(track, track.tracker.observations);
    return this.finishedTracks;
  }

  private async detectInTiles(frame: BufferedFrame, tiles: DetectionTile[]): Promise<void> {
    for (const [index, faces] of (await this.networks.detector.detect(frame, tiles)).entries()) {
      for (const face of faces) await this.addCandidate(frame, face, tiles[index]);
    }
  }

  /** Excludes extrapolated positions: they may be dropped later, so they must not suppress a new detection. */
  private getObservedFaces(): FaceObservation[] {
    return this.tracks.map(({ tracker }) => tracker.latest).filter(({ isExtrapolated }) => !isExtrapolated);
  }

  private getHandTrackingCandidates(): TrackState[] {
    return this.tracks
      .filter(({ tracker }) => tracker.isConfirmed && tracker.latest.width >= HAND_LIMITS.minFaceWidth)
      .sort((a, b) => b.tracker.latest.width - a.tracker.latest.width)
      .slice(0, HAND_LIMITS.maxPeople);
  }

  private async updateTracks(frame: BufferedFrame): Promise<void> {
    const activeTracks: TrackState[] = [];
    for (const track of this.tracks) {
      const { tracker } = track;
      const isActive = await tracker.update(frame);
      const duplicate = activeTracks.find((other) => isCoincident(other.tracker.latest, tracker.latest));
      // When two tracks merge, the identity of the surviving one is unknown.
      if (duplicate && tracker.isConfirmed) duplicate.tracker.latest.startsNewTrack = true;
      if (isActive && !duplicate) activeTracks.push(track);
      else await this.closeTrack(track, tracker.finish());
    }
    this.tracks = activeTracks;
  }

  private async closeTrack(
    { tracker, backwardObservations }: TrackState,
    observations: FaceObservation[],
  ): Promise<void> {
    this.finishedTracks.push([...(backwardObservations ?? (await this.trackBackward(tracker))), ...observations]);
  }

  private async addCandidate(frame: BufferedFrame, candidate: RotatedFace, tile: DetectionTile): Promise<void> {
    const isTracked = (face: RotatedFace) => this.getObservedFaces().some((tracked) => containsFace(tracked, face));
    const face = isTracked(candidate) ? undefined : await this.verifier.verifyCandidate(frame, candidate, tile);
    if (!face || isTracked(face)) return;
    for (const { tracker, hands } of face.score < NO_HAND_SCORE ? this.getHandTrackingCandidates() : []) {
      if (await hands.isHand(frame, tracker.latest, face)) return;
    }
    const tracker = new FaceTracker(this.networks.detector, frame, face);
    this.tracks.push({ tracker, hands: new HandOcclusionTracker(this.networks) });
  }

  private async trackBackward({ observations: [first], bestScore }: FaceTracker): Promise<FaceObservation[]> {
    const startIndex = first.frameIndex - this.frameBuffer[0].frameIndex;
    const tracker = new FaceTracker(this.networks.detector, this.frameBuffer[startIndex], first);
    tracker.bestScore = bestScore;
    let isActive = true;
    for (let i = startIndex - 1; i >= 0 && isActive; i--) {
      isActive = await tracker.update({ ...this.frameBuffer[i], isCut: this.frameBuffer[i + 1].isCut });
      if (this.frameBuffer[i].faces.some((other) => isCoincident(other, tracker.latest))) break;
    }
    const observations = tracker.finish();
    // In reverse order, an identity change is flagged one frame early, so shift the flags.
    const shifted = observations.map((observation, i) => ({
      ...observation,
      startsNewTrack: observations[i + 1]?.startsNewTrack,
    }));
    first.startsNewTrack = shifted[0].startsNewTrack;
    return shifted.slice(1).reverse();
  }
}

const isCoincident = (a: FaceObservation, b: FaceObservation) =>
  !a.isExtrapolated && getDistance(a, b) < 0.25 * a.width && Math.abs(Math.log(a.width / b.width)) < 0.25;

/** Whether `face` duplicates the `tracked` face or lies entirely inside it. */
const containsFace = (tracked: FaceObservation, face: RotatedFace) =>
  getDistance(tracked, face) + face.width / 2 <
  (isSameFace(tracked, face) && tracked.score >= FACE_SCORE_THRESHOLDS.detected ? 0.95 : 0.6) * tracked.width;
