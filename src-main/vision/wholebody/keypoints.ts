// Pre- and post-processing for RTMW, whose SimCC head scores half-pixel bins in x and y for each COCO-WholeBody point.
import type { FloatTensor } from '../../nn/tensor';
import type { PixelBounds } from '../detectors/crop-geometry';
import type { ImageInputFormat, SamplingGrid } from './resample';

export const WHOLE_BODY_POINTS = 133;

const [WIDTH, HEIGHT] = [192, 256];
const BINS_PER_PIXEL = 2;
const MARGIN = 1.25;

export const POSE_INPUT_FORMAT: ImageInputFormat = {
  width: WIDTH,
  height: HEIGHT,
  paddingValue: 0,
  // RGB statistics. They are applied to BGR planes, as when Uni-Sign's poses were extracted.
  means: [123.675, 116.28, 103.53],
  stdDevs: [58.395, 57.12, 57.375],
};

/** Returns the SimCC outputs for x and y. */
export function findSimccTensors(outputs: FloatTensor[]): FloatTensor[] | undefined {
  const found = [WIDTH, HEIGHT].flatMap(
    (pixels) => outputs.find(({ shape }) => `${shape}` === `1,${WHOLE_BODY_POINTS},${pixels * BINS_PER_PIXEL}`) ?? [],
  );
  return found.length === 2 ? found : undefined;
}

/** The crop's top-left corner, and its scale in frame pixels per input pixel. */
function getCropTransform({ left, top, right, bottom }: PixelBounds) {
  const scale = MARGIN * Math.max((right - left) / WIDTH, (bottom - top) / HEIGHT);
  return { corner: [(left + right - scale * WIDTH) / 2, (top + bottom - scale * HEIGHT) / 2], scale };
}

export function getPoseGrid(person: PixelBounds): SamplingGrid {
  const { corner, scale } = getCropTransform(person);
  const getSamplePositions = (length: number, start: number) =>
    Array.from({ length }, (_, index) => start + index * scale);
  return { columns: getSamplePositions(WIDTH, corner[0]), rows: getSamplePositions(HEIGHT, corner[1]) };
}

/** Returns [point, (x, y, score)] in frame pixels. */
export function decodeKeypoints(bins: FloatTensor[], person: PixelBounds): Float32Array {
  const { corner, scale } = getCropTransform(person);
  const points = new Float32Array(3 * WHOLE_BODY_POINTS);
  bins.forEach(({ data, shape: [, , count] }, axis) => {
    for (let point = 0; point < WHOLE_BODY_POINTS; point++) {
      const scores = data.subarray(point * count, (point + 1) * count);
      let best = 0;
      for (let bin = 1; bin < count; bin++) if (scores[bin] > scores[best]) best = bin;
      points[3 * point + axis] = corner[axis] + (best / BINS_PER_PIXEL) * scale;
      points[3 * point + 2] += scores[best] / 2;
    }
  });
  return points;
}
