import { clamp } from '../../../src-shared/numbers';
import { BODY_LANDMARKS, VALUES_PER_FRAME, LEFT_HAND_OFFSET, RIGHT_HAND_OFFSET } from '../../../src-shared/track';
import { hasSigner, type NormalizedPoseSequence } from '../../encoders/normalize-poses';

/** `standardized` appends three features of the higher hand, and is z-scored over each video. */
export const BOUNDARY_FEATURE_DIMS = { absolute: 44, standardized: 47 };

export type BoundaryFeatureSet = keyof typeof BOUNDARY_FEATURE_DIMS;

const ARMS = [
  { hand: LEFT_HAND_OFFSET, wrist: BODY_LANDMARKS.leftWrist, elbow: BODY_LANDMARKS.leftElbow },
  { hand: RIGHT_HAND_OFFSET, wrist: BODY_LANDMARKS.rightWrist, elbow: BODY_LANDMARKS.rightElbow },
];
const FINGERTIPS = [4, 8, 12, 16, 20];
const MIDDLE_KNUCKLE = 9;
const INDEX_KNUCKLE = 5;
/** In shoulder widths. Below this, hands are at rest or out of frame. */
const MAX_WRIST_Y = 1.1;
/** In shoulder widths per step. Clamps the jump at a video cut to the speed of a fast sign. */
const MAX_DISPLACEMENT = 0.2;

/**
 * Returns [steps, featureDim], before any standardization: arm and head motion, and enough handshape to distinguish a relaxed hand from a
 * sign.
 */
export function extractBoundaryFeatures(
  poses: NormalizedPoseSequence,
  featureSet: BoundaryFeatureSet,
  features = new Float32Array(poses.steps * BOUNDARY_FEATURE_DIMS[featureSet]),
): Float32Array {
  const { points } = poses;
  for (let step = 0; step < poses.steps; step++) {
    if (!hasSigner(poses, step)) continue;
    const frameOffset = step * VALUES_PER_FRAME;
    const x = (point: number, stepsBack = 0) => points[frameOffset - stepsBack * VALUES_PER_FRAME + 2 * point];
    const y = (point: number, stepsBack = 0) => points[frameOffset - stepsBack * VALUES_PER_FRAME + 2 * point + 1];
    const getDistance = (a: number, b: number, stepsBack = 0) =>
      Math.sqrt((x(a, stepsBack) - x(b, stepsBack)) ** 2 + (y(a, stepsBack) - y(b, stepsBack)) ** 2);
    const scaleMotion = (displacement: number) => clamp(displacement / MAX_DISPLACEMENT, -1, 1);
    let offset = step * BOUNDARY_FEATURE_DIMS[featureSet];
    const append = (value: number) => (features[offset++] = value || 0);

    for (const { hand, wrist, elbow } of ARMS) {
      const [dx, dy] = [x(wrist) - x(wrist, 1), y(wrist) - y(wrist, 1)];
      append(2 * x(wrist));
      append(2 * Math.min(y(wrist), MAX_WRIST_Y) - 1);
      append(2 * (y(wrist) - y(elbow)));
      append(2 * scaleMotion(dx));
      append(2 * scaleMotion(dy));
      append(2 * Math.sqrt(scaleMotion(Math.sqrt(dx ** 2 + dy ** 2))) - 1);
      append(Number.isNaN(x(hand)) ? 1 : 0);
      append(6 * (x(hand + MIDDLE_KNUCKLE) - x(hand)));
      append(6 * (y(hand + MIDDLE_KNUCKLE) - y(hand)));
      let [tipMotion, shapeChange] = [0, 0];
      for (const tip of FINGERTIPS) {
        append(6 * getDistance(hand + tip, hand) - 1.5);
        tipMotion += Math.sqrt((x(hand + tip) - x(hand + tip, 1)) ** 2 + (y(hand + tip) - y(hand + tip, 1)) ** 2);
        shapeChange += Math.abs(getDistance(hand + tip, hand) - getDistance(hand + tip, hand, 1));
      }
      append(6 * getDistance(hand + FINGERTIPS[1], hand + INDEX_KNUCKLE) - 1);
      append(8 * getDistance(hand + FINGERTIPS[0], hand + FINGERTIPS[1]) - 1);
      append(2 * Math.sqrt(scaleMotion(tipMotion / FINGERTIPS.length)) - 1);
      append(2 * Math.sqrt(scaleMotion(shapeChange / 2)) - 1);
    }
    append(2 * Math.min(getDistance(BODY_LANDMARKS.leftWrist, BODY_LANDMARKS.rightWrist), 1.5) - 1);
    append(3 * Math.min(getDistance(LEFT_HAND_OFFSET + MIDDLE_KNUCKLE, RIGHT_HAND_OFFSET + MIDDLE_KNUCKLE), 0.7) - 1);
    append(3 * Math.min(getDistance(RIGHT_HAND_OFFSET + FINGERTIPS[1], BODY_LANDMARKS.nose), 0.7) - 1);
    for (const stepsBack of [3, 10]) {
      append(2 * scaleMotion(2 * (x(BODY_LANDMARKS.nose) - x(BODY_LANDMARKS.nose, stepsBack))));
      append(2 * scaleMotion(2 * (y(BODY_LANDMARKS.nose) - y(BODY_LANDMARKS.nose, stepsBack))));
    }
    append(2 * scaleMotion(3 * (y(BODY_LANDMARKS.leftShoulder) - y(BODY_LANDMARKS.leftShoulder, 6))));
    if (featureSet === 'absolute') continue;
    const [leftY, rightY] = [y(BODY_LANDMARKS.leftWrist), y(BODY_LANDMARKS.rightWrist)];
    append(4 * Math.min(leftY, rightY, MAX_WRIST_Y));
    append(
      4 *
        Math.min(
          y(LEFT_HAND_OFFSET + FINGERTIPS[1]) || leftY,
          y(RIGHT_HAND_OFFSET + FINGERTIPS[1]) || rightY,
          MAX_WRIST_Y,
        ),
    );
    append(4 * Math.min(Math.abs(leftY - rightY), MAX_WRIST_Y));
  }
  return features;
}

/** The y of the higher wrist at each step, in shoulder widths below the shoulders. NaN without a signer. */
export const computeWristDepths = ({ steps, points }: NormalizedPoseSequence): Float32Array =>
  new Float32Array(steps).map((_, step) =>
    Math.min(...ARMS.map(({ wrist }) => points[step * VALUES_PER_FRAME + 2 * wrist + 1])),
  );
