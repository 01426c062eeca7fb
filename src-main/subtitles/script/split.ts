import { splitCaptionText } from '../../../src-shared/edits/segment-caption';
import type { QualityRules } from '../../../src-shared/quality';
import { getSpokenText, type ScriptCue } from '../../../src-shared/script';
import { isSigned } from '../../../src-shared/unsigned';
import type { ScriptLine } from './lines';

/** A typical signing rate, for the rule on a cue's maximum duration. */
const MS_PER_CHARACTER = 80;
/** "Dr.", "J." or a word as short as "No.", none of which makes a cue. */
const SHORT_ENDING = /(?:^|[\s(])(?:\p{Lu}\p{Ll}{0,2}|Prof|Srta|vs|e\.g|i\.e|\d{1,2}(?<=^\d+))\.\s*$/u;
const BRACKETED = /\[[^[\]]*\]|\([^()]*\)/g;

const sentenceSegmenter = new Intl.Segmenter(undefined, { granularity: 'sentence' });

function splitSentences(text: string): string[] {
  // A stage direction may hold several sentences, so its inner punctuation is masked.
  const masked = text.replaceAll(BRACKETED, (direction) => direction.replaceAll(/[.!?](?=.{2})/g, ','));
  const sentences: string[] = [];
  let isOpen = false;
  for (const { segment, index } of sentenceSegmenter.segment(masked)) {
    const sentence = text.slice(index, index + segment.length);
    sentences.push(isOpen ? sentences.pop() + sentence : sentence);
    isOpen = SHORT_ENDING.test(segment);
  }
  return sentences.map((sentence) => sentence.trim());
}

/** Without `rules`, the line is one cue. Otherwise a line that breaks them is split at sentences, and then further. */
export function splitScriptLine({ text, isHeading }: ScriptLine, rules?: QualityRules): ScriptCue[] {
  const splitByRules = (part: string): string[] =>
    rules ? splitCaptionText(part, rules, MS_PER_CHARACTER * part.length).map((cue) => cue.text) : [part];
  return (splitByRules(text).length > 1 ? splitSentences(text) : [text]).flatMap((sentence) => {
    const isUnsigned = isHeading || !isSigned({ text: sentence }) || !getSpokenText(sentence);
    return splitByRules(sentence).map((part): ScriptCue =>
      isUnsigned && isSigned({ text: part }) ? { text: part, signed: false } : { text: part },
    );
  });
}
