import type { Span } from '../../../src-shared/span';
import type { TimeMap } from './time-map';

export const MAX_OFFSET_MS = 600_000;
/** A negative jump that is this much larger than the pause before a cue would put the cues out of order. */
const ORDER_TOLERANCE_MS = 2000;

/** Ratios between the frame rates 25, 24 and 23.976. The first is 1. */
export const FRAME_RATE_SCALES = [1, 25_025 / 24_000, 24_000 / 25_025, 25 / 24, 24 / 25, 1.001, 1 / 1.001];

/** A pause between cues that is this long may well be an advertising break. */
export const LONG_PAUSE_MS = 10_000;

export interface OffsetSearch {
  /** In ascending order of `start`. */
  spans: Span[];
  scale: number;
  /** Offsets are multiples of this. */
  cellMs: number;
  /** The length of the video, in cells. */
  cellCount: number;
  /** Adds to `scores[i]` the score of span `index` when it lies from cell `startCell + i` to `endCell + i`. */
  addScores: (index: number, startCell: number, endCell: number, scores: Float64Array) => void;
  /** The cost of a change of offset after a pause of `pauseMs` between spans, and of one that cuts cues out. */
  getBreakCost: (pauseMs: number) => number;
  cutCost: number;
}

export interface ScoredTimeMap {
  map: TimeMap;
  /** The total score of the spans, less the cost of the breaks. */
  score: number;
}

export interface OffsetSearchResult extends ScoredTimeMap {
  /** The total score without breaks, for each offset from `minOffsetMs` on. */
  constantScores: Float64Array;
  minOffsetMs: number;
  cellMs: number;
}

/** A run of spans with one offset. */
interface Segment {
  firstSpan: number;
  offsetIndex: number;
  previous?: Segment;
}

/**
 * Finds the piecewise constant offset with the highest score, by the Viterbi algorithm. It takes time proportional to
 * the number of spans times the number of offsets, and memory proportional to their sum.
 */
export function searchOffsets({
  spans,
  scale,
  cellMs,
  cellCount,
  addScores,
  getBreakCost,
  cutCost,
}: OffsetSearch): OffsetSearchResult {
  const toCell = (timeMs: number) => Math.round((scale * timeMs) / cellMs);
  // Further offsets would move every span out of the video.
  const minOffset = Math.max(-Math.round(MAX_OFFSET_MS / cellMs), Math.min(0, -toCell(spans[spans.length - 1].end)));
  const maxOffset = Math.min(Math.round(MAX_OFFSET_MS / cellMs), Math.max(0, cellCount - toCell(spans[0].start)));
  const count = maxOffset - minOffset + 1;
  const [totals, constantScores, scores, runningMax] = [0, 1, 2, 3].map(() => new Float64Array(count));
  const firstSpans = new Int32Array(count);
  const previousSegments = new Array<Segment | undefined>(count).fill(undefined);
  const runningBest = new Array<Segment | undefined>(count).fill(undefined);

  /** Fills `runningMax[i]` and `runningBest[i]` with the best path whose offset index is at most `i`. */
  const updateRunningMax = () => {
    let [max, best]: [number, Segment | undefined] = [-Infinity, undefined];
    for (let i = 0; i < count; i++) {
      // Only the top of a slope can be the best predecessor by much, so only it gets a record.
      if (totals[i] > max && !(totals[i + 1] > totals[i])) {
        max = totals[i];
        best = { firstSpan: firstSpans[i], offsetIndex: i, previous: previousSegments[i] };
      }
      runningMax[i] = max;
      runningBest[i] = best;
    }
  };

  spans.forEach((span, index) => {
    if (index > 0) {
      updateRunningMax();
      const pauseMs = Math.max(0, span.start - spans[index - 1].end);
      const breakCost = getBreakCost(pauseMs);
      const maxDrop = Math.round((pauseMs + ORDER_TOLERANCE_MS) / cellMs);
      const cutTotal = runningMax[count - 1] - cutCost;
      for (let i = 0; i < count; i++) {
        const limit = Math.min(i + maxDrop, count - 1);
        const breakTotal = runningMax[limit] - breakCost;
        if (breakTotal <= totals[i] && cutTotal <= totals[i]) continue;
        totals[i] = Math.max(breakTotal, cutTotal);
        previousSegments[i] = runningBest[breakTotal >= cutTotal ? limit : count - 1];
        firstSpans[i] = index;
      }
    }
    addScores(index, toCell(span.start) + minOffset, toCell(span.end) + minOffset, scores.fill(0));
    for (let i = 0; i < count; i++) {
      totals[i] += scores[i];
      constantScores[i] += scores[i];
    }
  });

  updateRunningMax();
  const segments: TimeMap['segments'] = [];
  for (let segment = runningBest[count - 1]; segment; segment = segment.previous) {
    segments.unshift({ fromMs: spans[segment.firstSpan].start, offsetMs: (minOffset + segment.offsetIndex) * cellMs });
  }
  return {
    map: { scale, segments },
    score: runningMax[count - 1],
    constantScores,
    minOffsetMs: minOffset * cellMs,
    cellMs,
  };
}

/** Adds `weight * values[firstCell + i]` to `scores[i]`. Cells outside `values` take its first or last value. */
export function addShifted(scores: Float64Array, values: Float64Array, firstCell: number, weight: number): void {
  const last = values.length - 1;
  for (let i = 0; i < scores.length; i++) {
    const cell = firstCell + i;
    scores[i] += weight * values[cell < 0 ? 0 : cell > last ? last : cell];
  }
}

/** Returns the best map without breaks among those whose offset is from `fromMs` to `toMs`. */
export function findBestConstantMap(result: OffsetSearchResult, fromMs = -Infinity, toMs = Infinity): ScoredTimeMap {
  const { constantScores, minOffsetMs, cellMs, map } = result;
  let best = { offsetMs: 0, score: -Infinity };
  constantScores.forEach((score, i) => {
    const offsetMs = minOffsetMs + i * cellMs;
    if (offsetMs >= fromMs && offsetMs <= toMs && score > best.score) best = { offsetMs, score };
  });
  return { map: { scale: map.scale, segments: [{ fromMs: 0, offsetMs: best.offsetMs }] }, score: best.score };
}
