import type { InputFeeds } from '../../nn/session';
import { VALUES_PER_PIXEL } from './network';
import {
  FRAMES_PER_STEP,
  TOKEN_FRAMES,
  TOKEN_KERNEL_SIZE,
  TOKEN_STRIDE,
  getMaskUnitLayout,
  type HieraConfig,
} from './config';

export const PIXEL_MEAN = 0.45;
export const PIXEL_STD_DEV = 0.225;
const MARGIN = TOKEN_KERNEL_SIZE - TOKEN_STRIDE;

/** Maps a byte value to the normalised network input. */
export const PIXEL_NORMALISATION_LUT = Float32Array.from(
  { length: 256 },
  (_, byte) => (byte / 255 - PIXEL_MEAN) / PIXEL_STD_DEV,
);
export const denormalisePixel = (value: number): number => 255 * (value * PIXEL_STD_DEV + PIXEL_MEAN);

/** Normalised frames, each [y, x, colour]. The steps of the window after its last frame are padding. */
export type NormalisedClip = Float32Array[];

export const countClipSteps = (frames: unknown[]): number => Math.ceil(frames.length / FRAMES_PER_STEP);

/** A clip with an odd frame count repeats its last frame. */
const getClampedFrame = (clip: NormalisedClip, index: number) => clip[Math.min(index, clip.length - 1)];

/**
 * Returns the network inputs for `visibleUnits` of each clip. Kernel taps that fall in a masked unit or in padding are
 * zero.
 */
export function createUnitFeeds(clips: NormalisedClip[], visibleUnits: number[][], config: HieraConfig): InputFeeds {
  const { pixels: unitSize, paddedPixels, unitsPerSide, unitsPerStep } = getMaskUnitLayout(config);
  const shape = [clips.length, visibleUnits[0].length];
  const unitValues = paddedPixels ** 2 * VALUES_PER_PIXEL;
  const data = new Float32Array(shape[0] * shape[1] * unitValues);

  function copyUnit(clip: NormalisedClip, visible: Set<number>, unit: number, outputOffset: number): void {
    const [step, row, column] = [
      Math.floor(unit / unitsPerStep),
      Math.floor(unit / unitsPerSide) % unitsPerSide,
      unit % unitsPerSide,
    ];
    for (let tap = 0; tap < TOKEN_FRAMES; tap++) {
      const frame = getClampedFrame(clip, FRAMES_PER_STEP * step + tap - 1);
      const unitOfFrame = tap === 0 ? unit - unitsPerStep : unit;
      for (let y = row === 0 ? 0 : -MARGIN; y < unitSize; y++) {
        const unitOfRow = y < 0 ? unitOfFrame - unitsPerSide : unitOfFrame;
        const first = column > 0 && visible.has(unitOfRow - 1) ? -MARGIN : 0;
        const end = visible.has(unitOfRow) ? unitSize : 0;
        let from = 3 * ((row * unitSize + y) * config.side + column * unitSize + first);
        let to = outputOffset + ((y + MARGIN) * paddedPixels + first + MARGIN) * VALUES_PER_PIXEL + tap;
        for (let x = first; x < end; x++, from += 3, to += VALUES_PER_PIXEL) {
          data[to] = frame[from];
          data[to + TOKEN_FRAMES] = frame[from + 1];
          data[to + 2 * TOKEN_FRAMES] = frame[from + 2];
        }
      }
    }
  }

  clips.forEach((clip, clipIndex) => {
    const visible = new Set(visibleUnits[clipIndex].filter((unit) => unit < countClipSteps(clip) * unitsPerStep));
    visibleUnits[clipIndex].forEach((unit, index) => {
      if (visible.has(unit)) copyUnit(clip, visible, unit, (clipIndex * shape[1] + index) * unitValues);
    });
  });
  return {
    pixels: { data, shape: [...shape, paddedPixels ** 2, VALUES_PER_PIXEL] },
    steps: { data: Int32Array.from(visibleUnits.flat(), (unit) => Math.floor(unit / unitsPerStep)), shape },
    places: { data: Int32Array.from(visibleUnits.flat(), (unit) => unit % unitsPerStep), shape },
  };
}
