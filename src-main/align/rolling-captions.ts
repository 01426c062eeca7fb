// Between two automatic captions that roll, a cue of about 10 ms repeats the line that stays on screen.
import type { CueToAlign } from '../../src-shared/alignment';
import { getSpanDuration, type Span } from '../../src-shared/span';

const MAX_REPEAT_MS = 50;

/** Whether `cues[index]` is such a repeat of the last lines of the previous cue. It holds nothing new to sign. */
export function isRollingRepeat(cues: CueToAlign[], index: number): boolean {
  const [previous, { prior, text, fixed }] = [cues[index - 1], cues[index]];
  const durationMs = getSpanDuration(prior);
  if (!previous || fixed || durationMs <= 0 || durationMs > MAX_REPEAT_MS) return false;
  return (
    getSpanDuration(previous.prior) > MAX_REPEAT_MS &&
    Math.abs(prior.start - previous.prior.end) <= MAX_REPEAT_MS &&
    (text === '' || `\n${previous.text}`.endsWith(`\n${text}`))
  );
}

/**
 * Calls `resolveSpans` with each repeat merged into the cue that it repeats, then splits the two again. A repeat thus
 * keeps its duration and starts where that cue ends.
 */
export function attachRollingRepeats(
  cues: CueToAlign[],
  detectedSpans: (Span | undefined)[],
  resolveSpans: (cues: CueToAlign[], detectedSpans: (Span | undefined)[]) => Span[],
): Span[] {
  const repeatDurations = cues.map(({ prior }, index) => (isRollingRepeat(cues, index) ? getSpanDuration(prior) : 0));
  const mainIndexes = [...cues.keys()].filter((index) => repeatDurations[index] === 0);
  const getRepeatMs = (index: number): number => repeatDurations[index + 1] ?? 0;
  const extendSpan = (span: Span, index: number): Span => ({ start: span.start, end: span.end + getRepeatMs(index) });
  const spans = resolveSpans(
    mainIndexes.map((index) => {
      const { prior, fixed } = cues[index];
      return { ...cues[index], prior: extendSpan(prior, index), fixed: fixed && extendSpan(fixed, index) };
    }),
    mainIndexes.map((index) => detectedSpans[index] && extendSpan(detectedSpans[index], index)),
  );
  return spans.flatMap((span, position) => {
    const repeatMs = getRepeatMs(mainIndexes[position]);
    if (repeatMs === 0) return span;
    const end = Math.max(span.start + 1, span.end - repeatMs);
    return [
      { start: span.start, end },
      { start: end, end: end + repeatMs },
    ];
  });
}
