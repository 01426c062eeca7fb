import { sum } from '../../../src-shared/numbers';
import type { Span } from '../../../src-shared/span';
import type { TimeMap } from './time-map';

/**
 * Where the subtitles hold a scene that the video lacks, the search may change its offset anywhere in that scene. This
 * moves each such change to the first span after the scene: the one for which the spans that remain score highest.
 * @param scoreSpan Scores a span that is in the video's time.
 */
export function locateCuts({ scale, segments }: TimeMap, spans: Span[], scoreSpan: (span: Span) => number): TimeMap {
  const mapSpan = ({ start, end }: Span, offsetMs: number) => ({
    start: scale * start + offsetMs,
    end: scale * end + offsetMs,
  });
  return {
    scale,
    segments: segments.map((segment, i) => {
      const previous = segments[i - 1];
      if (!previous || segment.offsetMs >= previous.offsetMs) return segment;
      const cutMs = previous.offsetMs - segment.offsetMs;
      const nearby = spans.filter(
        ({ start }) =>
          Math.abs(start - segment.fromMs) <= cutMs &&
          start > previous.fromMs &&
          start < (segments[i + 1]?.fromMs ?? Infinity),
      );
      const [before, after] = [previous, segment].map(({ offsetMs }) => nearby.map((span) => mapSpan(span, offsetMs)));
      const [beforeScores, afterScores] = [before, after].map((mapped) => mapped.map(scoreSpan));
      const totals = nearby.map(
        (_, first) =>
          sum(afterScores.slice(first)) +
          sum(beforeScores.filter((_, j) => j < first && before[j].start < after[first].start)),
      );
      return { ...segment, fromMs: nearby[totals.indexOf(Math.max(...totals))].start };
    }),
  };
}
