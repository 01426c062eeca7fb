import type { CueToAlign } from '../../src-shared/alignment';
import { lowerBound, median } from '../../src-shared/numbers';
import { shiftSpan, getSpanDuration, type Span } from '../../src-shared/span';
import { computeFreeBounds, resolveOverlapsBetweenFixed, type TargetSpan } from './resolve-overlaps';
import { attachRollingRepeats } from './rolling-captions';
import { isBeyondVideo, isInsertedCue, getMinDurationMs, getSigningOrder, getValidPrior } from './sentences';

const NEIGHBOURS_FOR_LAG = 3;
/** The most that an undetected cue takes from continuous signing. */
const MAX_RESERVED_MS = 840;

/** Returns a function that gives the median lag of the nearest cues with a span, for any index. */
function createLocalLagEstimator(cues: CueToAlign[], spans: (Span | undefined)[]): (index: number) => number {
  const observations = spans.flatMap((span, index) => {
    if (!span || isInsertedCue(cues[index])) return [];
    const prior = getValidPrior(cues[index]);
    return { index, lag: (span.start - prior.start + span.end - prior.end) / 2 };
  });
  const indices = observations.map(({ index }) => index);
  return (index) => {
    const next = lowerBound(indices, index);
    const neighbours = observations.slice(Math.max(0, next - NEIGHBOURS_FOR_LAG), next + NEIGHBOURS_FOR_LAG);
    return Math.round(median(neighbours.map(({ lag }) => lag))) || 0;
  };
}

/** True if the cue's prior mostly overlaps that of an eligible neighbour. Such overlaps are preserved. */
function isSimultaneous(cues: CueToAlign[], index: number, isEligible: (other: number) => boolean): boolean {
  const prior = getValidPrior(cues[index]);
  return [index - 1, index + 1].some((other) => {
    if (!cues[other] || isInsertedCue(cues[other]) || !isEligible(other)) return false;
    const { start, end } = getValidPrior(cues[other]);
    const overlapMs = Math.min(prior.end, end) - Math.max(prior.start, start);
    return overlapMs > Math.min(getSpanDuration(prior), end - start) / 2;
  });
}

/**
 * Adds to `detected` a placeholder for each of the `undetected` cues, so that its neighbours leave it room: its
 * reading time, up to MAX_RESERVED_MS. A placeholder lies between its neighbours, and moves them only if they are closer.
 */
function reserveRoom(
  detected: (TargetSpan | undefined)[],
  undetected: (TargetSpan | undefined)[],
): (TargetSpan | undefined)[] {
  const bounds = computeFreeBounds(detected, { start: -Infinity, end: Infinity });
  let previousEnd = 0;
  return detected.map((target, index) => {
    if (target) previousEnd = target.end;
    const cue = undetected[index];
    if (!cue) return target;
    const minDurationMs = Math.min(cue.minDurationMs, MAX_RESERVED_MS);
    const start = Math.min(previousEnd, bounds[index].end);
    previousEnd = start + minDurationMs;
    return { start, end: previousEnd, minDurationMs };
  });
}

/**
 * Moves the spans that are not `isResolved` into the video, in place, with starts between those of their neighbours.
 * These are cues that overlapped in the input, or that lie beyond the video.
 */
function enforceOrderAndBounds(
  cues: CueToAlign[],
  spans: Span[],
  isResolved: (index: number) => boolean,
  durationMs: number,
): void {
  const moveStart = (index: number, start: number) => {
    const minDurationMs = getMinDurationMs(cues[index]);
    const end = Math.max(spans[index].end, start + minDurationMs);
    spans[index] = {
      start,
      end: isBeyondVideo(cues[index], durationMs) ? end : Math.max(start + 1, Math.min(end, durationMs)),
    };
  };
  let earliest = 0;
  cues.forEach((_, index) => {
    if (!isResolved(index)) moveStart(index, Math.max(spans[index].start, earliest));
    earliest = spans[index].start;
  });
  let latest = Infinity;
  for (let index = cues.length - 1; index >= 0; index--) {
    const cue = cues[index];
    const previousStart = index > 0 && isResolved(index - 1) ? spans[index - 1].start : 0;
    const lastStart = isBeyondVideo(cue, durationMs)
      ? Infinity
      : Math.max(durationMs - getMinDurationMs(cue), previousStart);
    if (!isResolved(index)) moveStart(index, Math.max(0, Math.min(spans[index].start, latest, lastStart)));
    latest = spans[index].start;
  }
}

/**
 * Converts `detectedSpans` to final spans: fixed cues unchanged, and the rest ordered, readable and inside the video.
 * An undetected cue is shifted by the local lag, and displaces detected ones only to avoid an overlap.
 */
function resolveSpans(inputCues: CueToAlign[], detectedSpans: (Span | undefined)[], durationMs: number): Span[] {
  const order = getSigningOrder(inputCues);
  const cues = order.map((index) => inputCues[index]);
  const orderedSpans = order.map((index) => inputCues[index].fixed ?? detectedSpans[index]);
  const getLocalLag = createLocalLagEstimator(cues, orderedSpans);
  const targets = cues.map((cue, index) => ({
    ...(orderedSpans[index] ?? shiftSpan(getValidPrior(cue), getLocalLag(index))),
    minDurationMs: getMinDurationMs(cue),
  }));
  const selectTargets = (isDetected: boolean) =>
    targets.map((target, index) => {
      const isIncluded = !!orderedSpans[index] === isDetected && !isBeyondVideo(cues[index], durationMs);
      return isIncluded && !isSimultaneous(cues, index, (other) => !isDetected || !!orderedSpans[other])
        ? target
        : undefined;
    });

  const video = { start: 0, end: durationMs };
  const fixedSpans = cues.map(({ fixed }) => fixed);
  const [detected, undetected] = [selectTargets(true), selectTargets(false)];
  const signed = resolveOverlapsBetweenFixed(fixedSpans, reserveRoom(detected, undetected), video).map((span, index) =>
    undetected[index] ? undefined : span,
  );
  const resolved = resolveOverlapsBetweenFixed(signed, undetected, video);
  const spans = resolved.map((span, index) => span ?? targets[index]);
  enforceOrderAndBounds(cues, spans, (index) => !!resolved[index], durationMs);

  const result: Span[] = Array(inputCues.length);
  order.forEach((index, position) => (result[index] = { start: spans[position].start, end: spans[position].end }));
  return result;
}

/** Returns the final span of each of `cues`. See `resolveSpans`. */
export const postprocessSpans = (cues: CueToAlign[], detectedSpans: (Span | undefined)[], durationMs: number): Span[] =>
  attachRollingRepeats(cues, detectedSpans, (mainCues, mainSpans) => resolveSpans(mainCues, mainSpans, durationMs));
