/** Edges lie on a grid of cells of this duration, counted from the video's first frame. */
export const CELL_MS = 160;

/** The window of an edge: `LAG_COUNT` cells around its prior. */
export const LAG_COUNT = 136;
export const MIN_LAG_MS = -50 * CELL_MS;
export const MAX_LAG_MS = MIN_LAG_MS + (LAG_COUNT - 1) * CELL_MS;

/** The mean lags, a second apart, that need no coarse sync. */
export const MEAN_LAGS_MS = Array.from({ length: 12 }, (_, i) => -3000 + 1000 * i);

export const indexToLag = (index: number): number => MIN_LAG_MS + index * CELL_MS;

/** Returns the nearest lag index inside the window. */
export const lagToIndex = (lagMs: number): number =>
  Math.min(Math.max(Math.round((lagMs - MIN_LAG_MS) / CELL_MS), 0), LAG_COUNT - 1);

/** Returns the time, in ms, of lag index 0 in the window around `timeMs`. */
export const getWindowStart = (timeMs: number): number => Math.round(timeMs / CELL_MS) * CELL_MS + MIN_LAG_MS;

/** As `Float64Array.from`, which is several times slower. */
export function tabulate(length: number, getValue: (index: number) => number): Float64Array {
  const values = new Float64Array(length);
  for (let i = 0; i < length; i++) values[i] = getValue(i);
  return values;
}
