import type { CueToAlign, SpanPrediction } from '../../src-shared/alignment';
import { getSpanDuration, type Span } from '../../src-shared/span';
import { isSigned } from '../../src-shared/unsigned';
import { calibrateConfidence, type CalibrationKind } from './calibration';
import type { AlignedSentence } from './global/align';
import { postprocessSpans } from './postprocess-spans';
import { isRollingRepeat } from './rolling-captions';
import { getValidPrior } from './sentences';
import type { TrackedVideo } from './tracked-video';

/** For a cue that should be signed, but whose signing was not found. */
const UNDETECTED_CONFIDENCE = 0.1;
const MAX_CLOSED_GAP_MS = 240;

/** Maps a cue's `prior` linearly from the sentence's speech span to its aligned `span`. */
function mapCueSpan(prior: Span, sentence: Span, span: Span): Span {
  const mapTime = (time: number) =>
    Math.round(span.start + ((time - sentence.start) * getSpanDuration(span)) / getSpanDuration(sentence));
  return { start: mapTime(prior.start), end: mapTime(prior.end) };
}

/** Joins the parts of a spoken sentence where their edges differ by less than the chain can resolve. */
function closeSmallGaps(sentences: AlignedSentence[], spans: (Span | undefined)[]): void {
  sentences.forEach(({ cues, open, decision }, i) => {
    const [previous, span] = [spans[sentences[i - 1]?.cues.at(-1) ?? -1], spans[cues[0]]];
    if (
      open.start &&
      decision.alignedProbability <= 0.5 &&
      previous &&
      span &&
      span.start > previous.end &&
      span.start - previous.end < MAX_CLOSED_GAP_MS
    )
      previous.end = span.start;
  });
}

/**
 * Turns aligned `sentences` into one prediction for each of `cues`. `syncedCues` are the same cues after the coarse
 * sync. A cue that is not meant to be signed, such as `[music]`, has no confidence.
 */
export function createPredictions(
  cues: CueToAlign[],
  syncedCues: CueToAlign[],
  sentences: AlignedSentence[],
  video: Pick<TrackedVideo, 'durationMs' | 'getSignerCoverage'>,
  calibration: CalibrationKind,
): SpanPrediction[] {
  const detectedSpans: (Span | undefined)[] = [];
  const confidences = cues.map((cue): number | undefined =>
    cue.fixed ? 1 : isSigned(cue) ? UNDETECTED_CONFIDENCE : undefined,
  );
  for (const { cues: members, prior, fixed, decision } of sentences) {
    const signerCoverage = video.getSignerCoverage(decision.span);
    if (fixed || decision.skipProbability > 0.5 || signerCoverage < 0.5) continue;
    for (const index of members) {
      const span = mapCueSpan(getValidPrior(syncedCues[index]), prior, decision.span);
      // A cue's own edges inside its sentence are only interpolated, which matters the more the shorter the cue is.
      const fraction = getSpanDuration(span) / getSpanDuration(decision.span) || 0;
      const probability =
        decision.matchProbability * (1 - decision.skipProbability) * signerCoverage * fraction ** 0.25;
      detectedSpans[index] = span;
      confidences[index] = calibrateConfidence(probability, calibration);
    }
  }
  for (const index of cues.keys()) if (isRollingRepeat(cues, index)) confidences[index] = undefined;
  closeSmallGaps(sentences, detectedSpans);
  // A file that is already aligned is returned unchanged, including its overlaps.
  const isAlreadyAligned =
    sentences.every(({ decision }) => decision.alignedProbability > 0.5) &&
    syncedCues.every(
      ({ prior, fixed }) => !fixed && prior.start >= 0 && getSpanDuration(prior) > 0 && prior.end <= video.durationMs,
    );
  const spans = isAlreadyAligned
    ? syncedCues.map(({ prior }) => prior)
    : postprocessSpans(syncedCues, detectedSpans, video.durationMs);
  return spans.map(({ start, end }, index) => ({ start, end, confidence: confidences[index] }));
}
