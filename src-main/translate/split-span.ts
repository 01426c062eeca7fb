import { mean } from '../../src-shared/numbers';
import { getSpanDuration, type Span } from '../../src-shared/span';
import { STEP_MS } from '../../src-shared/track';

/** Activity is averaged over this many steps to each side, so that a pause wins over a brief hold. */
const PAUSE_RADIUS_STEPS = 3;

/**
 * Splits `span` into contiguous parts of at most `maxDurationMs`. Each cut lies where the hands' `activity`, one value
 * for each step of the video, is lowest in the middle half of what is left to split.
 */
export function splitSpanAtPauses(span: Span, activity: Float32Array, maxDurationMs: number): Span[] {
  const durationMs = getSpanDuration(span);
  if (durationMs <= maxDurationMs) return [span];
  const lastStep = (span.end - durationMs / 4) / STEP_MS;
  let best = { time: span.start + durationMs / 2, activity: Infinity };
  for (let step = Math.ceil((span.start + durationMs / 4) / STEP_MS); step <= lastStep; step++) {
    const local = mean(activity.subarray(Math.max(0, step - PAUSE_RADIUS_STEPS), step + PAUSE_RADIUS_STEPS));
    if (local < best.activity) best = { time: step * STEP_MS, activity: local };
  }
  return [
    { start: span.start, end: best.time },
    { start: best.time, end: span.end },
  ].flatMap((part) => splitSpanAtPauses(part, activity, maxDurationMs));
}
