// Finds personal data in captions by its spelling: capitalized words, and long numbers.
import { isEnglish, segmentWords } from './language';
import { tagWords } from './tagger';
import { loadWordCounts } from './word-counts';

/** Stands for a name in a translator's training captions, and so in its drafts. */
const NAME_PLACEHOLDER = '___';

/** A word of two letters or more, without a clitic such as 's. */
const WORD = /(?<![\p{L}\p{M}]['’]?)(?:\p{L}['’](?=\p{Lu}))?\p{L}[\p{L}\p{M}]+/gu;
/** Longer than a year or a price usually is, as telephone and account numbers are. */
const LONG_NUMBER = /\p{Nd}(?:[ -]?\p{Nd}){5,}/gu;
const SENTENCE_START = /(?:^|[\p{Sentence_Terminal}…:"“«¿¡]|(?:^|\s)[-–—])[^\p{L}\p{N}]*$/u;
const TITLE = /\b(?:Mrs?|Ms|Dr|Prof|Sra?|Mme)\.\s*$/i;
const CONTEXT_LENGTH = 12;
/** German capitalizes every noun. */
const GERMAN_MARKERS = new Set('der das und ist nicht ein eine ich sie wir mit auch auf für zu'.split(' '));
const MIN_GERMAN_FRACTION = 0.08;
const CALENDAR_WORD =
  /^(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:jan|febr)uary|march|july|(?:septem|octo|novem|decem)ber)$/;

interface Occurrence {
  word: string;
  text: string;
  isSentenceStart: boolean;
  isBesideCapitalizedWord: boolean;
}

const normalizeWord = (word: string): string => word.normalize('NFC').toLowerCase().replaceAll('’', "'");
const isCapitalized = (word: string): boolean => /^\p{Lu}/u.test(word);

/** The occurrences of words that `texts` capitalize and never write in lower case. A text in all capitals tells nothing. */
function findCapitalizedOccurrences(texts: string[]): Occurrence[] {
  const lowerCaseWords = new Set<string>();
  const occurrences: Occurrence[] = [];
  for (const text of texts.filter((each) => /\p{Ll}/u.test(each))) {
    for (const { 0: written, index } of text.matchAll(WORD)) {
      const word = normalizeWord(written);
      if (!isCapitalized(written)) {
        lowerCaseWords.add(word);
        continue;
      }
      const preceding = text.slice(Math.max(0, index - CONTEXT_LENGTH), index);
      const following = text.slice(index + written.length, index + written.length + CONTEXT_LENGTH);
      const isSentenceStart = SENTENCE_START.test(preceding) && !TITLE.test(preceding);
      const last = occurrences.at(-1);
      const followsCapitalizedWord =
        last?.text === text &&
        !last.isSentenceStart &&
        normalizeWord(preceding).endsWith(`${last.word.slice(-CONTEXT_LENGTH + 1)} `);
      const isBesideCapitalizedWord = followsCapitalizedWord || /^ \p{Lu}/u.test(following);
      occurrences.push({ word, text, isSentenceStart, isBesideCapitalizedWord });
    }
  }
  return occurrences.filter(({ word }) => !lowerCaseWords.has(word));
}

/** Every word that may be a name, in lower case. It errs towards too many, for a model that can do without some words. */
export const findPossibleNames = (texts: string[]): Set<string> =>
  new Set(findCapitalizedOccurrences(texts).map(({ word }) => word));

/** The words that are probably names, in lower case. A capital that the grammar requires does not count. */
function findLikelyNames(texts: string[]): Set<string> {
  const words = texts.flatMap(segmentWords);
  const isGerman = words.filter((word) => GERMAN_MARKERS.has(word)).length > MIN_GERMAN_FRACTION * words.length;
  const isEnglishText = isEnglish(texts);
  const commonWords = new Set(isEnglishText ? loadWordCounts().map(({ word }) => word) : []);
  function isLikelyName({ word, text, isSentenceStart, isBesideCapitalizedWord }: Occurrence): boolean {
    if (CALENDAR_WORD.test(word) || TITLE.test(`${word}.`)) return false;
    if (!isSentenceStart) return !isGerman || isBesideCapitalizedWord;
    if (!isEnglishText || commonWords.has(word)) return false;
    return tagWords(text).some((tagged) => tagged.word === word && tagged.partOfSpeech === 'PROPN');
  }
  return new Set(
    findCapitalizedOccurrences(texts)
      .filter(isLikelyName)
      .map(({ word }) => word),
  );
}

/** Gives a function that replaces the names that occur in `texts`, and long numbers, with `NAME_PLACEHOLDER`. */
export function createNameMasker(texts: string[]): (text: string) => string {
  const names = findLikelyNames(texts);
  return (text) =>
    text
      .replace(WORD, (word) => (names.has(normalizeWord(word)) ? NAME_PLACEHOLDER : word))
      .replace(LONG_NUMBER, NAME_PLACEHOLDER);
}
