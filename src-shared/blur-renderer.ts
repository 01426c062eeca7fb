import type { BlurMask, TrackedFace } from './faces';
import { clamp } from './numbers';
import { FULL_FRAME_BOX, type NormalizedBox } from './track';

/** One channel of an image, or of the crop that `cropRegion` gives. */
export interface ImagePlane {
  samples: Uint8Array | Uint8ClampedArray | Uint16Array;
  width: number;
  height: number;
  /** Distance between the samples of adjacent pixels; above 1 for interleaved channels. */
  stride: number;
}

/** The blur ellipse, in face widths: its semi-axes, and the offset of its center above the face's center. */
export const FACE_ELLIPSE = { radiusX: 0.68, radiusY: 0.86, offsetY: 0.1 };
/** Alpha is 1 up to this fraction of the ellipse's radius, then falls linearly to 0 at its edge. */
const FEATHER_START = 0.9;
/** A region of any size is reduced to GRID_SIZE × GRID_SIZE mean values. */
const GRID_SIZE = 3;
const SAMPLES_PER_CELL = 12;

/** In a plane's pixels. The right and bottom edges are not included. */
interface PixelRect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Blur opacity in [0, 1] at a point given in frame heights. */
type AlphaFunction = (x: number, y: number) => number;

function computeCellMeans(
  { samples, width, stride }: ImagePlane,
  { left, top, right, bottom }: PixelRect,
): Float32Array {
  const cells = new Float32Array(GRID_SIZE * GRID_SIZE);
  const count = GRID_SIZE * SAMPLES_PER_CELL;
  for (let row = 0; row < count; row++) {
    const rowOffset = (top + Math.floor(((row + 0.5) * (bottom - top)) / count)) * width;
    const firstCell = Math.floor(row / SAMPLES_PER_CELL) * GRID_SIZE;
    for (let column = 0; column < count; column++) {
      const x = left + Math.floor(((column + 0.5) * (right - left)) / count);
      cells[firstCell + Math.floor(column / SAMPLES_PER_CELL)] +=
        samples[(rowOffset + x) * stride] / SAMPLES_PER_CELL ** 2;
    }
  }
  return cells;
}

/** Maps `t` in [0, 1] to the preceding cell center and the smoothstep weight of the next cell. */
function getCellInterpolation(t: number): { cell: number; weight: number } {
  const position = clamp(t * GRID_SIZE - 0.5, 0, GRID_SIZE - 1);
  const cell = Math.min(Math.floor(position), GRID_SIZE - 2);
  const weight = position - cell;
  return { cell, weight: weight * weight * (3 - 2 * weight) };
}

function createFaceEllipse({ x, y, width, angle }: TrackedFace) {
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  const alpha: AlphaFunction = (pointX, pointY) => {
    const localX = ((pointX - x) * cos + (pointY - y) * sin) / width;
    const localY = ((pointY - y) * cos - (pointX - x) * sin) / width;
    const squared =
      (localX / FACE_ELLIPSE.radiusX) ** 2 + ((localY + FACE_ELLIPSE.offsetY) / FACE_ELLIPSE.radiusY) ** 2;
    if (squared >= 1) return 0;
    return squared < FEATHER_START * FEATHER_START ? 1 : (1 - Math.sqrt(squared)) / (1 - FEATHER_START);
  };
  const extentX = width * Math.hypot(FACE_ELLIPSE.radiusX * cos, FACE_ELLIPSE.radiusY * sin);
  const extentY = width * Math.hypot(FACE_ELLIPSE.radiusX * sin, FACE_ELLIPSE.radiusY * cos);
  const [centerX, centerY] = [x + FACE_ELLIPSE.offsetY * width * sin, y - FACE_ELLIPSE.offsetY * width * cos];
  return {
    alpha,
    left: centerX - extentX,
    top: centerY - extentY,
    right: centerX + extentX,
    bottom: centerY + extentY,
  };
}

/**
 * Blurs a mask's faces and boxes in `planes`, in place. `cropRegion` is the part of the frame that the planes contain.
 * Consecutive planes of equal size reuse one alpha map.
 */
export function blurRegions(
  planes: ImagePlane[],
  { aspect, faces, boxes }: BlurMask,
  cropRegion: NormalizedBox = FULL_FRAME_BOX,
): void {
  const boxShapes = boxes.map(({ x, y, width, height }) => {
    return { alpha: () => 1, left: x * aspect, top: y, right: (x + width) * aspect, bottom: y + height };
  });
  for (const shape of [...faces.map(createFaceEllipse), ...boxShapes]) {
    let alphas = new Float32Array();
    for (const [index, plane] of planes.entries()) {
      const [scaleX, scaleY] = [plane.width / (cropRegion.width * aspect), plane.height / cropRegion.height];
      const [originX, originY] = [cropRegion.x * aspect, cropRegion.y];
      const area = {
        left: Math.max(0, Math.floor((shape.left - originX) * scaleX)),
        top: Math.max(0, Math.floor((shape.top - originY) * scaleY)),
        right: Math.min(plane.width, Math.ceil((shape.right - originX) * scaleX)),
        bottom: Math.min(plane.height, Math.ceil((shape.bottom - originY) * scaleY)),
      };
      if (area.right <= area.left || area.bottom <= area.top) continue;
      if (planes[index - 1]?.width !== plane.width || planes[index - 1].height !== plane.height) {
        alphas = new Float32Array((area.right - area.left) * (area.bottom - area.top));
        for (let y = area.top, offset = 0; y < area.bottom; y++) {
          for (let x = area.left; x < area.right; x++) {
            alphas[offset++] = shape.alpha(originX + (x + 0.5) / scaleX, originY + (y + 0.5) / scaleY);
          }
        }
      }
      blendBlur(plane, area, alphas);
    }
  }
}

function blendBlur(plane: ImagePlane, area: PixelRect, alphas: Float32Array): void {
  const { samples, stride } = plane;
  const [width, height] = [area.right - area.left, area.bottom - area.top];
  const cells = computeCellMeans(plane, area);
  const interpolatedRows = new Float32Array(GRID_SIZE * width);
  for (let x = 0; x < width; x++) {
    const { cell, weight } = getCellInterpolation((x + 0.5) / width);
    for (let row = 0, offset = cell; row < GRID_SIZE; row++, offset += GRID_SIZE) {
      interpolatedRows[row * width + x] = cells[offset] + weight * (cells[offset + 1] - cells[offset]);
    }
  }
  for (let y = 0; y < height; y++) {
    const { cell, weight } = getCellInterpolation((y + 0.5) / height);
    let offset = ((area.top + y) * plane.width + area.left) * stride;
    for (let x = 0; x < width; x++, offset += stride) {
      const alpha = alphas[y * width + x];
      if (alpha === 0) continue;
      const above = interpolatedRows[cell * width + x];
      samples[offset] += Math.floor(
        alpha * (above + weight * (interpolatedRows[(cell + 1) * width + x] - above) - samples[offset]) + 0.5,
      );
    }
  }
}

/** Returns strided views of the red, green and blue channels of RGB or RGBA `pixels`. */
export const getRgbPlanes = (pixels: Uint8Array | Uint8ClampedArray, width: number, height: number): ImagePlane[] =>
  [0, 1, 2].map((channel) => ({
    samples: pixels.subarray(channel),
    width,
    height,
    stride: pixels.length / (width * height),
  }));
