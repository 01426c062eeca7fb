import type { Tensor } from '../../nn/tensor';
import { toImagePoint, type RotatedRegion } from './region';

/** Planar YUV 4:2:0 with even dimensions, as decoded. The networks take YUV crops, so no frame is converted to RGB. */
export interface YuvImage {
  width: number;
  height: number;
  data: Uint8Array;
}

interface CropOptions {
  columns: number;
  /** Makes the region taller or flatter than a square. */
  rows?: number;
  /** Outside the picture, mirrors it instead of repeating its edge pixels. */
  reflects?: boolean;
}

/** BT.601 in studio range: RGB, from 0 to 1, is `matrix` times the difference of (y, u, v) from `black`. */
export const YUV_TO_RGB = {
  black: [16, 128, 128],
  matrix: [
    [1 / 219, 0, 1.402 / 224],
    [1 / 219, -0.344 / 224, -0.714 / 224],
    [1 / 219, 1.772 / 224, 0],
  ],
};

const FRACTION_BITS = 16;
const FIXED_POINT_ONE = 1 << FRACTION_BITS;

/** Maps a coordinate outside [0, `max`] into that range. */
function mapInside(coordinate: number, max: number, reflects = false): number {
  if (coordinate < 0) return reflects ? Math.min(-coordinate, max) : 0;
  return reflects ? Math.max(2 * max - coordinate, 0) : max;
}

/** Copies `patch` into `image` at (`left`, `top`), which are even. */
export function pasteImage(image: YuvImage, patch: YuvImage, left: number, top: number): void {
  let [source, planeOffset] = [0, 0];
  for (const scale of [1, 0.5, 0.5]) {
    const [stride, length] = [scale * image.width, scale * patch.width];
    for (let row = 0; row < scale * patch.height; row++, source += length) {
      image.data.set(
        patch.data.subarray(source, source + length),
        planeOffset + (scale * top + row) * stride + scale * left,
      );
    }
    planeOffset += stride * scale * image.height;
  }
}

/** Samples `region` into bytes of shape [(y, u, v), rows, columns]. */
export function cropImage(
  { width, height, data }: YuvImage,
  region: RotatedRegion,
  { columns, rows = columns, reflects }: CropOptions,
): Tensor<Uint8Array> {
  const planeSize = columns * rows;
  const crop = new Uint8Array(3 * planeSize);
  const uOffset = width * height;
  const vOffset = uOffset + (uOffset >> 2);
  const chromaWidth = width >> 1;
  const lastX = (width - 1) * FIXED_POINT_ONE - 1;
  const lastY = (height - 1) * FIXED_POINT_ONE - 1;
  const stepX = Math.round((Math.cos(region.angle) * region.sideLength * FIXED_POINT_ONE) / columns) | 0;
  const stepY = Math.round((Math.sin(region.angle) * region.sideLength * FIXED_POINT_ONE) / columns) | 0;

  for (let row = 0; row < rows; row++) {
    const first = toImagePoint(region, 0.5 / columns - 0.5, (row + 0.5) / columns - rows / columns / 2);
    let sourceX = Math.round((first.x - 0.5) * FIXED_POINT_ONE) | 0;
    let sourceY = Math.round((first.y - 0.5) * FIXED_POINT_ONE) | 0;
    for (let out = row * columns, end = out + columns; out < end; out++) {
      const x = sourceX < 0 || sourceX > lastX ? mapInside(sourceX, lastX, reflects) : sourceX;
      const y = sourceY < 0 || sourceY > lastY ? mapInside(sourceY, lastY, reflects) : sourceY;
      sourceX = (sourceX + stepX) | 0;
      sourceY = (sourceY + stepY) | 0;

      const offset = (Math.imul(y >> FRACTION_BITS, width) + (x >> FRACTION_BITS)) | 0;
      const fractionX = (x >> 8) & 255;
      const topLeft = data[offset];
      const bottomLeft = data[offset + width];
      const top = (topLeft << 8) + Math.imul(data[offset + 1] - topLeft, fractionX);
      const bottom = (bottomLeft << 8) + Math.imul(data[offset + width + 1] - bottomLeft, fractionX);
      crop[out] = ((top << 8) + Math.imul(bottom - top, (y >> 8) & 255) + FIXED_POINT_ONE / 2) >> FRACTION_BITS;

      const chroma =
        (Math.imul((y + FIXED_POINT_ONE / 2) >> (FRACTION_BITS + 1), chromaWidth) +
          ((x + FIXED_POINT_ONE / 2) >> (FRACTION_BITS + 1))) |
        0;
      crop[planeSize + out] = data[uOffset + chroma];
      crop[2 * planeSize + out] = data[vOffset + chroma];
    }
  }
  return { data: crop, shape: [3, rows, columns] };
}
