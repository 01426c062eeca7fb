import type { Span } from '../../../src-shared/span';
import { computeFreeBounds } from '../resolve-overlaps';
import type { CueSentence } from '../sentences';
import { decodeSpan, type DecodedSpan } from './decode';
import { FactorBuilder, type ChainEvidence } from './factors';
import { ForwardBackward } from './forward-backward';
import { LAG_REGIMES } from './timing-profiles';

export type AlignedSentence = CueSentence & { decision: DecodedSpan };

export interface ChainInput {
  sentences: CueSentence[];
  evidence: ChainEvidence;
  durationMs: number;
  /** Spans that the user fixed and that belong to no sentence, by the index of the sentence that they precede. */
  insertedSpans?: Map<number, Span[]>;
  /** Times after which the lag is likely to be another. */
  breakTimes?: number[];
  /** For the first sentence, in the order of `LAG_REGIMES`. */
  regimePrior?: ArrayLike<number>;
}

export const DEFAULT_REGIME_PRIOR = LAG_REGIMES.map(({ probability }) => probability);

function computeSentenceBounds({ sentences, insertedSpans, durationMs }: ChainInput): Span[] {
  const fixedSpans: (Span | undefined)[] = [];
  const positions = sentences.map(
    ({ fixed }, index) => fixedSpans.push(...(insertedSpans?.get(index) ?? []), fixed) - 1,
  );
  fixedSpans.push(...(insertedSpans?.get(sentences.length) ?? []));
  const bounds = computeFreeBounds(fixedSpans, { start: 0, end: durationMs });
  return positions.map((position) => bounds[position]);
}

async function runForwardPass(input: ChainInput): Promise<ForwardBackward> {
  const { sentences, evidence, durationMs, breakTimes = [], regimePrior = DEFAULT_REGIME_PRIOR } = input;
  const builder = new FactorBuilder(sentences, computeSentenceBounds(input), evidence, durationMs);
  const chain = new ForwardBackward();
  await chain.runForward(sentences.length, (index) => builder.createFactors(index), regimePrior, breakTimes);
  return chain;
}

/** Returns the log of the likelihood of the evidence, summed over all alignments. */
export const computeLogLikelihood = async (input: ChainInput): Promise<number> =>
  (await runForwardPass(input)).logLikelihood;

/** Aligns all sentences jointly. It reads the video only through `input.evidence`. */
export async function alignSentences(input: ChainInput): Promise<AlignedSentence[]> {
  const { sentences } = input;
  return (await runForwardPass(input)).runBackward((posterior, index) => ({
    ...sentences[index],
    decision: decodeSpan(sentences[index].prior, posterior),
  }));
}
