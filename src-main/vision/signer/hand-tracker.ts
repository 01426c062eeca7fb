import { ChangeDetector } from '../detectors/change-detector';
import { getHandRegion, type DetectedHand } from '../detectors/hands';
import {
  addPoints,
  getDistance,
  interpolatePoints,
  subtractPoints,
  type Point2D,
  type RotatedRegion,
} from '../detectors/region';
import { extractTemplate, matchTemplate } from '../detectors/template-matching';
import type { YuvImage } from '../detectors/yuv-crop';

export interface TrackedHand extends DetectedHand {
  /** Of a propagated hand: 1 minus its similarity to its keyframe. Undefined in a keyframe. */
  dissimilarity?: number;
  /** Of a keyframe that continues a track: the propagated hand that it replaced. */
  prediction?: TrackedHand;
}

interface Keyframe {
  hand: TrackedHand;
  time: number;
  /** The square of `template`. */
  center: Point2D;
  sideLength: number;
  template: Float32Array;
}

/** A keyframe is propagated for `maxAgeMs` while its template matches with `minSimilarity`: for three frames, or one. */
const PROPAGATION_LIMITS = [
  { minSimilarity: 0.9, maxAgeMs: 250 },
  { minSimilarity: 0.6, maxAgeMs: 130 },
];
/** A worse match is not used even to position the network's input. */
const MIN_SIMILARITY = 0.5;
/** In template sides per frame. A faster hand is blurred, and its match is unreliable. */
const MAX_DISPLACEMENT = 0.5;
/** The template's side as a fraction of the hand's bounding box, which leaves out most of the background. */
const TEMPLATE_SCALE = 0.9;
/** A propagated frame's share of a correction is at most this multiple of its share of the dissimilarity. */
const MAX_CORRECTION_GAIN = 1.5;
/** Fraction of a hand's last displacement that predicts the next one. */
const MOMENTUM = 0.4;
const ZERO: Point2D = { x: 0, y: 0 };

function createKeyframe(image: YuvImage, time: number, hand: TrackedHand): Keyframe {
  const [xs, ys] = [hand.points.map(({ x }) => x), hand.points.map(({ y }) => y)];
  const min = { x: Math.min(...xs), y: Math.min(...ys) };
  const max = { x: Math.max(...xs), y: Math.max(...ys) };
  const center = interpolatePoints(min, max);
  const sideLength = TEMPLATE_SCALE * Math.max(max.x - min.x, max.y - min.y);
  return { hand, time, center, sideLength, template: extractTemplate(image, center, sideLength) };
}

/**
 * Follows one hand between keyframes, in which the network estimates its landmarks. Template matching is far cheaper
 * than the network, and gives both the hand's displacement and a measure of how much its shape has changed.
 */
export class HandTracker {
  hand?: TrackedHand;
  /** While there is no hand: where the last search failed. */
  searchedRegion?: RotatedRegion;
  private keyframe?: Keyframe;
  private previousHand?: TrackedHand;
  /** In pixels per frame. */
  private velocity = ZERO;
  private changeDetector?: ChangeDetector;

  /** Moves the hand to its position in `image`. Returns false if this frame needs the network. */
  propagate(image: YuvImage, time: number): boolean {
    const { keyframe, hand } = this;
    this.previousHand = hand;
    if (this.changeDetector?.isUnchanged(image)) return true;
    if (!keyframe || !hand) return false;
    this.changeDetector = undefined;

    const previous = addPoints(keyframe.center, subtractPoints(hand.points[0], keyframe.hand.points[0]));
    const predicted = interpolatePoints(previous, addPoints(previous, this.velocity), MOMENTUM);
    const { similarity, ...match } = matchTemplate(image, keyframe.template, predicted, keyframe.sideLength);
    const position = similarity >= MIN_SIMILARITY ? match : predicted;
    const offset = subtractPoints(position, keyframe.center);
    const points = keyframe.hand.points.map((point) => addPoints(point, offset));
    this.hand = { points, presence: hand.presence, dissimilarity: 1 - similarity };
    this.velocity = subtractPoints(position, previous);
    return (
      getDistance(position, previous) <= MAX_DISPLACEMENT * keyframe.sideLength &&
      PROPAGATION_LIMITS.some(
        ({ minSimilarity, maxAgeMs }) => similarity >= minSimilarity && time - keyframe.time <= maxAgeMs,
      )
    );
  }

  /** Starts a keyframe. No later frame needs the network until the hand's region changes. */
  setDetection(image: YuvImage, time: number, detected: DetectedHand): void {
    const region = getHandRegion(detected);
    this.velocity = this.previousHand ? subtractPoints(region, getHandRegion(this.previousHand)) : ZERO;
    this.hand = { ...detected, prediction: this.hand };
    this.keyframe = createKeyframe(image, time, this.hand);
    this.searchedRegion = undefined;
    this.changeDetector = new ChangeDetector(image, region, region.sideLength);
  }

  /** Ends the track. No later frame needs the network until `searchedRegion` changes. */
  setMissing(image: YuvImage, searchedRegion?: RotatedRegion): void {
    this.hand = this.keyframe = undefined;
    this.searchedRegion = searchedRegion;
    this.changeDetector = searchedRegion && new ChangeDetector(image, searchedRegion, searchedRegion.sideLength);
  }
}

/**
 * Returns the landmarks of one hand in each frame. A keyframe's difference from its prediction is shared with the
 * propagated frames before it, in proportion to how much their appearance had changed. So a cut alters none of them.
 */
export function correctPropagatedHands(hands: (TrackedHand | undefined)[]): (Point2D[] | undefined)[] {
  const corrected = hands.map((hand) => hand?.points);
  hands.forEach((keyframe, end) => {
    const prediction = keyframe?.prediction;
    if (!keyframe || !prediction?.dissimilarity) return;
    let start = end;
    while (hands[start - 1]?.dissimilarity !== undefined) start--;
    for (let index = start; index < end; index++) {
      const { points = [], dissimilarity = 0 } = hands[index] ?? {};
      const weight = Math.min(
        (MAX_CORRECTION_GAIN * dissimilarity) / prediction.dissimilarity,
        (index - start + 1) / (end - start + 1),
      );
      corrected[index] = points.map((point, i) =>
        interpolatePoints(point, addPoints(point, subtractPoints(keyframe.points[i], prediction.points[i])), weight),
      );
    }
  });
  return corrected;
}
