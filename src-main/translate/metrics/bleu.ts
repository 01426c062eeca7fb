import { mean } from '../../../src-shared/numbers';
import { sumNgramCounts, splitTextOnSpaces } from './ngrams';

const MAX_ORDER = 4;

/** The steps of the tokeniser known as 13a, in order. */
const REWRITES: [RegExp, string][] = [
  [/<skipped>/g, ''],
  [/-\n/g, ''],
  [/&quot;/g, '"'],
  [/&amp;/g, '&'],
  [/&lt;/g, '<'],
  [/&gt;/g, '>'],
  [/[ -&(-+/:-@[-`{-~]/g, ' $& '],
  [/(\D)([.,])/g, '$1 $2 '],
  [/([.,])(\D)/g, ' $1 $2'],
  [/(\d)-/g, '$1 - '],
];

const tokenise = (text: string) =>
  splitTextOnSpaces(REWRITES.reduce((line, [from, to]) => line.replace(from, to), ` ${text.trimEnd()} `));

/** Returns 0 to 100, with SacreBLEU's defaults: case-sensitive, and exponential smoothing of orders with no match. */
export function computeCorpusBleu(hypotheses: string[], references: string[]): number {
  const orders = sumNgramCounts(hypotheses, references, MAX_ORDER, tokenise);
  const [unigrams] = orders;
  if (unigrams.matchCount === 0 || orders.some(({ hypothesisCount }) => hypothesisCount === 0)) return 0;
  let smoothed = 1;
  const logPrecisions = orders.map(({ hypothesisCount, matchCount }) =>
    Math.log((matchCount || (smoothed /= 2)) / hypothesisCount),
  );
  const logBrevity = Math.min(0, 1 - unigrams.referenceCount / unigrams.hypothesisCount);
  return 100 * Math.exp(logBrevity + mean(logPrecisions));
}
