/** A time interval, in integer milliseconds from the video's first frame. */
export interface Span {
  start: number;
  end: number;
}

export const getSpanDuration = (span: Span): number => span.end - span.start;

export const shiftSpan = (span: Span, deltaMs: number): Span => ({
  start: span.start + deltaMs,
  end: span.end + deltaMs,
});
