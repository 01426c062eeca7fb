import { countOccurrences } from '../../../src-shared/numbers';

/** For one n-gram order: the counts in the hypothesis and in the reference, and the clipped match count. */
export interface NgramCounts {
  hypothesisCount: number;
  referenceCount: number;
  matchCount: number;
}

/** Python's definition of whitespace, so that scores match SacreBLEU. */
// eslint-disable-next-line no-control-regex
const SPACES = /[\p{White_Space}\x1c-\x1f]+/u;

export const splitTextOnSpaces = (text: string): string[] => text.split(SPACES).filter(Boolean);

/** Tokens must not contain spaces. */
function matchNgrams(hypothesis: string[], reference: string[], order: number): NgramCounts {
  const [hypothesisNgrams, referenceNgrams] = [hypothesis, reference].map((tokens) =>
    tokens.slice(order - 1).map((_, position) => tokens.slice(position, position + order).join(' ')),
  );
  const unmatched = countOccurrences(referenceNgrams);
  let matchCount = 0;
  for (const ngram of hypothesisNgrams) {
    const remaining = unmatched.get(ngram);
    if (!remaining) continue;
    unmatched.set(ngram, remaining - 1);
    matchCount++;
  }
  return { hypothesisCount: hypothesisNgrams.length, referenceCount: referenceNgrams.length, matchCount };
}

/** Returns the corpus-level counts for each order from 1 to `maxOrder`. */
export function sumNgramCounts(
  hypotheses: string[],
  references: string[],
  maxOrder: number,
  split: (text: string) => string[],
  { skipEmptyReference = false } = {},
): NgramCounts[] {
  const totals = Array.from({ length: maxOrder }, () => ({ hypothesisCount: 0, referenceCount: 0, matchCount: 0 }));
  hypotheses.forEach((hypothesis, position) => {
    const [hypothesisTokens, referenceTokens] = [split(hypothesis), split(references[position])];
    totals.forEach((total, index) => {
      const { hypothesisCount, referenceCount, matchCount } = matchNgrams(hypothesisTokens, referenceTokens, index + 1);
      if (referenceCount > 0 || !skipEmptyReference) total.hypothesisCount += hypothesisCount;
      total.referenceCount += referenceCount;
      total.matchCount += matchCount;
    });
  });
  return totals;
}
