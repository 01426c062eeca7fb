import { clamp } from '../../../src-shared/numbers';
import type { VideoInfo } from '../../../src-shared/video-info';
import { getScaleFilters, type FrameSize } from '../../video/filters';

const MIN_SIZE = 16;

/** In frame pixels. */
export interface PixelBounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A crop of a scaled frame, with the ffmpeg filters that decode it. */
export interface FrameCrop {
  left: number;
  top: number;
  size: FrameSize;
  filters: string[];
}

/** 4:2:0 chroma subsampling requires even coordinates. */
const roundToEven = (pixels: number): number => 2 * Math.round(pixels / 2);

export function scaleFrameSize(size: FrameSize, scale: number): FrameSize {
  const [width, height] = [size.width, size.height].map((length) => Math.max(roundToEven(length * scale), MIN_SIZE));
  return { width, height };
}

/** Returns [start, length] of a crop along one axis, clamped to [0, size]. */
function getCropRange(from: number, to: number, size: number): number[] {
  const start = clamp(roundToEven(from), 0, size - MIN_SIZE);
  return [start, clamp(roundToEven(to) - start, MIN_SIZE, size - start)];
}

/** Scales the video to `scaledSize`, then crops it to the part of `bounds` that lies inside the frame. */
export function createFrameCrop(info: VideoInfo, scaledSize: FrameSize, bounds: PixelBounds): FrameCrop {
  const [left, width] = getCropRange(bounds.left, bounds.right, scaledSize.width);
  const [top, height] = getCropRange(bounds.top, bounds.bottom, scaledSize.height);
  const filters = [...getScaleFilters(info, scaledSize), `crop=${width}:${height}:${left}:${top}`];
  return { left, top, size: { width, height }, filters };
}
