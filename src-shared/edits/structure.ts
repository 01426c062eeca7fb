import { getCaptionText, isCaptionDraft, setCaption } from '../captions';
import {
  getCueSpan,
  getCueText,
  getDraftConfidence,
  getTypedMarkup,
  isConfirmed,
  isDraft,
  getUserText,
  type Cue,
} from '../cue';
import { clamp } from '../numbers';
import { getSpanDuration, type Span } from '../span';
import { formatStyleTags, parseStyleTags, splitTaggedText } from '../style-tags';
import { findNearestCutPoint } from './line-breaks';
import {
  adjustSpan,
  setConfirmedSpan,
  reorderMovedCues,
  setUnconfirmedSpan,
  MIN_CUE_DURATION_MS,
  ensurePositiveDuration,
  type CueIdSet,
} from './timing';

const NEW_CUE_MS = 2000;

export const getNextCueId = (cues: readonly Cue[]): number => cues.reduce((max, cue) => Math.max(max, cue.id + 1), 0);

export const canSplitCue = (cue: Cue): boolean => getSpanDuration(getCueSpan(cue)) >= 2 * MIN_CUE_DURATION_MS;

export const canSplitSpan = ({ start, end }: Span, time: number): boolean =>
  time >= start + MIN_CUE_DURATION_MS && time <= end - MIN_CUE_DURATION_MS;

function splitSpan<Kind extends Span>(span: Kind | undefined, fraction: number): [Kind?, Kind?] {
  if (!span) return [];
  const cut = Math.round(span.start + fraction * getSpanDuration(span));
  return [
    { ...span, end: cut },
    { ...span, start: cut },
  ];
}

const splitText = (text: string | undefined, getOffset: (text: string) => number): [string?, string?] =>
  text === undefined ? [] : [text.slice(0, getOffset(text)).trimEnd(), text.slice(getOffset(text)).trimStart()];

export interface SplitPosition {
  time?: number;
  /** An offset in the displayed text, or in the caption in `captionLanguage`. */
  character?: number;
  captionLanguage?: string;
  /** The language of the main text. */
  language?: string;
}

/** Returns `half` with its part of each caption of `cue`. */
function splitCaptions(cue: Cue, half: Cue, halfIndex: 0 | 1, fraction: number, position: SplitPosition): Cue {
  return Object.entries(cue.captions ?? {}).reduce((part, [language, caption]) => {
    const caret = language === position.captionLanguage ? position.character : undefined;
    const offset = caret ?? findNearestCutPoint(caption.text, fraction, language);
    return setCaption(part, language, { ...caption, text: splitTaggedText(caption.text, offset)[halfIndex] });
  }, half);
}

/**
 * Splits a cue at `position.time`, at text offset `position.character`, or both. A missing value is interpolated from
 * the other, or defaults to the midpoint.
 */
export function splitCue(cue: Cue, newId: number, position: SplitPosition = {}): [Cue, Cue] {
  const span = getCueSpan(cue);
  const text = getCueText(cue);
  const timeFraction = position.time === undefined ? undefined : (position.time - span.start) / getSpanDuration(span);
  const { language, captionLanguage } = position;
  const caret = captionLanguage ? undefined : position.character;
  const captionFraction =
    captionLanguage && position.character
      ? position.character / getCaptionText(cue, captionLanguage).length
      : undefined;
  const character = caret ?? findNearestCutPoint(text, captionFraction ?? timeFraction ?? 0.5, language);
  const textFraction = character > 0 && character < text.length ? character / text.length : 0.5;
  const margin = MIN_CUE_DURATION_MS / getSpanDuration(span);
  const fraction = clamp(timeFraction ?? textFraction, margin, 1 - margin);
  const getCutOffset = (other: string) =>
    other === text ? character : findNearestCutPoint(other, textFraction, language);
  const { translation } = cue;
  const markup = getTypedMarkup(cue);

  const createHalf = (halfIndex: 0 | 1): Cue => {
    const half: Cue = {
      ...cue,
      id: halfIndex === 0 ? cue.id : newId,
      prior: splitSpan(cue.prior, fraction)[halfIndex],
      predicted: splitSpan(cue.predicted, fraction)[halfIndex],
      translation: translation && {
        ...translation,
        choices: translation.choices.map((choice) => splitText(choice, getCutOffset)[halfIndex] as string),
      },
      text: {
        ...cue.text,
        prior: splitText(cue.text.prior, getCutOffset)[halfIndex],
        draft: splitText(cue.text.draft, getCutOffset)[halfIndex],
        edited: (markup === undefined
          ? splitText(cue.text.edited, getCutOffset)
          : splitTaggedText(markup, getCutOffset(markup)))[halfIndex],
      },
    };
    const part = splitCaptions(cue, half, halfIndex, textFraction, position);
    const partSpan = splitSpan(span, fraction)[halfIndex] as Span;
    if (position.time !== undefined) return adjustSpan(part, partSpan);
    return cue.edited ? setUnconfirmedSpan(part, partSpan) : part;
  };
  return [createHalf(0), createHalf(1)];
}

export const splitCueById = (cues: readonly Cue[], id: number, position?: SplitPosition): Cue[] =>
  cues.flatMap((cue) => (cue.id === id && canSplitCue(cue) ? splitCue(cue, getNextCueId(cues), position) : cue));

function getBoundingSpan(spans: (Span | undefined)[]): Span | undefined {
  const definedSpans = spans.filter((span) => span !== undefined);
  if (definedSpans.length === 0) return undefined;
  return definedSpans.reduce((a, b) => ({ start: Math.min(a.start, b.start), end: Math.max(a.end, b.end) }));
}

function joinTexts(texts: (string | undefined)[]): string | undefined {
  if (texts.every((text) => text === undefined)) return undefined;
  return texts.filter(Boolean).join('\n');
}

/** The first hypothesis joins the displayed texts. Hypothesis n joins the nth alternative of every draft. */
function joinTranslations(parts: Cue[]): Cue['translation'] {
  const drafts = parts.filter((part) => getDraftConfidence(part) !== undefined);
  if (drafts.length === 0) return undefined;
  const getHypotheses = (part: Cue) => {
    const { choices = [], picked = 0 } = (isDraft(part) && part.translation) || {};
    return [getCueText(part), ...choices.toSpliced(picked, 1)];
  };
  const lists = parts.map(getHypotheses);
  const count = lists.reduce((max, list) => Math.max(max, list.length), 0);
  return {
    choices: Array.from({ length: count }, (_, rank) => joinTexts(lists.map((list) => list[rank] ?? list[0])) ?? ''),
    confidence: drafts.reduce((min, part) => Math.min(min, getDraftConfidence(part) as number), 1),
  };
}

/** If any part is a draft, the merged text is a draft. The user text of the other parts is retained. */
function mergeTextFields(parts: Cue[]): Cue['text'] {
  const prior = joinTexts(parts.map((part) => part.text.prior));
  const [displayedText, userText] = [getCueText, getUserText].map((read) => joinTexts(parts.map(read)));
  const userFields = userText === prior ? { prior } : { prior, edited: userText };
  const staysDraft = displayedText ? parts.some((part) => isDraft(part) && getCueText(part)) : parts.some(isDraft);
  if (!staysDraft) return displayedText === prior ? { prior } : { prior, edited: displayedText };
  return { ...userFields, draft: displayedText, ...('edited' in userFields && { draftFirst: true }) };
}

/** A merged caption is a draft if any part is. Each part's tags are balanced, so that they do not reach the next. */
function mergeCaptions(joined: Cue, parts: Cue[]): Cue {
  const languages = new Set(parts.flatMap((part) => Object.keys(part.captions ?? {})));
  return [...languages].reduce((cue, language) => {
    const text = joinTexts(parts.map((part) => formatStyleTags(parseStyleTags(getCaptionText(part, language))))) ?? '';
    const isDraft = parts.some((part) => isCaptionDraft(part, language));
    return setCaption(cue, language, isDraft ? { text, draft: true } : { text });
  }, joined);
}

/** Joins the given cues and all that lie between them. */
export function mergeCues(cues: readonly Cue[], ids: CueIdSet): Cue[] {
  const [first, last] = [cues.findIndex((cue) => ids.has(cue.id)), cues.findLastIndex((cue) => ids.has(cue.id))];
  if (first === last) return [...cues];
  const parts = cues.slice(first, last + 1);
  const predicted = getBoundingSpan(parts.map((part) => part.predicted));
  const confidences = parts.flatMap((part) => part.predicted?.confidence ?? []);
  const confidence = confidences.length > 0 ? confidences.reduce((min, value) => Math.min(min, value)) : undefined;
  let joined: Cue = {
    id: parts[0].id,
    sourceIndex: parts.find((part) => part.sourceIndex !== undefined)?.sourceIndex,
    prior: getBoundingSpan(parts.map((part) => part.prior)),
    predicted: predicted && { ...predicted, confidence },
    signed: parts.every((part) => part.signed === parts[0].signed) ? parts[0].signed : undefined,
    text: mergeTextFields(parts),
    replacesStyles: parts.find((part) => part.replacesStyles)?.replacesStyles,
    position: parts[0].position,
    speaker: parts[0].speaker,
    translation: joinTranslations(parts),
    hints: parts.some((part) => part.hints) ? [...new Set(parts.flatMap((part) => part.hints ?? []))] : undefined,
  };
  joined = mergeCaptions(joined, parts);
  if (parts.some((part) => part.edited))
    joined = (parts.every(isConfirmed) && !isDraft(joined) ? setConfirmedSpan : setUnconfirmedSpan)(
      joined,
      ensurePositiveDuration(getBoundingSpan(parts.map(getCueSpan)) as Span),
    );
  return reorderMovedCues(cues.toSpliced(first, parts.length, joined), new Set([joined.id]));
}

/** Returns a span for a new cue that starts at `time` and ends after NEW_CUE_MS or at the next cue. */
export function findFreeSpan(cues: readonly Cue[], time: number, durationMs: number): Span {
  const start = clamp(time, 0, Math.max(0, durationMs - MIN_CUE_DURATION_MS));
  const next = cues.map(getCueSpan).find((span) => span.start >= start + MIN_CUE_DURATION_MS)?.start ?? Infinity;
  return ensurePositiveDuration({ start, end: Math.min(start + NEW_CUE_MS, next, durationMs) });
}

export function insertEmptyCue(cues: readonly Cue[], id: number, span: Span): Cue[] {
  const index = cues.findLastIndex((cue) => getCueSpan(cue).start <= span.start) + 1;
  return reorderMovedCues(
    cues.toSpliced(index, 0, setUnconfirmedSpan({ id, text: { edited: '' } }, span)),
    new Set([id]),
  );
}

export const removeCues = (cues: readonly Cue[], ids: CueIdSet): Cue[] => cues.filter((cue) => !ids.has(cue.id));

/** For two cues that were signed in the other order. Each keeps its length, and together they cover the same time. */
export function swapWithNext(cues: readonly Cue[], id: number): Cue[] {
  const index = cues.findIndex((cue) => cue.id === id);
  if (index < 0 || index + 1 >= cues.length) return [...cues];
  const [first, second] = [cues[index], cues[index + 1]];
  const [early, late] = [first, second].map((cue) => ensurePositiveDuration(getCueSpan(cue)));
  const { start, end } = getBoundingSpan([early, late]) as Span;
  const swapped = [
    setUnconfirmedSpan(second, { start, end: start + getSpanDuration(late) }),
    setUnconfirmedSpan(first, { start: end - getSpanDuration(early), end }),
  ];
  return reorderMovedCues(cues.toSpliced(index, 2, ...swapped), new Set([first.id, second.id]));
}
