import type { CanvasPalette } from './palette';

export interface DrawContext {
  context: CanvasRenderingContext2D;
  colors: CanvasPalette;
  /** In CSS pixels. */
  width: number;
  height: number;
}

/**
 * Maps times to pixels. A non-reactive copy of the viewport, whose getters are too slow for thousands of reads per
 * frame.
 */
export interface TimeScale {
  start: number;
  end: number;
  msPerPixel: number;
}

export const timeToX = ({ start, msPerPixel }: TimeScale, time: number): number => (time - start) / msPerPixel;
