import { clamp } from '../../../src-shared/numbers';
import type { FloatTensor } from '../../nn/tensor';

const MIN_SCORE = 0.3;
const MIN_POINTS = 4;

const createRange = (first: number, count: number, step = 1) =>
  Array.from({ length: count }, (_, index) => first + index * step);

/**
 * Each part's COCO-WholeBody keypoints. `origin` is its reference keypoint, and `joint` the body joint that it attaches
 * to.
 */
export const UNISIGN_BODY_PARTS: Record<string, { points: number[]; origin?: number; joint?: number }> = {
  body: { points: [0, ...createRange(3, 8)] },
  left: { points: createRange(91, 21), origin: 91, joint: 7 },
  right: { points: createRange(112, 21), origin: 112, joint: 8 },
  face_all: { points: [...createRange(23, 9, 2), ...createRange(83, 8), 53], origin: 53, joint: 0 },
};

/** Returns the centre and longer side of the body's bounding box over the full clip. */
function computeBodyBox(poses: Float32Array[]): { center: number[]; size: number } {
  const confident = poses
    .flatMap((pose) => UNISIGN_BODY_PARTS.body.points.map((point) => pose.subarray(3 * point)))
    .filter((point) => point[2] > MIN_SCORE);
  const ranges = [0, 1].map((axis) => [Math.min, Math.max].map((end) => end(...confident.map((point) => point[axis]))));
  const size = confident.length < MIN_POINTS ? 0 : Math.max(...ranges.map(([low, high]) => high - low));
  return { center: ranges.map(([low, high]) => (low + high) / 2), size };
}

/**
 * Maps each frame's [point, (x, y, score)] to each part's [frame, point, (x, y, score)]. Points with a score up to
 * MIN_SCORE are zero.
 */
export function normaliseUniSignPoses(poses: Float32Array[]): Record<string, FloatTensor> {
  const { center, size } = computeBodyBox(poses);
  const parts = Object.entries(UNISIGN_BODY_PARTS).map(([name, { points, origin }]) => {
    const values = poses.flatMap((pose) =>
      points.flatMap((point) => {
        const score = pose[3 * point + 2];
        if (!(score > MIN_SCORE && size > 0)) return [0, 0, 0];
        const offset = (axis: number) =>
          origin === undefined
            ? 2 * (pose[3 * point + axis] - center[axis])
            : pose[3 * point + axis] - pose[3 * origin + axis];
        return [offset(0) / size, offset(1) / size, score].map((value) => clamp(value, -1, 1));
      }),
    );
    return [name, { data: Float32Array.from(values), shape: [poses.length, points.length, 3] }];
  });
  return Object.fromEntries(parts);
}
