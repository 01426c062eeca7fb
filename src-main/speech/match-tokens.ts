// Aligns two token sequences in linear time and memory: n-grams that are unique in both anchor the path, and a banded
// Needleman-Wunsch search with affine gaps fills each interval between anchors.
import { lowerBound } from '../../src-shared/numbers';

const ANCHOR_LENGTH = 3;
/** The search visits at most about twice this many cells for each token. */
const BAND_RADIUS = 128;
/** A gap costs the same at any length, so cut lines and ad-libs are cheap, and stray matches inside them do not pay. */
const GAP_OPEN_COST = 0.8;
const MISMATCH_COST = 0.3;
const MIN_SIMILARITY = 0.5;

export interface TokenPair {
  source: number;
  target: number;
  /** From `MIN_SIMILARITY` to 1. */
  similarity: number;
}

/** The token indexes [start, end) of both sequences. */
interface Interval {
  sourceStart: number;
  sourceEnd: number;
  targetStart: number;
  targetEnd: number;
}

/** Dice's coefficient of the character bigrams, counting both ends of each token. */
function computeSimilarity(a: string, b: string): number {
  if (a === b) return 1;
  const [shorter, longer] = a.length < b.length ? [a, b] : [b, a];
  if (longer.length < 3) return 0;
  let sharedCount = Number(a[0] === b[0]) + Number(a[a.length - 1] === b[b.length - 1]);
  for (let i = 1; i < shorter.length; i++) {
    let j = 1;
    while (j < longer.length && (longer[j] !== shorter[i] || longer[j - 1] !== shorter[i - 1])) j++;
    if (j < longer.length) sharedCount++;
  }
  return (2 * sharedCount) / (a.length + b.length + 2);
}

/** Maps each n-gram to its index, or to -1 if it occurs more than once. */
function indexNgrams(tokens: string[]): Map<string, number> {
  const indexes = new Map<string, number>();
  for (let index = 0; index + ANCHOR_LENGTH <= tokens.length; index++) {
    const ngram = tokens.slice(index, index + ANCHOR_LENGTH).join(' ');
    indexes.set(ngram, indexes.has(ngram) ? -1 : index);
  }
  return indexes;
}

/** The longest increasing chain of unique n-grams, as the pairs of their middle tokens. */
function findAnchors(source: string[], target: string[]): TokenPair[] {
  type Link = TokenPair & { previous?: Link };
  const targetIndexes = indexNgrams(target);
  const [tails, tailTargets]: [Link[], number[]] = [[], []];
  for (const [ngram, sourceIndex] of indexNgrams(source)) {
    const targetIndex = targetIndexes.get(ngram) ?? -1;
    if (sourceIndex < 0 || targetIndex < 0) continue;
    const length = lowerBound(tailTargets, targetIndex);
    tails[length] = { source: sourceIndex + 1, target: targetIndex + 1, similarity: 1, previous: tails[length - 1] };
    tailTargets[length] = targetIndex;
  }
  const anchors: TokenPair[] = [];
  for (let link = tails.at(-1); link; link = link.previous) {
    anchors.push({ source: link.source, target: link.target, similarity: 1 });
  }
  return anchors.reverse();
}

/** The bits of a backpointer: a pair follows a gap, a gap goes on, and a gap skips a source token. */
const [PAIR_AFTER_GAP, GAP_AFTER_GAP, SKIPS_SOURCE] = [1, 2, 4];

function alignInterval(source: string[], target: string[], interval: Interval): TokenPair[] {
  const { sourceStart, targetStart } = interval;
  const [rowCount, columnCount] = [interval.sourceEnd - sourceStart, interval.targetEnd - targetStart];
  if (rowCount === 0 || columnCount === 0) return [];
  const radius = Math.ceil((BAND_RADIUS * (rowCount + columnCount)) / rowCount);
  const getSimilarity = (row: number, column: number): number =>
    computeSimilarity(source[sourceStart + row - 1], target[targetStart + column - 1]);

  // A cell has two scores: of the best path that ends in a pair of tokens, and of the best that ends in a gap.
  const bands: { first: number; backpointers: Uint8Array }[] = [];
  let above = { first: 0, pairs: new Float32Array(), gaps: new Float32Array() };
  for (let row = 0; row <= rowCount; row++) {
    const center = Math.round((row * columnCount) / rowCount);
    const first = Math.max(0, center - radius);
    const width = Math.min(columnCount, center + radius) - first + 1;
    const [pairs, gaps] = [0, 1].map(() => new Float32Array(width).fill(-Infinity));
    const backpointers = new Uint8Array(width);
    if (row === 0) pairs[0] = 0;
    for (let i = 0; i < width; i++) {
      const up = first + i - above.first;
      if (up >= 1 && up <= above.pairs.length) {
        const similarity = getSimilarity(row, first + i);
        pairs[i] = Math.max(above.pairs[up - 1], above.gaps[up - 1]);
        pairs[i] += similarity >= MIN_SIMILARITY ? similarity : -MISMATCH_COST;
        if (above.gaps[up - 1] > above.pairs[up - 1]) backpointers[i] = PAIR_AFTER_GAP;
      }
      const fromLeft = i > 0 ? Math.max(pairs[i - 1] - GAP_OPEN_COST, gaps[i - 1]) : -Infinity;
      const fromAbove = up < above.pairs.length ? Math.max(above.pairs[up] - GAP_OPEN_COST, above.gaps[up]) : -Infinity;
      gaps[i] = Math.max(fromLeft, fromAbove);
      if (fromAbove > fromLeft) backpointers[i] |= SKIPS_SOURCE | (fromAbove === above.gaps[up] ? GAP_AFTER_GAP : 0);
      else if (fromLeft === gaps[i - 1]) backpointers[i] |= GAP_AFTER_GAP;
    }
    bands.push({ first, backpointers });
    above = { first, pairs, gaps };
  }

  const matches: TokenPair[] = [];
  let [row, column] = [rowCount, columnCount];
  let isInGap = above.gaps[column - above.first] > above.pairs[column - above.first];
  while (row > 0 && column > 0) {
    const backpointer = bands[row].backpointers[column - bands[row].first];
    if (isInGap) {
      if (backpointer & SKIPS_SOURCE) row--;
      else column--;
      isInGap = (backpointer & GAP_AFTER_GAP) !== 0;
      continue;
    }
    const similarity = getSimilarity(row--, column--);
    if (similarity >= MIN_SIMILARITY)
      matches.push({ source: sourceStart + row, target: targetStart + column, similarity });
    isInGap = (backpointer & PAIR_AFTER_GAP) !== 0;
  }
  return matches.reverse();
}

/** The pairs of equal or similar tokens, increasing in both indexes. */
export function matchTokens(source: string[], target: string[]): TokenPair[] {
  const end = { source: source.length, target: target.length, similarity: 0 };
  return [...findAnchors(source, target), end].flatMap((anchor, index, anchors) => {
    const previous = anchors[index - 1] ?? { source: -1, target: -1 };
    const pairs = alignInterval(source, target, {
      sourceStart: previous.source + 1,
      sourceEnd: anchor.source,
      targetStart: previous.target + 1,
      targetEnd: anchor.target,
    });
    return anchor === end ? pairs : [...pairs, anchor];
  });
}
