import { createWordPieceEncoder } from '../../encoders/bert/pretrained';
import { isEnglish, segmentWords } from '../../encoders/text/language';
import { toSignLikeWords } from '../../encoders/text/sign-like';
import { createWordIndex } from '../../encoders/text/word-hash';
import type { LexiconEntry } from '../../encoders/words/lexicon';
import type { PaperConfig, PaperVideo } from './model';

export const SPECIAL_TOKENS = ['[PAD]', '[UNK]', '[CLS]', '[SEP]'];

const MAX_COMPACT_TOKENS = 32;

/** A cue's text, ready for the network. */
export interface CueQuery {
  /** For the text encoder. */
  words: string[];
  /** The words that the word spotter has signs for. */
  entries: LexiconEntry[];
}

/** Pass all of a video's `texts`, for language detection, or a subset with `english` set. */
export function toCueQueries(
  texts: string[],
  { wordOdds }: PaperVideo,
  config: PaperConfig,
  english = isEnglish(texts),
): CueQuery[] {
  const toWords = english && config.textRules ? toSignLikeWords : segmentWords;
  const lexicon = english ? wordOdds?.lexicon : undefined;
  return texts.map((text) => ({ words: toWords(text), entries: lexicon?.findEntries(text) ?? [] }));
}

/** Returns an encoder from words to ids between [CLS] and [SEP], truncated to the text encoder's maximum length. */
export function createQueryTokeniser({ vocabulary, bert }: PaperConfig): (words: string[]) => number[] {
  const getId = createWordIndex(vocabulary);
  const [, unknownId, clsId, sepId] = SPECIAL_TOKENS.map((token) => getId(token) ?? 0);
  const encodeWord = bert ? createWordPieceEncoder(vocabulary) : (word: string) => [getId(word) ?? unknownId];
  const maxTokens = (bert?.positions ?? MAX_COMPACT_TOKENS) - 2;
  return (words) => [
    clsId,
    ...words
      .slice(0, maxTokens)
      .flatMap((word) => encodeWord(word))
      .slice(0, maxTokens),
    sepId,
  ];
}
