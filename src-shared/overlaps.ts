import { getCueSpan, type Cue } from './cue';

const overlapCache = new WeakMap<readonly Cue[], Map<number, number>>();

/**
 * Maps the index of every cue that shares time with another to the index of one such cue, whatever their order in
 * `cues`. The result is cached, so `cues` must not be mutated afterwards.
 */
export function findOverlaps(cues: readonly Cue[]): ReadonlyMap<number, number> {
  let overlaps = overlapCache.get(cues);
  if (overlaps) return overlaps;
  overlapCache.set(cues, (overlaps = new Map()));
  const spans = cues
    .map((cue, index) => ({ start: getCueSpan(cue).start, end: getCueSpan(cue).end, index }))
    .filter(({ start, end }) => end > start)
    .sort((a, b) => a.start - b.start);
  let latestEnding = spans[0];
  for (const span of spans.slice(1)) {
    if (span.start < latestEnding.end) {
      overlaps.set(span.index, latestEnding.index);
      if (!overlaps.has(latestEnding.index)) overlaps.set(latestEnding.index, span.index);
    }
    if (span.end > latestEnding.end) latestEnding = span;
  }
  return overlaps;
}
