// Character-level byte-pair encoding with byte fallback, so that encoding is lossless.
import { countOccurrences } from '../../../src-shared/numbers';
import { PRETOKENISER_PATTERN, type TokeniserConfig } from '../../encoders/seq2seq/tokeniser';

const SPECIAL_TOKENS = ['<pad>', '</s>'];
const BYTE_TOKENS = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`);
/** Without a limit, a sentence that comes often and has no spaces would become one piece. */
const TOO_LONG = /.{25}|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{5}/su;

interface Word {
  pieces: string[];
  count: number;
}

interface Pair {
  parts: [string, string];
  count: number;
  words: Set<Word>;
}

/**
 * Merges pairs that occur at least `minCount` times, up to `maxSize` pieces, so a small corpus gets a small vocabulary.
 */
export function trainBpeTokeniser(captions: string[], { maxSize = 7000, minCount = 2 } = {}): TokeniserConfig {
  const characters = [...countOccurrences(` ${captions.join('')}`)]
    .sort(([, a], [, b]) => b - a)
    .map(([character]) => character);
  const pieces = new Set([
    ...SPECIAL_TOKENS,
    ...BYTE_TOKENS,
    ...characters.slice(0, Math.max(0, maxSize - SPECIAL_TOKENS.length - BYTE_TOKENS.length)),
  ]);
  const pairs = new Map<string, Pair>();

  function countPairs(word: Word, sign: number) {
    for (let index = 1; index < word.pieces.length; index++) {
      const parts: Pair['parts'] = [word.pieces[index - 1], word.pieces[index]];
      if (TOO_LONG.test(parts.join(''))) continue;
      const key = `${parts[0].length}:${parts.join('')}`;
      const pair = pairs.get(key) ?? { parts, count: 0, words: new Set() };
      pair.count += sign * word.count;
      pair.words[sign > 0 ? 'add' : 'delete'](word);
      if (pair.count > 0) pairs.set(key, pair);
      else pairs.delete(key);
    }
  }

  for (const [word, count] of countOccurrences(
    captions.flatMap((caption) => ` ${caption}`.match(PRETOKENISER_PATTERN) ?? []),
  )) {
    countPairs({ pieces: [...word], count }, 1);
  }
  const merges: Pair['parts'][] = [];
  while (pieces.size < maxSize) {
    let best: Pair | undefined;
    for (const pair of pairs.values()) if (pair.count > (best?.count ?? minCount - 1)) best = pair;
    if (!best) break;
    merges.push(best.parts);
    pieces.add(best.parts.join(''));
    for (const word of [...best.words]) {
      countPairs(word, -1);
      word.pieces = mergePair(word.pieces, best.parts);
      countPairs(word, 1);
    }
  }
  return { kind: 'learned', pieces: [...pieces], merges, startId: 0, endId: 1 };
}

function mergePair(pieces: string[], [left, right]: Pair['parts']): string[] {
  const result: string[] = [];
  for (const piece of pieces) {
    if (piece === right && result.at(-1) === left) result[result.length - 1] += piece;
    else result.push(piece);
  }
  return result;
}
