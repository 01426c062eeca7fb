// A coarse colour image of a head and shoulders. It tells when one person replaces another at the same position.
import { DESCRIPTOR_ROW, FACE_ROW_LENGTH, type FaceTracks } from '../../../src-shared/faces';
import { clamp } from '../../../src-shared/numbers';
import type { FaceDetection } from '../detectors/face-anchors';
import type { YuvImage } from '../detectors/yuv-crop';

/** The cell size and the top edge are in face widths, from the centre of the face. */
const GRID = { columnCount: 6, rowCount: 10, cellSize: 0.26, top: -1.05 };
const SAMPLES_PER_AXIS = 4;
export const CELL_COUNT = GRID.columnCount * GRID.rowCount;
/** The cells that lie on the face itself: columns 1 to 4 of rows 2 to 5. */
export const FACE_CELLS = [2, 3, 4, 5].flatMap((row) => [1, 2, 3, 4].map((column) => row * GRID.columnCount + column));
export const CHANNEL_COUNT = 3;
/** A table row holds the time, `DESCRIPTOR_ROW` and this many cells. A float32 holds a cell's 24 bits exactly. */
const CELLS_PER_ROW = FACE_ROW_LENGTH - 2;

/** The mean Y, U and V of each cell, in row-major order. */
export type Descriptor = Uint8Array;

export function computeDescriptor({ width, height, data }: YuvImage, face: FaceDetection): Descriptor {
  const stride = (GRID.cellSize * face.width) / SAMPLES_PER_AXIS;
  const [columnCount, rowCount] = [GRID.columnCount * SAMPLES_PER_AXIS, GRID.rowCount * SAMPLES_PER_AXIS];
  const lumaLength = width * height;
  const sums = new Uint16Array(CELL_COUNT * CHANNEL_COUNT);
  for (let row = 0; row < rowCount; row++) {
    const y = clamp(face.y + GRID.top * face.width + (row + 0.5) * stride, 0, height - 1) | 0;
    const firstCell = Math.floor(row / SAMPLES_PER_AXIS) * GRID.columnCount;
    for (let column = 0; column < columnCount; column++) {
      const x = clamp(face.x + (column + 0.5 - columnCount / 2) * stride, 0, width - 1) | 0;
      const chromaOffset = lumaLength + (y >> 1) * (width >> 1) + (x >> 1);
      const offset = (firstCell + Math.floor(column / SAMPLES_PER_AXIS)) * CHANNEL_COUNT;
      sums[offset] += data[y * width + x];
      sums[offset + 1] += data[chromaOffset];
      sums[offset + 2] += data[chromaOffset + (lumaLength >> 2)];
    }
  }
  return new Uint8Array(sums.map((total) => total / SAMPLES_PER_AXIS ** 2 + 0.5));
}

/** The mean absolute difference over all cells and channels, in 8-bit levels. */
export function computeMeanDifference(a: Descriptor, b: Descriptor): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += Math.abs(a[i] - b[i]);
  return total / a.length;
}

/** Table rows without their time column. */
export function encodeDescriptor(descriptor: Descriptor): number[][] {
  const bytes = Buffer.from(descriptor);
  const cells = Array.from({ length: CELL_COUNT }, (_, cell) => bytes.readUIntLE(cell * CHANNEL_COUNT, CHANNEL_COUNT));
  return Array.from({ length: CELL_COUNT / CELLS_PER_ROW }, () => [DESCRIPTOR_ROW, ...cells.splice(0, CELLS_PER_ROW)]);
}

/** The descriptor that follows the face row at `faceRowIndex`, if that frame has one. */
export function decodeDescriptor({ rows }: FaceTracks, faceRowIndex: number): Descriptor | undefined {
  const firstOffset = (faceRowIndex + 1) * FACE_ROW_LENGTH;
  if (rows[firstOffset + 1] !== DESCRIPTOR_ROW) return undefined;
  const bytes = Buffer.alloc(CELL_COUNT * CHANNEL_COUNT);
  for (let cell = 0; cell < CELL_COUNT; cell++) {
    const offset = firstOffset + Math.floor(cell / CELLS_PER_ROW) * FACE_ROW_LENGTH + 2 + (cell % CELLS_PER_ROW);
    bytes.writeUIntLE(rows[offset], cell * CHANNEL_COUNT, CHANNEL_COUNT);
  }
  return bytes;
}
