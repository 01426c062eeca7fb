import { hypot } from '../../../src-shared/numbers';
import { HAND_LANDMARK_COUNT } from '../../../src-shared/track';
import type { FloatTensor } from '../../nn/tensor';
import {
  getLandmarkDistance,
  MIDDLE_FINGER_MCP,
  POSE_HAND_INDICES,
  WRIST_LANDMARK,
  getLandmarkX,
  getLandmarkY,
  type HandLandmarks,
  type TwoHandPose,
} from './hands';

const [INDEX_BASE, RING_BASE, LITTLE_BASE] = [5, 13, 17];
const [THUMB_TIP, INDEX_TIP, MIDDLE_TIP, RING_TIP, LITTLE_TIP] = [4, 8, 12, 16, 20];
const TIPS = [THUMB_TIP, INDEX_TIP, MIDDLE_TIP, RING_TIP, LITTLE_TIP];
const ANCHORS = [WRIST_LANDMARK, THUMB_TIP, INDEX_TIP, MIDDLE_TIP];
/** Contact between these landmark pairs distinguishes many handshapes. */
const CONTACT_PAIRS = [
  ...TIPS.slice(1).map((tip) => [THUMB_TIP, tip]),
  [INDEX_TIP, MIDDLE_TIP],
  [MIDDLE_TIP, RING_TIP],
  [RING_TIP, LITTLE_TIP],
  [THUMB_TIP, INDEX_BASE],
  [THUMB_TIP, RING_BASE],
  [INDEX_TIP, LITTLE_TIP],
];

export const HAND_FEATURE_DIM =
  7 + 4 * (HAND_LANDMARK_COUNT - 1) + 3 * TIPS.length + CONTACT_PAIRS.length + 2 * ANCHORS.length;
export const PAIR_FEATURE_DIM = 5 * ANCHORS.length;

// In shoulder widths. The other literals in this file scale each feature to a standard deviation of about 1.
const TYPICAL_PALM_SIZE = 0.22;
const CHEST_HEIGHT = 0.7;
/** A hand below this y is at rest, and is out of frame in most videos. */
const MAX_SIGNING_Y = 1.9;

const softClip = (value: number) => value / Math.sqrt(1 + (value * value) / 9);
const getIfRaised = (hand?: HandLandmarks) => (hand && getLandmarkY(hand) < MAX_SIGNING_Y ? hand : undefined);

const getDx = (hand: HandLandmarks, point: number, from: number) =>
  getLandmarkX(hand, point) - getLandmarkX(hand, from);
const getDy = (hand: HandLandmarks, point: number, from: number) =>
  getLandmarkY(hand, point) - getLandmarkY(hand, from);

/** The non-dominant hand is mirrored (`flip` = -1), so that both hands share one network. */
function extractHandFeatures(
  out: Float32Array,
  offset: number,
  flip: number,
  hand: HandLandmarks,
  before = hand,
  after = hand,
): void {
  const palm = Math.max(
    getLandmarkDistance(hand, WRIST_LANDMARK, hand, MIDDLE_FINGER_MCP),
    1.4 * getLandmarkDistance(hand, INDEX_BASE, hand, LITTLE_BASE),
  );
  const scale = 2 / (palm + TYPICAL_PALM_SIZE);
  const flippedScale = flip * scale;
  // Signed area: the sign distinguishes the palm from the back of the hand.
  const palmArea =
    getDx(hand, INDEX_BASE, WRIST_LANDMARK) * getDy(hand, LITTLE_BASE, WRIST_LANDMARK) -
    getDy(hand, INDEX_BASE, WRIST_LANDMARK) * getDx(hand, LITTLE_BASE, WRIST_LANDMARK);

  out[offset++] = 1;
  out[offset++] = 3 * palmArea * flippedScale * scale;
  for (let point = 1; point < HAND_LANDMARK_COUNT; point++) {
    const parent = point % 4 === 1 ? WRIST_LANDMARK : point - 1;
    const x = getDx(hand, point, parent) * flippedScale;
    const y = getDy(hand, point, parent) * scale;
    const toDirection = 1.5 / (hypot(x, y) + 0.1);
    out[offset++] = x * toDirection;
    out[offset++] = y * toDirection;
    out[offset++] = point === MIDDLE_FINGER_MCP ? x : 1.5 * getDx(hand, point, MIDDLE_FINGER_MCP) * flippedScale;
    out[offset++] = point === MIDDLE_FINGER_MCP ? y : 1.5 * getDy(hand, point, MIDDLE_FINGER_MCP) * scale;
  }
  for (const tip of TIPS) out[offset++] = 3 * (getLandmarkDistance(hand, tip, hand, WRIST_LANDMARK) * scale - 1.2);
  for (const [a, b] of CONTACT_PAIRS) out[offset++] = 4 * (getLandmarkDistance(hand, a, hand, b) * scale - 0.5);
  for (const point of ANCHORS) {
    out[offset++] = 4 * (flip * getLandmarkX(hand, point) + 0.25);
    out[offset++] = 3 * (getLandmarkY(hand, point) - CHEST_HEIGHT);
  }
  out[offset++] = 4 * Math.exp(-3 * hypot(getLandmarkX(hand, INDEX_TIP), getLandmarkY(hand, INDEX_TIP)));
  out[offset++] = softClip(20 * flip * (getLandmarkX(hand) - getLandmarkX(before)));
  out[offset++] = softClip(20 * (getLandmarkY(hand) - getLandmarkY(before)));
  out[offset++] = softClip(20 * flip * (getLandmarkX(after) - getLandmarkX(hand)));
  out[offset++] = softClip(20 * (getLandmarkY(after) - getLandmarkY(hand)));
  for (const tip of TIPS) {
    out[offset++] = softClip(
      2 * (getDx(after, tip, WRIST_LANDMARK) - getDx(before, tip, WRIST_LANDMARK)) * flippedScale,
    );
    out[offset++] = softClip(2 * (getDy(after, tip, WRIST_LANDMARK) - getDy(before, tip, WRIST_LANDMARK)) * scale);
  }
}

function extractPairFeatures(
  out: Float32Array,
  offset: number,
  dominant: HandLandmarks,
  nonDominant: HandLandmarks,
): void {
  for (const point of ANCHORS) {
    out[offset++] = softClip(5 * (getLandmarkX(dominant, point) - getLandmarkX(nonDominant, point)));
    out[offset++] = softClip(5 * (getLandmarkY(dominant, point) - getLandmarkY(nonDominant, point)));
    out[offset++] = 3 * Math.exp(-5 * getLandmarkDistance(dominant, point, nonDominant, point));
    out[offset++] = 3 * Math.exp(-5 * getLandmarkDistance(dominant, point, nonDominant, MIDDLE_FINGER_MCP));
    out[offset++] = 3 * Math.exp(-5 * getLandmarkDistance(dominant, MIDDLE_FINGER_MCP, nonDominant, point));
  }
}

/**
 * Returns the network inputs `hands` [steps, 2, HAND_FEATURE_DIM] and `pair` [steps, PAIR_FEATURE_DIM], zero for
 * undetected hands.
 */
export function extractPoseFeatures(poses: TwoHandPose[]): Record<'hands' | 'pair', FloatTensor> {
  const hands = new Float32Array(poses.length * 2 * HAND_FEATURE_DIM);
  const pair = new Float32Array(poses.length * PAIR_FEATURE_DIM);
  poses.forEach((pose, step) => {
    const raisedHands = POSE_HAND_INDICES.map((side) => getIfRaised(pose[side]));
    raisedHands.forEach((hand, side) => {
      const offset = (2 * step + side) * HAND_FEATURE_DIM;
      if (hand)
        extractHandFeatures(hands, offset, side ? -1 : 1, hand, poses[step - 1]?.[side], poses[step + 1]?.[side]);
    });
    if (raisedHands[0] && raisedHands[1])
      extractPairFeatures(pair, step * PAIR_FEATURE_DIM, raisedHands[0], raisedHands[1]);
  });
  return {
    hands: { data: hands, shape: [poses.length, 2, HAND_FEATURE_DIM] },
    pair: { data: pair, shape: [poses.length, PAIR_FEATURE_DIM] },
  };
}
