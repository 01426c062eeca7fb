import { clamp } from '../../../src-shared/numbers';
import type { YuvImage } from './yuv-crop';
import type { Point2D } from './region';

const SAMPLES_PER_AXIS = 14;
const SAMPLE_COUNT = SAMPLES_PER_AXIS ** 2;
/** A patch with a lower luma standard deviation is treated as blank, and has similarity 0 to every template. */
const MIN_STD_DEV = 0.7;
/** A coarse pass, then a fine one. `stride` is a fraction of the side length, and `radius` is in strides. */
const SEARCH_PASSES = [
  { stride: 1 / 10, radius: 3 },
  { stride: 1 / 30, radius: 1 },
];
const SKIP_COARSE_SIMILARITY = 0.85;

const columns = new Int32Array(SAMPLES_PER_AXIS);
const scratchTemplate = new Float32Array(SAMPLE_COUNT);

/**
 * Samples the luma of a square around (x, y), normalized to zero mean and unit norm so that it is invariant to fades.
 */
export function extractTemplate(
  { width, height, data }: YuvImage,
  { x, y }: Point2D,
  sideLength: number,
  values = new Float32Array(SAMPLE_COUNT),
): Float32Array {
  const stride = sideLength / SAMPLES_PER_AXIS;
  for (let i = 0; i < SAMPLES_PER_AXIS; i++) columns[i] = clamp(x - sideLength / 2 + (i + 0.5) * stride, 0, width - 1);
  let total = 0;
  let sumOfSquares = 0;
  for (let row = 0, i = 0; row < SAMPLES_PER_AXIS; row++) {
    const rowOffset = (clamp(y - sideLength / 2 + (row + 0.5) * stride, 0, height - 1) | 0) * width;
    for (let column = 0; column < SAMPLES_PER_AXIS; column++, i++) {
      const value = data[rowOffset + columns[column]];
      values[i] = value;
      total += value;
      sumOfSquares += value * value;
    }
  }
  const mean = total / SAMPLE_COUNT;
  const stdDev = Math.sqrt(Math.max(0, sumOfSquares / SAMPLE_COUNT - mean * mean));
  const scale = stdDev < MIN_STD_DEV ? 0 : 1 / (stdDev * SAMPLES_PER_AXIS);
  for (let i = 0; i < SAMPLE_COUNT; i++) values[i] = (values[i] - mean) * scale;
  return values;
}

/** Normalized cross-correlation of two templates, from -1 to 1. */
export function computeSimilarity(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let i = 0; i < SAMPLE_COUNT; i++) total += a[i] * b[i];
  return total;
}

/**
 * Returns the position within about `sideLength / 3` pixels of `start` that best matches `template`, and its
 * similarity.
 */
export function matchTemplate(image: YuvImage, template: Float32Array, start: Point2D, sideLength: number) {
  const scorePosition = (x: number, y: number) => ({
    x,
    y,
    similarity: computeSimilarity(template, extractTemplate(image, { x, y }, sideLength, scratchTemplate)),
  });
  let best = scorePosition(start.x, start.y);
  for (const { stride, radius } of SEARCH_PASSES.slice(best.similarity < SKIP_COARSE_SIMILARITY ? 0 : 1)) {
    const origin = best;
    for (let dy = -radius; dy <= radius; dy++) {
      for (let dx = -radius; dx <= radius; dx++) {
        const candidate = scorePosition(origin.x + dx * stride * sideLength, origin.y + dy * stride * sideLength);
        if (candidate.similarity > best.similarity) best = candidate;
      }
    }
  }
  return best;
}
