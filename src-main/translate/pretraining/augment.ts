import { clamp } from '../../../src-shared/numbers';
import type { SeededRandom } from '../../../src-shared/random';
import { PIXEL_NORMALISATION_LUT, type NormalisedClip } from '../../encoders/signhiera/mask-units';
import { COLOUR_OPS, type RgbClip } from './colour-ops';

export interface ClipAugmentationOptions {
  /** Number of RandAugment operations sampled. Each is applied with probability 0.5. */
  opCount: number;
  flips: boolean;
}

/** As a fraction of an operation's maximum magnitude. */
const MAGNITUDE = { mean: 0.7, stdDev: 0.05 };
const MIN_CROP_AREA = 0.7;
const MAX_ASPECT_RATIO = 4 / 3;
const GREY = PIXEL_NORMALISATION_LUT[128];
const FIXED_POINT_ONE = 256;

/** Maps an output point to its source point. Both are relative to the frame centre, in frame sizes. */
type InverseTransform = (x: number, y: number) => [x: number, y: number];

const GEOMETRIC_OPS: ((magnitude: number) => InverseTransform)[] = [
  (magnitude) => {
    const [cos, sin] = [Math.cos((magnitude * Math.PI) / 6), Math.sin((magnitude * Math.PI) / 6)];
    return (x, y) => [cos * x - sin * y, sin * x + cos * y];
  },
  (magnitude) => (x, y) => [x + 0.3 * magnitude * y, y],
  (magnitude) => (x, y) => [x, y + 0.3 * magnitude * x],
  (magnitude) => (x, y) => [x + 0.45 * magnitude, y],
  (magnitude) => (x, y) => [x, y + 0.45 * magnitude],
];

function sampleCropAndFlip(flips: boolean, random: SeededRandom): InverseTransform {
  const area = random.uniform(MIN_CROP_AREA, 1);
  const aspectRatio = MAX_ASPECT_RATIO ** random.uniform(-1, 1);
  const [width, height] = [area * aspectRatio, area / aspectRatio].map((square) => Math.min(Math.sqrt(square), 1));
  const [left, top] = [width, height].map((side) => (1 - side) * random.uniform(-0.5, 0.5));
  const scaleX = flips && random.nextBoolean(0.5) ? -width : width;
  return (x, y) => [left + scaleX * x, top + height * y];
}

/** Composes `transforms` and resamples bilinearly once, so that interpolation blur does not accumulate. */
function warpClip({ side, bytes }: RgbClip, transforms: InverseTransform[]): NormalisedClip {
  const rowStride = 3 * side;
  const corners = new Int32Array(side * side);
  const [weightsX, weightsY] = [new Int32Array(side * side), new Int32Array(side * side)];
  const mapToSource = (x: number, y: number) =>
    transforms
      .reduceRight<[number, number]>(
        (point, transform) => transform(...point),
        [(x + 0.5) / side - 0.5, (y + 0.5) / side - 0.5],
      )
      .map((coordinate) => (coordinate + 0.5) * side - 0.5);
  const [origin, right, below] = [mapToSource(0, 0), mapToSource(1, 0), mapToSource(0, 1)];
  const getSourceCoordinate = (axis: number, pixel: number) =>
    origin[axis] +
    (pixel % side) * (right[axis] - origin[axis]) +
    Math.floor(pixel / side) * (below[axis] - origin[axis]);
  for (let pixel = 0; pixel < corners.length; pixel++) {
    const [x, y] = [getSourceCoordinate(0, pixel), getSourceCoordinate(1, pixel)];
    const [left, top] = [clamp(Math.floor(x), 0, side - 2), clamp(Math.floor(y), 0, side - 2)];
    corners[pixel] = Math.min(x, y) < -0.5 || Math.max(x, y) > side - 0.5 ? -1 : top * rowStride + 3 * left;
    weightsX[pixel] = Math.round(FIXED_POINT_ONE * clamp(x - left, 0, 1));
    weightsY[pixel] = Math.round(FIXED_POINT_ONE * clamp(y - top, 0, 1));
  }

  return Array.from({ length: bytes.length / (side * rowStride) }, (_, index) => {
    const frame = new Float32Array(side * rowStride).fill(GREY);
    const start = index * side * rowStride;
    for (let pixel = 0; pixel < corners.length; pixel++) {
      if (corners[pixel] < 0) continue;
      const weightX = weightsX[pixel];
      for (let channel = 0, offset = start + corners[pixel]; channel < 3; channel++, offset++) {
        const upper = bytes[offset] * (FIXED_POINT_ONE - weightX) + bytes[offset + 3] * weightX;
        const lower = bytes[offset + rowStride] * (FIXED_POINT_ONE - weightX) + bytes[offset + rowStride + 3] * weightX;
        frame[3 * pixel + channel] =
          PIXEL_NORMALISATION_LUT[(upper * FIXED_POINT_ONE + (lower - upper) * weightsY[pixel] + 2 ** 15) >> 16];
      }
    }
    return frame;
  });
}

export const normaliseClip = (clip: RgbClip): NormalisedClip => warpClip(clip, []);

/** RandAugment, then a random crop and flip, identical for every frame. Mutates `clip`. */
export function augmentClip(
  clip: RgbClip,
  { opCount, flips }: ClipAugmentationOptions,
  random: SeededRandom,
): NormalisedClip {
  const colourOps = Object.values(COLOUR_OPS);
  const transforms: InverseTransform[] = [];
  for (let opIndex = 0; opIndex < opCount; opIndex++) {
    if (random.nextBoolean(0.5)) continue;
    const magnitude = clamp(random.normal(MAGNITUDE.mean, MAGNITUDE.stdDev), 0, 1) * random.pick([-1, 1]);
    const sampledOp = random.nextInt(GEOMETRIC_OPS.length + colourOps.length);
    if (sampledOp < GEOMETRIC_OPS.length) transforms.push(GEOMETRIC_OPS[sampledOp](magnitude));
    else colourOps[sampledOp - GEOMETRIC_OPS.length](clip, magnitude);
  }
  return warpClip(clip, [...transforms, sampleCropAndFlip(flips, random)]);
}
