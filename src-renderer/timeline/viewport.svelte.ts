import { clamp } from '../../src-shared/numbers';
import { getSpanDuration, type Span } from '../../src-shared/span';

const MIN_LENGTH_MS = 1000;
const INITIAL_LENGTH_MS = 36_000;

/** The time interval that the timeline displays. */
export class TimelineViewport implements Span {
  start = $state(0);
  length = $state(0);
  /** In CSS pixels. */
  width = $state(1000);

  constructor(readonly durationMs: number) {
    this.setRange(0, INITIAL_LENGTH_MS);
  }

  get end(): number {
    return this.start + this.length;
  }

  get msPerPixel(): number {
    return this.length / this.width;
  }

  xToTime(x: number): number {
    return this.start + x * this.msPerPixel;
  }

  timeToX(time: number): number {
    return (time - this.start) / this.msPerPixel;
  }

  setRange(start: number, length = this.length): void {
    this.length = Math.min(Math.max(length, MIN_LENGTH_MS), this.durationMs);
    this.start = clamp(start, 0, this.durationMs - this.length);
  }

  /** Keeps `anchorTime` at the same screen position, or the center if `anchorTime` is not visible. */
  zoomBy(factor: number, anchorTime: number): void {
    const fraction = anchorTime >= this.start && anchorTime <= this.end ? (anchorTime - this.start) / this.length : 0.5;
    const length = clamp(this.length / factor, MIN_LENGTH_MS, this.durationMs);
    this.setRange(this.start + fraction * (this.length - length), length);
  }

  /** Scrolls only if `span` is not already visible with a margin. */
  revealSpan(span: Span): void {
    const margin = this.length * 0.06;
    if (span.start >= this.start + margin && span.end <= this.end - margin) return;
    this.setRange(span.start - Math.max(margin, (this.length - getSpanDuration(span)) / 2));
  }

  /** Scrolls by a page when `time` leaves the viewport. */
  followPlayhead(time: number): void {
    if (time < this.start || time > this.end) this.setRange(time - this.length * 0.1);
  }
}
