// RandAugment's colour operations. Each modifies a clip in place, identically for all frames.
import { sum } from '../../../src-shared/numbers';

/** Square frames, one after another: [frame, y, x, colour]. */
export interface RgbClip {
  side: number;
  bytes: Uint8ClampedArray;
}

/** `magnitude` is in [-1, 1]. Unsigned operations use its absolute value. */
export type ColourOp = (clip: RgbClip, magnitude: number) => void;

const LUMA = [0.299, 0.587, 0.114];
const MAX_ENHANCEMENT = 0.9;

const createLut = (transform: (byte: number) => number) => new Uint8ClampedArray(256).map((_, byte) => transform(byte));

function applyLuts({ bytes }: RgbClip, [red, green = red, blue = red]: Uint8ClampedArray[]): void {
  for (let offset = 0; offset < bytes.length; offset += 3) {
    bytes[offset] = red[bytes[offset]];
    bytes[offset + 1] = green[bytes[offset + 1]];
    bytes[offset + 2] = blue[bytes[offset + 2]];
  }
}

function computeHistograms({ bytes }: RgbClip): Uint32Array[] {
  return [0, 1, 2].map((channel) => {
    const counts = new Uint32Array(256);
    for (let offset = channel; offset < bytes.length; offset += 3) counts[bytes[offset]]++;
    return counts;
  });
}

const createPointOp =
  (transform: (byte: number, magnitude: number) => number): ColourOp =>
  (clip, magnitude) =>
    applyLuts(clip, [createLut((byte) => transform(byte, magnitude))]);

const createHistogramOp =
  (createChannelLut: (counts: Uint32Array) => Uint8ClampedArray): ColourOp =>
  (clip) =>
    applyLuts(clip, computeHistograms(clip).map(createChannelLut));

const extrapolate = (baseline: number, byte: number, magnitude: number) =>
  byte + MAX_ENHANCEMENT * magnitude * (byte - baseline);

export const COLOUR_OPS = {
  autoContrast: createHistogramOp((counts) => {
    const [darkest, lightest] = [counts.findIndex(Boolean), counts.findLastIndex(Boolean)];
    return createLut((byte) => (lightest > darkest ? (255 * (byte - darkest)) / (lightest - darkest) : byte));
  }),
  equalise: createHistogramOp((counts) => {
    const pixels = sum(counts);
    return createLut((byte) => (255 * sum(counts.subarray(0, byte))) / pixels);
  }),
  invert: createPointOp((byte) => 255 - byte),
  posterise: createPointOp(
    (byte, magnitude) => byte & (0xff << (4 + Math.min(Math.floor(4 * Math.abs(magnitude)), 3))),
  ),
  solarise: createPointOp((byte, magnitude) => (byte < 256 * (1 - Math.abs(magnitude)) ? byte : 255 - byte)),
  solariseAdd: createPointOp((byte, magnitude) => (byte < 128 ? byte + 110 * Math.abs(magnitude) : byte)),
  brightness: createPointOp((byte, magnitude) => extrapolate(0, byte, magnitude)),
  contrast(clip, magnitude) {
    const totals = computeHistograms(clip).map((counts) =>
      counts.reduce((total, count, byte) => total + count * byte, 0),
    );
    const grey = (3 * sum(totals.map((total, channel) => total * LUMA[channel]))) / clip.bytes.length;
    applyLuts(clip, [createLut((byte) => extrapolate(grey, byte, magnitude))]);
  },
  saturation({ bytes }, magnitude) {
    for (let offset = 0; offset < bytes.length; offset += 3) {
      const grey = LUMA[0] * bytes[offset] + LUMA[1] * bytes[offset + 1] + LUMA[2] * bytes[offset + 2];
      for (let channel = offset; channel < offset + 3; channel++)
        bytes[channel] = extrapolate(grey, bytes[channel], magnitude);
    }
  },
  sharpness({ bytes, side }, magnitude) {
    const [original, row] = [bytes.slice(), 3 * side];
    const sumNeighbours = (offset: number) => original[offset - 3] + original[offset] + original[offset + 3];
    for (let line = 0; line < bytes.length / row; line++) {
      if (line % side === 0 || line % side === side - 1) continue;
      for (let offset = line * row + 3; offset < (line + 1) * row - 3; offset++) {
        const smooth =
          (sumNeighbours(offset - row) + sumNeighbours(offset) + sumNeighbours(offset + row) + 4 * original[offset]) /
          13;
        bytes[offset] = extrapolate(smooth, original[offset], magnitude);
      }
    }
  },
} satisfies Record<string, ColourOp>;
