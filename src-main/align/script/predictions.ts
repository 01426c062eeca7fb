import type { CueToAlign, SpanPrediction } from '../../../src-shared/alignment';
import type { Span } from '../../../src-shared/span';
import { isSigned } from '../../../src-shared/unsigned';
import { resolveOverlapsBetweenFixed } from '../resolve-overlaps';
import { getReadingMs } from '../sentences';
import type { CuePosterior } from './posterior';

/**
 * Returns a prediction for each of `cues`, in order and inside the video. A cue that was not found, such as a stage
 * direction, follows the cue before it, and never displaces one that was found.
 */
export function createScriptPredictions(
  cues: readonly CueToAlign[],
  posteriors: ReadonlyMap<number, CuePosterior>,
  durationMs: number,
): SpanPrediction[] {
  const video = { start: 0, end: durationMs };
  const found = resolveOverlapsBetweenFixed(
    cues.map(({ fixed }) => fixed),
    cues.map(({ text }, index) => {
      const span = posteriors.get(index)?.span;
      return span && { ...span, minDurationMs: getReadingMs(text) };
    }),
    video,
  );
  let previousEnd = 0;
  const targets = cues.map(({ text }, index) => {
    const target = { start: previousEnd, end: previousEnd + getReadingMs(text), minDurationMs: getReadingMs(text) };
    previousEnd = (found[index] ?? target).end;
    return found[index] ? undefined : target;
  });
  const spans = resolveOverlapsBetweenFixed(found, targets, video) as Span[];

  let fixedStart = 0;
  const earliestStarts = cues.map(({ fixed }) => (fixedStart = fixed?.start ?? fixedStart));
  let latestStart = Infinity;
  const predictions = new Array<SpanPrediction>(cues.length);
  for (let index = cues.length - 1; index >= 0; index--) {
    const cue = cues[index];
    const readableStart = Math.max(earliestStarts[index], durationMs - getReadingMs(cue.text));
    latestStart = cue.fixed?.start ?? Math.min(spans[index].start, latestStart, readableStart);
    const confidence = Math.round(1000 * (posteriors.get(index)?.confidence ?? 0)) / 1000;
    predictions[index] = cue.fixed
      ? { start: cue.fixed.start, end: cue.fixed.end, confidence: 1 }
      : { start: latestStart, end: Math.min(spans[index].end, durationMs), ...(isSigned(cue) && { confidence }) };
  }
  return predictions;
}
