import { clamp, hypot, median } from '../../../src-shared/numbers';
import {
  BODY_LANDMARKS,
  VALUES_PER_FRAME,
  HAND_LANDMARK_COUNT,
  LEFT_HAND_OFFSET,
  RIGHT_HAND_OFFSET,
} from '../../../src-shared/track';
import { getPoseFrame, hasSigner, type NormalizedPoseSequence } from '../../encoders/normalize-poses';
import type { FloatTensor } from '../../nn/tensor';
import { STEPS_PER_ROW } from './window';

const FINGERTIPS = [4, 8, 12, 16, 20];
/** In shoulder widths below the neck: about the bottom of the frame in most videos. */
const MAX_WRIST_Y = 1.5;

/** The pose step at the centre of `row`. Rows are offset by half a row: see `createInputWindow`. */
export const rowToStep = (row: number): number => (row + 1) * STEPS_PER_ROW;

/**
 * Returns [rows, featureDim], one row per 160 ms, scaled to about ±1, with zeros where there is no signer. `motion` is
 * mainly hand movement, which varies little between signers. `landmarks` adds every point.
 */
export function extractLandmarkFeatures(poses: NormalizedPoseSequence, kind: 'motion' | 'landmarks'): FloatTensor {
  const rows = Math.max(Math.floor(poses.steps / STEPS_PER_ROW), 1);
  const steps = Array.from({ length: rows }, (_, row) => Math.min(rowToStep(row), poses.steps - 1));
  const createSeries = (getValue: (step: number) => number) => Float32Array.from(steps, getValue);
  const getCoordinate = (step: number, value: number) => poses.points[step * VALUES_PER_FRAME + value];
  const offset = (step: number, point: number, from: number, axis: number) =>
    getCoordinate(step, 2 * point + axis) - getCoordinate(step, 2 * from + axis);
  const getDistance = (step: number, a: number, b: number) => hypot(offset(step, a, b, 0), offset(step, a, b, 1));
  /** The median of three consecutive displacements, which rejects the single jump at a video cut. */
  const speed = (step: number, getPosition: (step: number, axis: number) => number) => {
    const change = (to: number) =>
      hypot(getPosition(to, 0) - getPosition(to - 1, 0), getPosition(to, 1) - getPosition(to - 1, 1)) || 0;
    const [a, b, c] = [change(step - 1), change(step), change(step + 1)];
    return clamp(b, Math.min(a, c), Math.max(a, c));
  };
  const meanOverTips = (getTipValue: (tip: number) => number) =>
    FINGERTIPS.reduce((total, tip) => total + getTipValue(tip), 0) / FINGERTIPS.length;

  const extractHandChannels = (wrist: number, hand: number) => {
    const height = createSeries((step) => MAX_WRIST_Y - Math.min(getCoordinate(step, 2 * wrist + 1), MAX_WRIST_Y));
    return [
      createSeries((step) => (Number.isNaN(getCoordinate(step, 2 * hand)) ? -1 : 1)),
      height.map((value) => 1.5 * value - 1),
      centerOnMedian(height, 2),
      centerOnMedian(
        createSeries((step) => getCoordinate(step, 2 * wrist)),
        3,
      ),
      createSeries((step) => toLogSpeed(speed(step, (to, axis) => getCoordinate(to, 2 * wrist + axis)))),
      createSeries((step) =>
        toLogSpeed(meanOverTips((tip) => speed(step, (to, axis) => offset(to, hand + tip, hand, axis)))),
      ),
      centerOnMedian(
        createSeries((step) => meanOverTips((tip) => getDistance(step, hand + tip, hand))),
        8,
      ),
    ];
  };
  const channels = [
    createSeries(() => 1),
    centerOnMedian(
      createSeries((step) => getDistance(step, BODY_LANDMARKS.leftWrist, BODY_LANDMARKS.rightWrist)),
      2,
    ),
    ...extractHandChannels(BODY_LANDMARKS.rightWrist, RIGHT_HAND_OFFSET),
    ...extractHandChannels(BODY_LANDMARKS.leftWrist, LEFT_HAND_OFFSET),
  ];

  const featureDim = channels.length + (kind === 'landmarks' ? VALUES_PER_FRAME : 0);
  const data = new Float32Array(steps.length * featureDim);
  steps.forEach((step, row) => {
    if (!hasSigner(poses, step)) return;
    const values = [
      ...channels.map((channel) => channel[row]),
      ...(kind === 'landmarks' ? getRelativeLandmarks(poses, step) : []),
    ];
    data.set(
      values.map((value) => clamp(value || 0, -3, 3)),
      row * featureDim,
    );
  });
  return { data, shape: [steps.length, featureDim] };
}

const toLogSpeed = (speed: number) => Math.log(speed / 0.04 + 0.15);

/** Removes the signer's own offset. */
function centerOnMedian(values: Float32Array, scale: number): Float32Array {
  const baseline = median(values.filter(Number.isFinite));
  return values.map((value) => scale * (value - baseline));
}

/** Returns the body points, and each hand's points relative to its wrist. */
function getRelativeLandmarks({ points }: NormalizedPoseSequence, step: number): Float32Array {
  return getPoseFrame(points, step).map((value, index, frame) => {
    const inHand = (index - 2 * LEFT_HAND_OFFSET) % (2 * HAND_LANDMARK_COUNT);
    return inHand < 2 ? value : 4 * (value - frame[index - inHand + (index % 2)]);
  });
}
