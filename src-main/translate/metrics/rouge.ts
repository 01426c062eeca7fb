import { mean } from '../../../src-shared/numbers';

/** In scripts that put no spaces between words, each character counts as one. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/gu;

const tokeniseWords = (text: string): string[] =>
  text
    .toLowerCase()
    .replace(UNSPACED, ' $& ')
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

/** Crochemore's bit-parallel longest common subsequence: one integer holds a row of the DP table. */
function computeLcsLength(a: string[], b: string[]): number {
  const positionMasks = new Map<string, bigint>();
  a.forEach((word, index) => positionMasks.set(word, (positionMasks.get(word) ?? 0n) | (1n << BigInt(index))));
  const fullMask = (1n << BigInt(a.length)) - 1n;
  let row = fullMask;
  for (const word of b) {
    const matched = row & (positionMasks.get(word) ?? 0n);
    row = ((row + matched) | (row - matched)) & fullMask;
  }
  return a.length - row.toString(2).replaceAll('0', '').length;
}

/** From 0 to 100: the mean F-measure of the pairs. On ASCII text it is that of Google's rouge-score, unstemmed. */
export function computeRougeL(hypotheses: string[], references: string[]): number {
  const measures = hypotheses.map((hypothesis, index) => {
    const [hypothesisWords, referenceWords] = [tokeniseWords(hypothesis), tokeniseWords(references[index])];
    return (
      (2 * computeLcsLength(hypothesisWords, referenceWords)) / (hypothesisWords.length + referenceWords.length || 1)
    );
  });
  return 100 * mean(measures);
}
