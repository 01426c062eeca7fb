import type { CueToAlign } from '../../src-shared/alignment';
import { clamp } from '../../src-shared/numbers';
import { getSpanDuration, type Span } from '../../src-shared/span';
import { isSigned, stripSoundLabels } from '../../src-shared/unsigned';
import { isRollingRepeat } from './rolling-captions';

/** Cues that are aligned as one. */
export interface CueSentence {
  /** Indexes of its cues. */
  cues: number[];
  prior: Span;
  /** When it is spoken, where the audio tells that more exactly than `prior`. */
  spoken?: Span;
  text: string;
  fixed?: Span;
  /** An open edge may lie inside one signed sentence. */
  open: { start: boolean; end: boolean };
}

export const getSentenceKey = ({ prior, text }: CueSentence): string => `${prior.start} ${prior.end} ${text}`;

const READING_MS = { min: 840, max: 7000 };
const MS_PER_CHARACTER = 28;
const MAX_JOINED_MS = 20_000;
/** Cues that continue a sentence are aligned separately if both are at least this long. */
const MIN_ALIGNED_PART_MS = 500;
/** A longer cue is a title, a mistyped time or a full transcript, and is not aligned as a sentence. */
const MAX_CUE_SIZE = { ms: 90_000, characters: 2000 };
const MAX_GAP_MS = 1500;
const NEARBY_CUES = 12;
const ADJACENCY_TOLERANCE_MS = 130;
const SIMULTANEITY_TOLERANCE_MS = 300;
const SENTENCE_END = /\p{Sentence_Terminal}[\s\p{Pe}\p{Pf}"']*$/u;
const CONTINUATION_MARK = /(\.\.\.|…|[,،、，])$/;
const STARTS_LOWER = /^(\.\.\.|…)?\s*\p{Ll}/u;
const NEW_SPEAKER = /^([-–—]|>>)/;

export const getReadingMs = (text: string): number =>
  clamp(MS_PER_CHARACTER * text.length, READING_MS.min, READING_MS.max);

/** A cue with zero or negative duration gets its reading time. */
export const getValidPrior = ({ prior, text }: CueToAlign): Span =>
  getSpanDuration(prior) > 0 ? prior : { start: prior.start, end: prior.start + getReadingMs(text) };

/** The cue's reading time, or its prior duration if that is shorter. */
export const getMinDurationMs = (cue: CueToAlign): number =>
  Math.min(getSpanDuration(getValidPrior(cue)), getReadingMs(cue.text));

/** A cue that the user inserted has no speech time, and says nothing about the lag. */
export const isInsertedCue = ({ prior, fixed }: CueToAlign): boolean =>
  prior.start === fixed?.start && prior.end === fixed.end;

/** The cues' indexes in the order of their speech times. A fixed cue stays where the user put it in the list. */
export function getSigningOrder(cues: CueToAlign[]): number[] {
  let previous = -Infinity;
  const starts = cues.map((cue) => (cue.fixed ? previous : (previous = cue.prior.start)));
  return [...cues.keys()].sort((a, b) => starts[a] - starts[b] || a - b);
}

/**
 * Whether `texts[index]` continues the previous text: by a missing full stop where nearby cues are punctuated,
 * otherwise by a lower-case start where they are capitalised. Undefined where they are neither.
 */
function isContinuation(texts: string[], index: number): boolean | undefined {
  const [text, next] = [texts[index - 1], texts[index]];
  if (NEW_SPEAKER.test(next)) return false;
  const contexts = [texts.slice(Math.max(0, index - NEARBY_CUES), index), texts.slice(index, index + NEARBY_CUES)];
  const startsLowerCase = STARTS_LOWER.test(next) && contexts.flat().some((near) => !STARTS_LOWER.test(near));
  if (SENTENCE_END.test(text)) return startsLowerCase && CONTINUATION_MARK.test(text);
  // Each side is tested separately, because a programme may switch language and style.
  const hasPunctuation = (context: string[]) =>
    context.filter((near) => SENTENCE_END.test(near)).length >=
    (context === contexts[0] ? Math.floor : Math.ceil)(context.length / 4);
  return contexts.every(hasPunctuation) || startsLowerCase || CONTINUATION_MARK.test(text) || undefined;
}

/** A rolling caption begins with the last lines of the one before it, which were signed then. */
function stripRepeatedLines(text: string, before = ''): string {
  const lines = text.split('\n');
  const repeated = lines.findLastIndex(
    (_, count) => count > 0 && `\n${before}`.endsWith(`\n${lines.slice(0, count).join('\n')}`),
  );
  return lines.slice(Math.max(repeated, 0)).join('\n');
}

const isSentenceSized = ({ prior, text }: CueToAlign) =>
  getSpanDuration(prior) <= MAX_CUE_SIZE.ms && text.length <= MAX_CUE_SIZE.characters;

/**
 * Groups the signed cues into sentences, in order. Simultaneous cues, as for two speakers, also form one sentence.
 * A sentence is split into parts, with open edges between them, at cues that last `minPartMs` or more.
 */
export function findSentences(cues: CueToAlign[], minPartMs = Infinity): CueSentence[] {
  const signed = getSigningOrder(cues).filter(
    (index) =>
      isSigned(cues[index]) &&
      !isInsertedCue(cues[index]) &&
      isSentenceSized(cues[index]) &&
      !isRollingRepeat(cues, index),
  );
  const texts = signed.map((index, position) =>
    stripSoundLabels(stripRepeatedLines(cues[index].text, cues[signed[position - 1]]?.text)),
  );
  const sentences: CueSentence[] = [];

  signed.forEach((index, position) => {
    const { fixed } = cues[index];
    const prior = getValidPrior(cues[index]);
    const text = texts[position];
    const last = sentences.at(-1);
    const gap = prior.start - (last?.prior.end ?? -Infinity);
    const continuesLast = last && gap < MAX_GAP_MS && isContinuation(texts, position);
    const isSimultaneous =
      last && prior.start - last.prior.start < Math.min(SIMULTANEITY_TOLERANCE_MS, getSpanDuration(last.prior));
    const isShort = last && Math.min(getSpanDuration(prior), getSpanDuration(last.prior)) < minPartMs;
    if (
      last &&
      !last.fixed &&
      !fixed &&
      (isSimultaneous || (continuesLast && isShort && prior.end - last.prior.start <= MAX_JOINED_MS))
    ) {
      last.cues.push(index);
      last.prior.end = Math.max(last.prior.end, prior.end);
      last.text += ` ${text}`;
      return;
    }
    const isOpen = continuesLast ?? gap < ADJACENCY_TOLERANCE_MS;
    if (last) last.open.end = isOpen;
    sentences.push({ cues: [index], prior: { ...prior }, text, fixed, open: { start: isOpen, end: false } });
  });
  return sentences;
}

/** A cue that begins this long after the video's end was never in it. */
const BEYOND_VIDEO_MS = 5000;

export const isBeyondVideo = ({ prior }: Pick<CueToAlign, 'prior'>, durationMs: number): boolean =>
  prior.start > durationMs + BEYOND_VIDEO_MS;

/** Returns the units that the chain aligns: the sentences and long sentence parts that may be in the video. */
export const findAlignedUnits = (cues: CueToAlign[], durationMs: number): CueSentence[] =>
  findSentences(cues, MIN_ALIGNED_PART_MS).filter((sentence) => sentence.fixed || !isBeyondVideo(sentence, durationMs));

/** An episode's parameters are estimated from at most this many runs of this many sentences. */
const SAMPLE = { runCount: 6, runLength: 40 };

/** Returns evenly spread runs of `sentences`, and every sentence that the user fixed. */
export function sampleSentences(sentences: CueSentence[]): CueSentence[] {
  const stride = Math.max(SAMPLE.runLength, Math.ceil(sentences.length / SAMPLE.runCount));
  return sentences.filter(({ fixed }, index) => fixed || index % stride < SAMPLE.runLength);
}
