// Keeps the words of a user's cues out of an aligner's file.
import { parsePaperModel, WORD_EMBEDDING_PREFIX } from './paper/model';
import { SPECIAL_TOKENS } from './paper/queries';
import { parseSignPrototypeModel } from './signs/model';
import { getTensorRow } from './signs/vectors';
import { findPossibleNames } from '../encoders/text/names';
import { createWordIndex, hashWord, isWordHash } from '../encoders/text/word-hash';
import type { SigncueModel } from '../nn/model-file';
import type { FloatTensor } from '../nn/tensor';

type Parts = SigncueModel['parts'];

interface WordTable {
  words: string[];
  /** [words, width]. */
  vectors: FloatTensor;
}

const WORD_VECTORS_TENSOR = `${WORD_EMBEDDING_PREFIX}.weight`;
const MODEL_LABEL = 'in training';

/** Drops the rows of `isPrivate` words and hashes the rest. Rows are sorted, since their order follows the cues' text. */
function redactTable({ words, vectors }: WordTable, isPrivate: (word: string) => boolean): WordTable {
  const rowIndices = new Map<string, number>();
  for (const [index, word] of words.entries()) {
    if (SPECIAL_TOKENS.includes(word) || isWordHash(word)) rowIndices.set(word, index);
    else if (!isPrivate(word)) rowIndices.set(hashWord(word), index);
  }
  const entries = [...rowIndices.keys()];
  const sorted = [...entries.filter((entry) => !isWordHash(entry)), ...entries.filter(isWordHash).sort()];
  const [, width] = vectors.shape;
  const data = new Float32Array(sorted.length * width);
  sorted.forEach((entry, row) => data.set(getTensorRow(vectors, rowIndices.get(entry) as number), row * width));
  return { words: sorted, vectors: { data, shape: [sorted.length, width] } };
}

/**
 * Removes from the aligner's vocabularies every name in `trainingTexts` and every number of three digits or more, and
 * replaces the other words with short hashes. A word of `baseParts` is never removed, as its absence would reveal it.
 */
export function redactAligner(parts: Parts, baseParts: Parts, trainingTexts: string[]): Parts {
  const names = findPossibleNames(trainingTexts);
  function createPrivacyTest(baseWords: string[] = []): (word: string) => boolean {
    const getBaseIndex = createWordIndex(baseWords);
    const isNameOrNumber = (word: string): boolean =>
      /\p{Nd}{3}/u.test(word) || [word, ...word.split(/[^\p{L}\p{M}]/u)].some((part) => names.has(part));
    return (word) => isNameOrNumber(word) && getBaseIndex(word) === undefined;
  }

  const redacted = { ...parts };
  const paper = parts.paper && parsePaperModel(parts.paper, MODEL_LABEL);
  // BERT's vocabulary is public, and does not depend on the cues.
  if (paper && !paper.config.bert) {
    const baseWords = baseParts.paper && parsePaperModel(baseParts.paper, MODEL_LABEL).config.vocabulary;
    const table = { words: paper.config.vocabulary, vectors: paper.weights[WORD_VECTORS_TENSOR] };
    const { words, vectors } = redactTable(table, createPrivacyTest(baseWords));
    redacted.paper = {
      config: { ...paper.config, vocabulary: words },
      weights: { ...paper.weights, [WORD_VECTORS_TENSOR]: vectors },
    };
  }
  if (parts.signs) {
    const signs = parseSignPrototypeModel(parts.signs, MODEL_LABEL);
    const baseWords = baseParts.signs && parseSignPrototypeModel(baseParts.signs, MODEL_LABEL).config.words;
    const table = { words: signs.config.words, vectors: signs.weights.vectors };
    const { words, vectors } = redactTable(table, createPrivacyTest(baseWords));
    if (words.length > 0) redacted.signs = { config: { words }, weights: { vectors } };
    else delete redacted.signs;
  }
  return redacted;
}
