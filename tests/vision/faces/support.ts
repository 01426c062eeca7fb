import { join } from 'node:path';
import { expect } from 'vitest';
import { blurVideo } from '../../../src-main/jobs/blur';
import { createTempDirectory } from '../../support/files';
import { runFfmpegSync } from '../../video/support';

/** Decodes every frame's luma, upright and scaled to `width` by `height`. */
export function decodeGreyFrames(video, width, height) {
  const args = ['-map', '0:v:0', '-fps_mode', 'passthrough', '-vf', `scale=${width}:${height},format=gray`];
  const pixels = runFfmpegSync('-i', video, ...args, '-f', 'rawvideo', '-');
  const frameBytes = width * height;
  return Array.from({ length: pixels.length / frameBytes }, (_, i) => ({
    width,
    height,
    data: pixels.subarray(i * frameBytes, (i + 1) * frameBytes),
  }));
}

/**
 * The fraction of the original's gradient energy in a square that `copy` retains: 1 if unchanged, near 0 if blurred.
 */
export function measureRetainedDetail(original, copy, { x, y, size }) {
  const { width, height } = original;
  const gradientStep = Math.max(1, Math.round(size / 12));
  let [correlation, energy] = [0, 0];
  for (let row = Math.max(0, Math.round(y - size / 2)); row < Math.min(y + size / 2, height) - gradientStep; row++) {
    for (let column = Math.max(0, Math.round(x - size / 2)); column < Math.min(x + size / 2, width); column++) {
      const getGradient = ({ data }) => data[row * width + column] - data[(row + gradientStep) * width + column];
      correlation += getGradient(original) * getGradient(copy);
      energy += getGradient(original) ** 2;
    }
  }
  return correlation / energy;
}

export const MAX_BLURRED_DETAIL_RATIO = 0.25;
export const MIN_UNBLURRED_DETAIL_RATIO = 0.8;

export const getRange = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);

/** Blurs `video` into a temporary directory. `kept` is `measureRetainedDetail` for a frame index, at the given size. */
export async function blurred(video, options = {}, [width, height] = [640, 360]) {
  const result = await blurVideo({
    video,
    output: join(createTempDirectory(), 'blurred.mp4'),
    device: 'cpu',
    ...options,
  });
  const [before, after] = [video, result.output].map((path) => decodeGreyFrames(path, width, height));
  expect(after).toHaveLength(before.length);
  return {
    ...result,
    frames: before.length,
    correlation: (frame, square) => measureRetainedDetail(before[frame], after[frame], square),
  };
}
