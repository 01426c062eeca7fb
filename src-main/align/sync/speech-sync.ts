import { mean } from '../../../src-shared/numbers';
import { getSpanDuration, type Span } from '../../../src-shared/span';
import { STEP_MS } from '../../../src-shared/track';
import { cumulativeSum } from '../evidence/evidence';
import { createWindowMean } from '../evidence/motion';
import {
  addShifted,
  FRAME_RATE_SCALES,
  findBestConstantMap,
  LONG_PAUSE_MS,
  searchOffsets,
  type OffsetSearchResult,
} from './offset-search';
import { locateCuts } from './locate-cuts';
import { IDENTITY_MAP, zeroSmallOffsets, type TimeMap } from './time-map';

/** What the audio says about a set of subtitles. */
export interface SpeechSync {
  /** Puts the subtitles onto the speech. Undefined if nothing does. */
  map?: TimeMap;
  /** The speech has pauses enough that subtitles which are timed to it would be found. */
  isConclusive: boolean;
}

const BASELINE_RADIUS_STEPS = 75;
/** Costs and thresholds, in standard deviations of one span's score at a wrong offset. */
const COST = { break: 11, breakAtPause: 7, cut: 16, scale: 6, offset: 5 };
/** A match is at least this many standard deviations above a wrong offset. */
const MIN_Z_SCORE = 5;
/** Audio whose span scores vary less than this, such as silence or a steady tone, has no pauses to match. */
const MIN_SCORE_STD_DEV = 0.05;
/** Subtitles this close to the speech are left where they are. */
const TOLERANCE_MS = 800;
const MIN_CONCLUSIVE = { spanCount: 40, pauseFraction: 0.05 };
const CELL_STEPS = 2;
const CELL_MS = CELL_STEPS * STEP_MS;

/**
 * Finds the offset, frame-rate ratio and breaks that put `spans` onto the speech. A span scores by the speech inside it
 * and by the pauses at its edges, which is all that continuous speech offers.
 * @param activity The probability of speech at each step.
 */
export function syncToSpeech(spans: Span[], activity: Float32Array): SpeechSync {
  const meanActivity = createWindowMean(activity);
  const cellCount = Math.floor(activity.length / CELL_STEPS);
  const toCells = (getValue: (step: number) => number) =>
    Float64Array.from({ length: cellCount + 1 }, (_, cell) => getValue(cell * CELL_STEPS));
  const meanPresence = createWindowMean(activity.map(() => 1));
  const getBaseline = (step: number) =>
    meanActivity(step, -BASELINE_RADIUS_STEPS, BASELINE_RADIUS_STEPS) /
      meanPresence(step, -BASELINE_RADIUS_STEPS, BASELINE_RADIUS_STEPS) || 0;
  const inside = cumulativeSum(
    toCells((step) => ((meanActivity(step, 0, CELL_STEPS) - getBaseline(step)) * CELL_MS) / 1000),
  );
  const onset = toCells((step) =>
    step > 0 && step < cellCount * CELL_STEPS ? meanActivity(step, 0, 6) - meanActivity(step, -4, 0) : 0,
  );
  const offset = toCells((step) =>
    step > 0 && step < cellCount * CELL_STEPS ? meanActivity(step, -6, 0) - meanActivity(step, 0, 4) : 0,
  );
  const [startScores, endScores] = [
    onset.map((value, cell) => value - inside[cell]),
    offset.map((value, cell) => value + inside[cell]),
  ];

  const typicalCells = Math.round(mean(spans.map(getSpanDuration)) / CELL_MS);
  const samples = startScores
    .subarray(0, Math.max(0, cellCount - typicalCells))
    .map((value, cell) => value + endScores[cell + typicalCells]);
  const stdDev = Math.sqrt(mean(samples.map((value) => value * value)));
  const isConclusive =
    spans.length >= MIN_CONCLUSIVE.spanCount &&
    mean(activity.map((value) => 1 - value)) >= MIN_CONCLUSIVE.pauseFraction;
  if (!(stdDev > MIN_SCORE_STD_DEV)) return { isConclusive: false };

  const search = (scale: number): OffsetSearchResult =>
    searchOffsets({
      spans,
      scale,
      cellMs: CELL_MS,
      cellCount,
      getBreakCost: (pauseMs) => (pauseMs < LONG_PAUSE_MS ? COST.break : COST.breakAtPause),
      cutCost: COST.cut,
      addScores(_, startCell, endCell, scores) {
        addShifted(scores, startScores, startCell, 1 / stdDev);
        addShifted(scores, endScores, endCell, 1 / stdDev);
      },
    });
  const unscaled = search(1);
  const identityScore = findBestConstantMap(unscaled, -TOLERANCE_MS, TOLERANCE_MS).score;
  const isSignificant = (score: number) =>
    score / Math.sqrt(Math.min(spans.length, cellCount / typicalCells)) >= MIN_Z_SCORE;
  if (isSignificant(identityScore) && identityScore >= unscaled.score - COST.offset)
    return { map: IDENTITY_MAP, isConclusive };

  const scoreSpan = ({ start, end }: Span) =>
    (startScores[Math.round(start / CELL_MS)] + endScores[Math.round(end / CELL_MS)] || 0) / stdDev;
  const best = FRAME_RATE_SCALES.slice(1)
    .map(search)
    .map((result) => ({ ...result, score: result.score - COST.scale }))
    .reduce((best, result) => (result.score > best.score ? result : best), unscaled);
  return {
    map: isSignificant(best.score)
      ? zeroSmallOffsets(locateCuts(best.map, spans, scoreSpan), -TOLERANCE_MS, TOLERANCE_MS)
      : undefined,
    isConclusive,
  };
}
