import { clamp } from '../../../src-shared/numbers';
import type { YuvImage } from './yuv-crop';
import type { Point2D } from './region';

const SAMPLES_PER_AXIS = 32;
const NOISE_THRESHOLD = 12;
const MAX_CHANGED_SAMPLES = 4;

/** Stores luma samples of a square, so that inference can be skipped while the square is unchanged. */
export class ChangeDetector {
  private readonly offsets = new Int32Array(SAMPLES_PER_AXIS ** 2);
  private readonly luma = new Uint8Array(SAMPLES_PER_AXIS ** 2);

  constructor({ width, height, data }: YuvImage, center: Point2D, sideLength: number) {
    const toPixel = (midpoint: number, i: number, length: number) =>
      clamp(Math.floor(midpoint + sideLength * ((i + 0.5) / SAMPLES_PER_AXIS - 0.5)), 0, length - 1);
    for (let row = 0, i = 0; row < SAMPLES_PER_AXIS; row++) {
      for (let column = 0; column < SAMPLES_PER_AXIS; column++, i++) {
        this.offsets[i] = toPixel(center.y, row, height) * width + toPixel(center.x, column, width);
        this.luma[i] = data[this.offsets[i]];
      }
    }
  }

  isUnchanged({ data }: YuvImage): boolean {
    let changedCount = 0;
    for (let i = 0; i < this.offsets.length; i++) {
      if (Math.abs(data[this.offsets[i]] - this.luma[i]) > NOISE_THRESHOLD) changedCount++;
    }
    return changedCount <= MAX_CHANGED_SAMPLES;
  }
}
