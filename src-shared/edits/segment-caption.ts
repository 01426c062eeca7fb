import { LOW_CONFIDENCE_MARKER } from '../draft-markers';
import { sum } from '../numbers';
import { countCharacters, type QualityRules } from '../quality';
import { getSpanDuration, type Span } from '../span';
import { BREAK_COSTS, findBreakPoints, findNearestCutPoint, wrapText } from './line-breaks';
import { MIN_CUE_DURATION_MS } from './timing';

/** Like `BREAK_COSTS`, it is relative to a cost of 1 per cue. */
const UNEVENNESS_COST = 1.5;
/** Joined to the first word, so that no line ends between them. */
const NON_BREAKING_MARKER = LOW_CONFIDENCE_MARKER.replace(' ', '\u00a0');

/** Wraps `text` to `lineLength`. If `isLowConfidence`, the first line reserves space for the exported marker. */
export function wrapDraft(text: string, { lineLength, lines }: QualityRules, isLowConfidence: boolean): string {
  const marker = isLowConfidence ? NON_BREAKING_MARKER : '';
  return wrapText(marker + text.trim(), lineLength || Infinity, { maxLineCount: lines })
    .slice(marker.length)
    .trim();
}

/**
 * Returns each cue's start offset in `text`, then `text.length`, by dynamic programming. No cue exceeds `maxCharacters`
 * or the line limits in `rules`.
 */
function findOptimalCuts(text: string, maxCharacters: number, rules: QualityRules, indent: number): number[] {
  const breakPoints = findBreakPoints(text);
  const points = [0, ...breakPoints.map(({ offset }) => offset), text.length];
  const words = points.slice(1).map((point, index) => {
    const word = text.slice(points[index], point);
    return { paddedLength: countCharacters(word), trimmedLength: countCharacters(word.trimEnd()) };
  });
  const [lineLength, lines] = [rules.lineLength || Infinity, rules.lines || Infinity];
  const targetLength = Math.min(maxCharacters, lineLength * lines, text.length);
  const best = points.map((_, index) => ({ cost: index === 0 ? 0 : Infinity, from: 0 }));
  for (let from = 0; from < words.length; from++) {
    // `phraseWidth` is the part of the line that moves to the next line with the word that it modifies.
    let [line, width, phraseWidth, length] = [1, indent, indent, 0];
    for (let to = from + 1; to <= words.length; to++) {
      const { paddedLength, trimmedLength } = words[to - 1];
      if (length > 0 && width + trimmedLength > lineLength) {
        if (phraseWidth + trimmedLength > lineLength) phraseWidth = 0;
        [line, width] = [line + 1, phraseWidth];
      }
      if (length > 0 && (line > lines || length + trimmedLength > maxCharacters)) break;
      if (from === 0 && to === words.length) return [0, text.length];
      [width, length] = [width + paddedLength, length + paddedLength];
      const endCost = breakPoints[to - 1]?.cost ?? 0;
      phraseWidth = endCost === BREAK_COSTS.insidePhrase ? phraseWidth + paddedLength : 0;
      const cost = best[from].cost + 1 + endCost + UNEVENNESS_COST * (1 - Math.min(length / targetLength, 1)) ** 2;
      if (cost < best[to].cost) best[to] = { cost, from };
    }
  }
  const cuts = [text.length];
  for (let wordIndex = words.length; wordIndex > 0; wordIndex = best[wordIndex].from)
    cuts.unshift(points[best[wordIndex].from]);
  return cuts;
}

/**
 * Splits `text`, which is one paragraph, into wrapped cue texts that satisfy `rules`, preferably at punctuation.
 * `durationMs` is how long the whole text lasts, if that is known. `offset` is where a part starts in `text`.
 */
export function splitCaptionText(
  text: string,
  rules: QualityRules,
  durationMs = 0,
): { text: string; offset: number }[] {
  const cuts = findOptimalCuts(text, (countCharacters(text) * rules.longestMs) / durationMs || Infinity, rules, 0);
  return cuts
    .slice(0, -1)
    .map((offset, index) => ({ text: wrapDraft(text.slice(offset, cuts[index + 1]), rules, false), offset }));
}

/**
 * Divides the span in proportion to `weights`. If a part would be shorter than `minDurationMs`, each part gets that
 * minimum first.
 */
function allocateDurations({ start, end }: Span, weights: number[], minDurationMs: number): Span[] {
  const baseMs = weights.every((weight) => ((end - start) * weight) / sum(weights) >= minDurationMs)
    ? 0
    : minDurationMs;
  const remainingMs = end - start - baseMs * weights.length;
  const getBoundary = (index: number) =>
    Math.round(start + baseMs * index + (remainingMs * sum(weights.slice(0, index))) / sum(weights));
  return weights.map((_, index) => ({ start: getBoundary(index), end: getBoundary(index + 1) }));
}

export interface TranslatedPhrase extends Span {
  /** The end may be extended up to this time to satisfy the reading speed. */
  latestEnd: number;
  /** The draft, then its alternatives. */
  choices: string[];
  isLowConfidence: boolean;
}

/**
 * Splits a translated phrase into cues that satisfy `rules`. Alternatives are split at the same fractions of their
 * length.
 */
export function segmentCaption(phrase: TranslatedPhrase, rules: QualityRules): (Span & { choices: string[] })[] {
  const { start, latestEnd, choices, isLowConfidence } = phrase;
  const [text] = choices;
  const length = countCharacters(text);
  const wrapSegment = (segment: string) => wrapDraft(segment, rules, isLowConfidence);
  const minDurationMs = Math.max(rules.shortestMs, MIN_CUE_DURATION_MS);
  const readingMs = rules.charactersPerSecond && Math.ceil((1000 * length) / rules.charactersPerSecond);

  const maxCueCharacters = (length * rules.longestMs) / getSpanDuration(phrase) || Infinity;
  let cuts = findOptimalCuts(text, maxCueCharacters, rules, isLowConfidence ? NON_BREAKING_MARKER.length : 0);
  if (start + (cuts.length - 1) * minDurationMs > latestEnd) cuts = [0, text.length];

  const neededMs = Math.max(readingMs, (cuts.length - 1) * minDurationMs);
  const end = Math.max(phrase.end, Math.min(start + neededMs, latestEnd));
  const splitHypothesis = (choice: string) => {
    const inner = cuts
      .slice(1, -1)
      .map((cut) => (choice === text ? cut : findNearestCutPoint(choice, cut / text.length)));
    return [0, ...inner].map((from, index) => wrapSegment(choice.slice(from, inner[index])));
  };
  const segments = choices.map(splitHypothesis);
  const weights = segments[0].map((segment) => Math.max(1, countCharacters(segment)));
  return allocateDurations({ start, end }, weights, cuts.length > 2 ? minDurationMs : 0).map((span, index) => ({
    ...span,
    choices: [...new Set(segments.map((hypothesisSegments) => hypothesisSegments[index]))].filter(
      (choice, rank) => choice || rank === 0,
    ),
  }));
}
