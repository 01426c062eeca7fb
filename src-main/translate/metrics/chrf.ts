import { mean } from '../../../src-shared/numbers';
import { sumNgramCounts, splitTextOnSpaces } from './ngrams';

const MAX_ORDER = 6;
/** Beta squared. */
const RECALL_WEIGHT = 4;

const splitCharacters = (text: string) => [...splitTextOnSpaces(text).join('')];

/** From 0 to 100, as SacreBLEU's defaults give it. */
export function computeCorpusChrf(hypotheses: string[], references: string[]): number {
  const pooled = sumNgramCounts(hypotheses, references, MAX_ORDER, splitCharacters, { skipEmptyReference: true });
  if (pooled[0].matchCount === 0) return 0;
  const orders = pooled.filter(({ hypothesisCount, referenceCount }) => hypothesisCount > 0 && referenceCount > 0);
  const precision = mean(orders.map(({ matchCount, hypothesisCount }) => matchCount / hypothesisCount));
  const recall = mean(orders.map(({ matchCount, referenceCount }) => matchCount / referenceCount));
  return (100 * (1 + RECALL_WEIGHT) * precision * recall) / (RECALL_WEIGHT * precision + recall);
}

export const computeSentenceChrf = (hypothesis: string, reference: string): number =>
  computeCorpusChrf([hypothesis], [reference]);
