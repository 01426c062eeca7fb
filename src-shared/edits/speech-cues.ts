import { getCueSpan, type Cue } from '../cue';
import { lowerBound } from '../numbers';
import { countCharacters, getMinGapMs, type QualityContext, type QualityRules } from '../quality';
import type { Span } from '../span';
import { joinWords, type TimedWord } from '../speech';
import type { TextCue } from '../subtitles';
import { createOverlapTest, interleaveCues } from './apply-drafts';
import { splitCaptionText } from './segment-caption';
import { MIN_CUE_DURATION_MS } from './timing';

/** A longer pause ends a cue even inside a sentence. */
const MAX_PAUSE_MS = 1500;
/** Whisper sometimes writes no punctuation. Text this long ends at any pause. */
const MAX_SENTENCE_WORD_COUNT = 60;
const MIN_PAUSE_MS = 200;
const SENTENCE_END = /\p{Sentence_Terminal}[\p{Pe}\p{Pf}"']*$/u;
/** Such as "Dr." or "J.", if no pause follows. */
const ABBREVIATION = /^\s*\p{Lu}\p{Ll}{0,2}\.$/u;

/** A sentence that would be on screen for less than `shortestMs` stays with the next one. */
function splitSentences(words: readonly TimedWord[], { shortestMs }: QualityRules): TimedWord[][] {
  const sentences: TimedWord[][] = [];
  const isComplete = (sentence: TimedWord[], next: TimedWord): boolean => {
    const { text, end } = sentence[sentence.length - 1];
    const hasPause = next.start - end >= MIN_PAUSE_MS;
    if (next.start - end > MAX_PAUSE_MS) return true;
    if (next.start - sentence[0].start < Math.max(shortestMs, MIN_CUE_DURATION_MS)) return false;
    if (SENTENCE_END.test(text)) return hasPause || !ABBREVIATION.test(text);
    return hasPause && sentence.length >= MAX_SENTENCE_WORD_COUNT;
  };
  for (const word of words) {
    const sentence = sentences.at(-1);
    if (sentence && !isComplete(sentence, word)) sentence.push(word);
    else sentences.push([word]);
  }
  return sentences;
}

function splitSentence(words: TimedWord[], rules: QualityRules): TextCue[] {
  const text = joinWords(words);
  // `text` lacks the first word's leading space.
  let length = -words[0].text.search(/\S/);
  const endOffsets = words.map((word) => (length += word.text.length));
  const findWord = (offset: number): TimedWord => words[Math.min(lowerBound(endOffsets, offset + 1), words.length - 1)];
  const parts = splitCaptionText(text, rules, words[words.length - 1].end - words[0].start);
  return parts.map(({ text: partText, offset }, index) => {
    const endOffset = text.slice(0, parts[index + 1]?.offset).trimEnd().length;
    return { text: partText, start: findWord(offset).start, end: findWord(endOffset - 1).end };
  });
}

/** Groups `words` into cues that are timed to the speech, ordered, disjoint and shaped by the quality rules. */
export function segmentSpeech(words: readonly TimedWord[], context: QualityContext): TextCue[] {
  const { rules } = context;
  const cues = splitSentences(words, rules).flatMap((sentence) => splitSentence(sentence, rules));
  let previousEnd = 0;
  return cues.map((cue, index) => {
    const start = Math.max(cue.start, previousEnd);
    const readingMs = rules.charactersPerSecond && (1000 * countCharacters(cue.text)) / rules.charactersPerSecond;
    const preferredEnd = Math.max(cue.end, start + Math.ceil(Math.max(rules.shortestMs, readingMs)));
    const latestEnd = index + 1 < cues.length ? cues[index + 1].start - getMinGapMs(context) : context.durationMs;
    previousEnd = Math.max(Math.min(preferredEnd, latestEnd), start + MIN_CUE_DURATION_MS);
    return { text: cue.text, start, end: previousEnd };
  });
}

const getSpeechSpan = (cue: Cue): Span => cue.prior ?? getCueSpan(cue);

/** Inserts `transcribed` as drafts whose prior is the speech time, except where one of `cues` already has that time. */
export function insertSpeechDrafts(cues: readonly Cue[], transcribed: TextCue[], generateId: () => number): Cue[] {
  const isOccupied = createOverlapTest(cues.map(getSpeechSpan));
  const drafts = transcribed
    .filter((cue) => !isOccupied(cue))
    .map(({ text, start, end }): Cue => ({ id: generateId(), prior: { start, end }, text: { draft: text } }));
  return interleaveCues(cues, drafts, getSpeechSpan);
}
