// Assigns text in another language to a project's cues.
import { getCaptionText, isCaptionDraft, setCaption } from '../captions';
import { getCueSpan, type Caption, type Cue } from '../cue';
import { lowerBound, sum } from '../numbers';
import { getSpanDuration, type Span } from '../span';
import { splitTaggedText } from '../style-tags';
import type { TimedCaption } from '../text-api';
import { findNearestCutPoint } from './line-breaks';

/** At this IoU a caption belongs to one cue alone, even if it covers others that are shown at the same time. */
const SAME_CUE_IOU = 0.8;
/** The fraction of a span that must be overlapped for a match. */
const MIN_COVERAGE = 0.5;

export interface CaptionMatch {
  /** By index in the list of spans. */
  captions: Map<number, Caption>;
  /** The sum of each caption's best IoU. */
  score: number;
}

/** Negative for spans that lie apart. */
const getOverlap = (a: Span, b: Span): number => Math.min(a.end, b.end) - Math.max(a.start, b.start);

const getIou = (a: Span, b: Span): number =>
  Math.max(0, getOverlap(a, b)) / Math.max(1, Math.max(a.end, b.end) - Math.min(a.start, b.start));

/** Cuts `text` into one part for each weight. */
function divideText(text: string, weights: number[], language: string): string[] {
  let remainder = text;
  return weights.map((weight, index) => {
    if (index === weights.length - 1) return remainder;
    const offset = findNearestCutPoint(remainder, weight / (sum(weights.slice(index)) || 1), language);
    const [part, rest] = splitTaggedText(remainder, offset);
    remainder = rest;
    return part;
  });
}

/**
 * Gives each caption to the span that it overlaps most, or divides it among the spans that it covers. No text is lost:
 * one that overlaps nothing goes to the nearest span. Text that was divided or matched weakly is a draft.
 */
export function matchCaptionsToSpans(spans: Span[], timedCaptions: TimedCaption[], language: string): CaptionMatch {
  const sorted = spans.map((span, index) => ({ ...span, index })).sort((a, b) => a.start - b.start);
  const starts = sorted.map(({ start }) => start);
  let maxEnd = -Infinity;
  const prefixMaxEnds = sorted.map(({ end }) => (maxEnd = Math.max(maxEnd, end)));
  const match: CaptionMatch = { captions: new Map(), score: 0 };
  if (spans.length === 0) return match;

  for (const caption of timedCaptions.toSorted((a, b) => a.start - b.start)) {
    const from = Math.max(0, lowerBound(prefixMaxEnds, caption.start) - 1);
    const nearby = sorted.slice(from, Math.max(from, lowerBound(starts, caption.end)) + 1);
    // Among spans with the same times, one that has no text yet comes first.
    const [mostSimilar] = nearby.toSorted(
      (a, b) => getIou(b, caption) - getIou(a, caption) || +match.captions.has(a.index) - +match.captions.has(b.index),
    );
    const [mostOverlapped] = nearby.toSorted((a, b) => getOverlap(b, caption) - getOverlap(a, caption));
    const covered = nearby.filter((span) => getOverlap(span, caption) > MIN_COVERAGE * getSpanDuration(span));
    const iou = getIou(mostSimilar, caption);
    const targets = iou >= SAME_CUE_IOU ? [mostSimilar] : covered.length > 1 ? covered : [mostOverlapped];
    const isWeak = getOverlap(targets[0], caption) < MIN_COVERAGE * getSpanDuration(caption);
    match.score += iou;
    divideText(caption.text, targets.map(getSpanDuration), language).forEach((part, partIndex) => {
      if (!part) return;
      const { index } = targets[partIndex];
      const previous = match.captions.get(index);
      const text = previous ? `${previous.text}\n${part}` : part;
      const isDraft = previous?.draft || caption.isDraft || isWeak || targets.length > 1;
      match.captions.set(index, isDraft ? { text, draft: true } : { text });
    });
  }
  return match;
}

/** `timedCaptions` may be timed to the speech or to the signing, so the priors and the current spans are both tried. */
export function matchCaptionsByTime(
  cues: readonly Cue[],
  timedCaptions: TimedCaption[],
  language: string,
): Map<number, Caption> {
  const [byPrior, byCurrent] = [cues.map((cue) => cue.prior ?? getCueSpan(cue)), cues.map(getCueSpan)].map((spans) =>
    matchCaptionsToSpans(spans, timedCaptions, language),
  );
  return (byPrior.score > byCurrent.score ? byPrior : byCurrent).captions;
}

/** `captions` is by cue index. A draft never replaces checked text. */
export const applyCaptions = (cues: readonly Cue[], language: string, captions: Map<number, Caption>): Cue[] =>
  cues.map((cue, index) => {
    const caption = captions.get(index);
    const hasCheckedText = getCaptionText(cue, language) !== '' && !isCaptionDraft(cue, language);
    return !caption || (caption.draft && hasCheckedText) ? cue : setCaption(cue, language, caption);
  });
