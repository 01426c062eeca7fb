import { clamp } from '../../../src-shared/numbers';
import { BODY_LANDMARKS } from '../../../src-shared/track';
import { estimateBodyPoses, getNeck, isFaceOfBody, type DetectedBody } from '../detectors/body';
import { ChangeDetector } from '../detectors/change-detector';
import { detectFaces } from '../detectors/faces';
import {
  isSameHand,
  estimateHandPoses,
  estimateHandsFromCoarseRegions,
  getHandRegion,
  getCoarseHandRegion,
  HAND_SIDE_INDICES,
  getWrist,
  type DetectedHand,
  type HandSide,
} from '../detectors/hands';
import type { LandmarkNetworks } from '../detectors/networks';
import { getDistance, subtractPoints, type Point2D } from '../detectors/region';
import type { YuvImage } from '../detectors/yuv-crop';
import { HandTracker, type TrackedHand } from './hand-tracker';

export type TrackingMode = 'withHands' | 'bodyOnly';

/** The wrists relative to the neck, in shoulder widths. Undefined for a wrist that is not visible. */
interface WristSample {
  time: number;
  wrists: (Point2D | undefined)[];
}

/** Shoulders and elbows move slowly. The body's wrists find a missing hand, and tell two close hands apart. */
const BODY_INTERVALS_MS = { handsApart: 600, handsClose: 290, handMissing: 200, bodyOnly: 290 };
/** In shoulder widths. */
const CLOSE_HANDS_DISTANCE = 0.4;
/** After `failureCount` searches in a row have found no hand, searches are `intervalMs` apart. */
const SEARCH_BACKOFF = { failureCount: 2, intervalMs: 200 };
const ACTIVITY_INTERVAL_MS = 290;
/** In shoulder widths per second: the wrist speed that counts as full activity, and the tracker's jitter. */
const SIGNING_SPEED = 1;
const JITTER_SPEED = 0.15;
/** In shoulder widths: a tracked hand further than this from the body's wrist is detected again. */
const WRIST_TOLERANCE = 0.3;
const MIN_HAND_REGION_SIZE = 0.6;
const MIN_WRIST_VISIBILITY = { search: 0.3, activity: 0.5 };
/** Below MediaPipe's 0.5, because a motion-blurred hand scores low although its landmarks are usable. */
const PRESENCE_THRESHOLDS = { high: 0.8, tracked: 0.25, min: 0.05 };
const VERIFICATION_MS = { interval: 800, timeout: 1400 };

/** After a cut, or next to a larger person, the body model can drift to another person. */
const isSameBody = (before: DetectedBody, after: DetectedBody): boolean =>
  getDistance(getNeck(before), getNeck(after)) < 0.6 * before.shoulderWidth &&
  Math.abs(Math.log(after.region.sideLength / before.region.sideLength)) < 0.35;

function computeActivity(before: WristSample, after: WristSample): number {
  const distances = after.wrists.map((to, side) => {
    const from = before.wrists[side];
    return from && to ? getDistance(from, to) : 0;
  });
  const speed = (1000 * Math.max(...distances)) / (after.time - before.time);
  return clamp((speed - JITTER_SPEED) / SIGNING_SPEED, 0, 1);
}

/** Tracks one person's body and hand landmarks. */
export class PersonTracker {
  /** Time at which `body` was last updated or confirmed. */
  bodyTime: number;
  /** Hand motion, from 0 to 1. */
  activity = 0;
  /** How far the higher wrist is below the neck, in shoulder widths. */
  wristDepth = Infinity;
  private verifiedTime: number;
  private wristSample: WristSample;
  private bodyChangeDetector?: ChangeDetector;
  private readonly handTrackers = HAND_SIDE_INDICES.map(() => new HandTracker());
  /** Consecutive searches that found no hand, and the time of the last. */
  private readonly failedSearches = HAND_SIDE_INDICES.map(() => ({ count: 0, time: 0 }));

  constructor(
    private readonly networks: LandmarkNetworks,
    public body: DetectedBody,
    time: number,
  ) {
    this.bodyTime = this.verifiedTime = time;
    this.wristSample = this.sampleWrists(time);
  }

  get hands(): (TrackedHand | undefined)[] {
    return this.handTrackers.map(({ hand }) => hand);
  }

  /** Processes the next frame. Returns false when the person is lost. */
  async update(image: YuvImage, time: number, mode: TrackingMode): Promise<boolean> {
    if (time - this.bodyTime >= this.getBodyIntervalMs(mode) && !(await this.updateBody(image, time))) return false;
    if (mode === 'bodyOnly') for (const tracker of this.handTrackers) tracker.setMissing(image);
    else if (!(await this.updateHands(image, time))) return false;
    this.updateActivity(time);
    return this.verifyPresence(image, time);
  }

  private getBodyIntervalMs(mode: TrackingMode): number {
    if (mode === 'bodyOnly') return BODY_INTERVALS_MS.bodyOnly;
    const [left, right] = this.hands;
    if (!left || !right) return BODY_INTERVALS_MS.handMissing;
    const areClose =
      getDistance(getHandRegion(left), getHandRegion(right)) < CLOSE_HANDS_DISTANCE * this.body.shoulderWidth;
    return areClose ? BODY_INTERVALS_MS.handsClose : BODY_INTERVALS_MS.handsApart;
  }

  private sampleWrists(time: number): WristSample {
    const { body, hands } = this;
    const wrists = HAND_SIDE_INDICES.map((side) => {
      if (!hands[side] && body.wristVisibility[side] <= MIN_WRIST_VISIBILITY.activity) return undefined;
      const { x, y } = subtractPoints(hands[side]?.points[0] ?? getWrist(body, side), getNeck(body));
      return { x: x / body.shoulderWidth, y: y / body.shoulderWidth };
    });
    return { time, wrists };
  }

  private updateActivity(time: number): void {
    const areWristsCurrent = this.bodyTime === time || this.hands.every(Boolean);
    if (!areWristsCurrent || time - this.wristSample.time < ACTIVITY_INTERVAL_MS) return;
    const sample = this.sampleWrists(time);
    this.activity = computeActivity(this.wristSample, sample);
    this.wristDepth = Math.min(...sample.wrists.map((wrist) => wrist?.y ?? Infinity));
    this.wristSample = sample;
  }

  /** The body model keeps reporting a pose on an empty background, so a face or hand must confirm it. */
  private async verifyPresence(image: YuvImage, time: number): Promise<boolean> {
    if (this.hands.some((hand) => hand && hand.presence > PRESENCE_THRESHOLDS.high)) this.verifiedTime = time;
    if (time - this.verifiedTime < VERIFICATION_MS.interval || this.bodyTime !== time) return true;
    const head = { ...this.body.points[BODY_LANDMARKS.nose], sideLength: 2.5 * this.body.shoulderWidth, angle: 0 };
    if ((await detectFaces(this.networks.face, image, [head])).some((face) => isFaceOfBody(this.body, face)))
      this.verifiedTime = time;
    return time - this.verifiedTime < VERIFICATION_MS.timeout;
  }

  private async updateBody(image: YuvImage, time: number): Promise<boolean> {
    if (this.bodyTime === time) return true;
    if (!this.bodyChangeDetector?.isUnchanged(image)) {
      const [body] = await estimateBodyPoses(this.networks.body, image, [this.body.region]);
      if (!body || !isSameBody(this.body, body)) return false;
      this.body = body;
      const neck = getNeck(body);
      this.bodyChangeDetector = new ChangeDetector(
        image,
        { x: neck.x, y: neck.y + 0.4 * body.shoulderWidth },
        2.4 * body.shoulderWidth,
      );
    }
    this.bodyTime = time;
    return true;
  }

  /** Propagates each hand. Where that fails, runs the network at the hand's position, and then at the body's wrist. */
  private async updateHands(image: YuvImage, time: number): Promise<boolean> {
    const staleSides = HAND_SIDE_INDICES.filter((side) => !this.handTrackers[side].propagate(image, time));
    const displacedSides = HAND_SIDE_INDICES.filter((side) => this.isDisplaced(time, side));
    const dueSides = [...new Set([...staleSides, ...displacedSides])];
    const hands = await this.estimateTrackedHands(
      image,
      staleSides.filter((side) => !displacedSides.includes(side)),
    );

    const lostSides = dueSides.filter(
      (side) => (hands[side]?.presence ?? 0) < PRESENCE_THRESHOLDS.tracked && this.canSearch(time, side),
    );
    if (lostSides.some((side) => this.hands[side] || this.isWristVisible(side))) {
      if (!(await this.updateBody(image, time))) return false;
      await this.searchForHands(
        image,
        time,
        lostSides.filter((side) => this.isWristVisible(side)),
        hands,
      );
    }

    for (const side of dueSides) {
      const hand = hands[side];
      if (hand && hand.presence >= PRESENCE_THRESHOLDS.tracked) this.failedSearches[side].count = 0;
      const isSearched = lostSides.includes(side) && this.isWristVisible(side);
      if (hand && hand.presence >= PRESENCE_THRESHOLDS.min) this.handTrackers[side].setDetection(image, time, hand);
      else this.handTrackers[side].setMissing(image, isSearched ? getCoarseHandRegion(this.body, side) : undefined);
    }
    const [left, right] = this.hands;
    if (left && right && isSameHand(left, right)) {
      const side = this.getWristDistance(left, 0) > this.getWristDistance(right, 1) ? 0 : 1;
      this.handTrackers[side].setMissing(image, getHandRegion(left));
    }
    return true;
  }

  /** Returns the estimate at the propagated position of each of `sides` that has one, indexed by side. */
  private async estimateTrackedHands(image: YuvImage, sides: HandSide[]): Promise<(DetectedHand | undefined)[]> {
    const estimates = this.hands.map(async (hand, side) => {
      if (!hand || !sides.includes(side as HandSide)) return undefined;
      const region = getHandRegion(hand);
      const sideLength = Math.max(region.sideLength, MIN_HAND_REGION_SIZE * this.body.shoulderWidth);
      return (await estimateHandPoses(this.networks.hand, image, [{ ...region, sideLength }]))[0];
    });
    return Promise.all(estimates);
  }

  /** Detects the hands of `sides` at the body's wrists, and replaces the worse estimates in `hands`. */
  private async searchForHands(
    image: YuvImage,
    time: number,
    sides: HandSide[],
    hands: (DetectedHand | undefined)[],
  ): Promise<void> {
    const regions = sides.map((side) => getCoarseHandRegion(this.body, side));
    (await estimateHandsFromCoarseRegions(this.networks, image, regions)).forEach((found, index) => {
      const side = sides[index];
      const hand = hands[side];
      if (!hand || found.presence > hand.presence || this.getWristDistance(hand, side) > WRIST_TOLERANCE)
        hands[side] = found;
      this.failedSearches[side] = { count: this.failedSearches[side].count + 1, time };
    });
  }

  private canSearch(time: number, side: HandSide): boolean {
    const failed = this.failedSearches[side];
    return failed.count < SEARCH_BACKOFF.failureCount || time - failed.time >= SEARCH_BACKOFF.intervalMs;
  }

  /** Whether the body's wrist has left the hand, or the region of the last search for it. */
  private isDisplaced(time: number, side: HandSide): boolean {
    const { hand, searchedRegion } = this.handTrackers[side];
    if (this.bodyTime !== time || !this.canSearch(time, side)) return false;
    if (hand) return this.getWristDistance(hand, side) > WRIST_TOLERANCE;
    const distance = searchedRegion ? getDistance(searchedRegion, getCoarseHandRegion(this.body, side)) : 0;
    return distance > WRIST_TOLERANCE * this.body.shoulderWidth;
  }

  private isWristVisible(side: HandSide): boolean {
    return this.body.wristVisibility[side] > MIN_WRIST_VISIBILITY.search;
  }

  private getWristDistance(hand: DetectedHand, side: HandSide): number {
    return getDistance(hand.points[0], getWrist(this.body, side)) / this.body.shoulderWidth;
  }
}
