import { clamp, roundHalfEven } from '../../../src-shared/numbers';
import { getSpanDuration, type Span } from '../../../src-shared/span';
import { STEP_MS } from '../../../src-shared/track';

/** Duration of one row of video features. */
export const ROW_MS = 160;
export const WINDOW_ROWS = 125;
export const WINDOW_MS = WINDOW_ROWS * ROW_MS;

/** The mean lag of BOBSL's interpreters behind the speech. */
export const PAPER_SHIFT_MS = 2700;

export const STEPS_PER_ROW = ROW_MS / STEP_MS;
export const FRAME_MS = 40;
export const FRAMES_PER_ROW = ROW_MS / FRAME_MS;

const PRIOR_MARGIN_ROWS = 20;

/** The network's 20 s input range. Rows after the first `rowsUsed` are zero padding. */
export interface SearchWindow {
  start: number;
  firstRow: number;
  rowsUsed: number;
}

export const getSpanMidpoint = (span: Span): number => span.start + getSpanDuration(span) / 2;

/** A video under 20 s gets a window from 0. The reference starts it earlier, out of step with its features. */
export function computeSearchWindow(centreMs: number, rowCount: number): SearchWindow {
  const start = Math.max(Math.min(centreMs - WINDOW_MS / 2, rowCount * ROW_MS - WINDOW_MS), 0);
  const firstRow = timeToRow(start);
  return {
    start,
    firstRow,
    rowsUsed: Math.min(timeToRow(start + WINDOW_MS), rowCount, firstRow + WINDOW_ROWS) - firstRow,
  };
}

/** The window's steps that a span covers. It is empty only if the span begins after the window. */
export function toWindowSteps(span: Span, windowStart: number): Span {
  const toStep = (ms: number) => clamp(roundHalfEven((ms - windowStart) / ROW_MS), 0, WINDOW_ROWS);
  const start = toStep(span.start);
  return { start, end: Math.min(Math.max(toStep(span.end), start + 1), WINDOW_ROWS) };
}

/** Widens the prior by 3.2 s on each side, or to the full window if it is empty. */
export function widenPrior({ start, end }: Span): Span {
  if (start === end) return { start: 0, end: WINDOW_ROWS };
  return { start: Math.max(start - PRIOR_MARGIN_ROWS, 0), end: Math.min(end + PRIOR_MARGIN_ROWS, WINDOW_ROWS) };
}

function timeToRow(ms: number): number {
  return Math.max(Math.floor((Math.trunc(ms / FRAME_MS) - FRAMES_PER_ROW / 2) / FRAMES_PER_ROW), 0);
}
