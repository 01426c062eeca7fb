import { sum } from '../../src-shared/numbers';
import type { Span } from '../../src-shared/span';
import { UNSPACED_CHARACTER, type TimedWord } from '../../src-shared/speech';
import { matchTokens, type TokenPair } from './match-tokens';

/** A sentence with less of its text recognised counts as not spoken. */
const MIN_MATCH_RATIO = 0.3;
/** A misrecognised word at a sentence's edge belongs to it only across a shorter pause. */
const MAX_EDGE_PAUSE_MS = 500;
/** Matches this far apart, with ad-libs or silence between them, are not one reading of a sentence. */
const MAX_INNER_GAP_MS = 8000;

const TOKEN = new RegExp(`${UNSPACED_CHARACTER}|(?:(?!${UNSPACED_CHARACTER})[\\p{L}\\p{N}]){1,40}`, 'gu');

export interface SentenceMatch extends Span {
  /**
   * The fraction of the sentence's characters that were recognised. It is 0 where unrecognised speech of about the
   * sentence's length lies between the matches of its two neighbours.
   */
  matchRatio: number;
}

/** Words without case, accents and punctuation. In a script without spaces, characters. */
const tokenise = (text: string): string[] =>
  text
    .normalize('NFKD')
    .replace(/[\p{M}'’]/gu, '')
    .normalize('NFC')
    .toLowerCase()
    .match(TOKEN) ?? [];

/** The spoken tokens [first, last] of a sentence, and how many of its own tokens have no match before and after them. */
interface SpokenRange {
  first: number;
  last: number;
  leadingCount: number;
  trailingCount: number;
  matchRatio: number;
}

/** `pairs` count their source tokens from the sentence's start. */
function findSpokenRange(tokens: string[], pairs: TokenPair[], spoken: TimedWord[]): SpokenRange | undefined {
  const runs: TokenPair[][] = [];
  pairs.forEach((pair, i) => {
    if (i === 0 || spoken[pair.target].start - spoken[pairs[i - 1].target].end > MAX_INNER_GAP_MS) runs.push([]);
    runs[runs.length - 1].push(pair);
  });
  const run = runs.reduce((best, other) => (other.length > best.length ? other : best), []);
  const matchRatio =
    sum(run.map(({ source, similarity }) => similarity * tokens[source].length)) / tokens.join('').length;
  if (!(matchRatio >= MIN_MATCH_RATIO)) return undefined;
  const [first, last] = [run[0], run[run.length - 1]];
  const trailingCount = tokens.length - 1 - last.source;
  return { first: first.target, last: last.target, leadingCount: first.source, trailingCount, matchRatio };
}

/** Gives a sentence with no match the speech between its neighbours, if their token counts are within a factor of 2. */
function fillSingleGaps(ranges: (SpokenRange | undefined)[], tokenCounts: number[]): void {
  ranges.forEach((range, index) => {
    const [previous, next] = [ranges[index - 1], ranges[index + 1]];
    if (range || !previous || !next || tokenCounts[index] === 0) return;
    const [first, last] = [previous.last + previous.trailingCount + 1, next.first - next.leadingCount - 1];
    const lengthRatio = (last - first + 1) / tokenCounts[index];
    if (lengthRatio < 0.5 || lengthRatio > 2) return;
    ranges[index] = { first, last, leadingCount: 0, trailingCount: 0, matchRatio: 0 };
  });
}

function extendEdges(ranges: SpokenRange[], spoken: TimedWord[]): void {
  const isJoinedToNext = (token: number): boolean => spoken[token + 1].start - spoken[token].end < MAX_EDGE_PAUSE_MS;
  ranges.forEach((range, index) => {
    const lowest = Math.max(range.first - range.leadingCount, (ranges[index - 1]?.last ?? -1) + 1);
    const highest = Math.min(range.last + range.trailingCount, (ranges[index + 1]?.first ?? spoken.length) - 1);
    while (range.first > lowest && isJoinedToNext(range.first - 1)) range.first--;
    while (range.last < highest && isJoinedToNext(range.last)) range.last++;
  });
}

/** A word's duration is divided equally among its tokens. */
function splitWord({ text, start, end }: TimedWord): TimedWord[] {
  const tokens = tokenise(text);
  const getEdge = (index: number): number => Math.round(start + ((end - start) * index) / tokens.length);
  return tokens.map((token, index) => ({ text: token, start: getEdge(index), end: getEdge(index + 1) }));
}

/**
 * Finds when each of `sentences` is spoken. They must be in spoken order. Recognition errors, speech that is in no
 * sentence and sentences that are not spoken are all tolerated. Time and memory are linear in the number of words.
 *
 * @returns For each sentence its speech time, or undefined if it was not found. The spans are ordered and disjoint.
 */
export function matchSentencesToWords(
  sentences: readonly string[],
  words: readonly TimedWord[],
): (SentenceMatch | undefined)[] {
  const spoken = words.flatMap(splitWord);
  const sentenceTokens = sentences.map(tokenise);
  const owners = sentenceTokens.flatMap((tokens, sentence) => tokens.map((_, offset) => ({ sentence, offset })));
  const pairs = matchTokens(
    sentenceTokens.flat(),
    spoken.map(({ text }) => text),
  );
  const pairsBySentence = Map.groupBy(pairs, ({ source }) => owners[source].sentence);
  const ranges = sentenceTokens.map((tokens, index) => {
    const ownPairs = (pairsBySentence.get(index) ?? []).map((pair) => ({
      ...pair,
      source: owners[pair.source].offset,
    }));
    return findSpokenRange(tokens, ownPairs, spoken);
  });
  fillSingleGaps(
    ranges,
    sentenceTokens.map(({ length }) => length),
  );
  extendEdges(
    ranges.filter((range) => range !== undefined),
    spoken,
  );
  return ranges.map(
    (range) => range && { start: spoken[range.first].start, end: spoken[range.last].end, matchRatio: range.matchRatio },
  );
}
