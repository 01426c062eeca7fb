import type { SpottedWord } from '../../../src-shared/alignment';
import { clamp, mean } from '../../../src-shared/numbers';
import type { JobControl } from '../../../src-shared/progress';
import { STEP_MS } from '../../../src-shared/track';
import { openInferenceSession } from '../../nn/inference';
import type { ModelPart } from '../../nn/model-file';
import type { NetBuilder } from '../../nn/net-builder';
import { affine, DYNAMIC, exp, max, mul, slice, sum } from '../../nn/ops/index';
import type { FloatTensor } from '../../nn/tensor';
import { loadWordCounts } from '../text/word-counts';
import { wordSpotterConfigSchema, getClassWeights, type WordSpotterConfig } from './network';

/**
 * At this threshold about half of the spotted glosses occur in the reference caption. A higher one lowers recall with
 * no gain in precision.
 */
export const MIN_GLOSS_CONFIDENCE = 0.9;

const CHUNK_STEPS = 512;
const MIN_SIGN_STEPS = 2;
/**
 * Clamps SUBTLEX-US counts (of 51 million words). The most frequent are function words, which are far rarer in ASL than
 * in English.
 */
const FREQUENCY_RANGE = { min: 500, max: 50_000 };
/** In nats per step. Negative even for ASL, because spoken word frequency only approximates sign frequency. */
const MIN_ASL_FIT = -0.05;
const MIN_SIGNING_STEPS = 100;

export interface SpottedGlosses {
  /**
   * Mean log-likelihood ratio per step of the English word-frequency prior, which suits ASL, against a uniform prior.
   */
  fit: number;
  isAsl: boolean;
  /** In order of time. */
  words: SpottedWord[];
}

/** The spotter was trained on dictionary clips, so its implicit class prior is uniform. */
function getWordFrequencies(vocabulary: string[]): number[] {
  const counts = new Map(loadWordCounts().map(({ word, count }) => [word.toLowerCase(), count]));
  // A single letter is a fingerspelling class.
  return vocabulary.map((word) =>
    clamp((word.length > 1 && counts.get(word)) || 0, FREQUENCY_RANGE.min, FREQUENCY_RANGE.max),
  );
}

function buildGlossScores(net: NetBuilder, config: WordSpotterConfig) {
  const counts = getWordFrequencies(config.vocabulary);
  const meanCount = mean(counts);
  const priors = net.addConstant({
    data: Float32Array.from(counts, (count) => count / meanCount),
    shape: [counts.length],
  });
  const logits = affine(net.addInput('embeddings', [DYNAMIC, config.embeddingWidth]), getClassWeights(net, config));
  // The logits are scaled cosines, too small to overflow.
  const unweightedOdds = exp(slice(logits, 1, 0, counts.length)); // [steps, words]
  const odds = mul(unweightedOdds, priors);
  return { odds, peaks: max(odds, -1), totals: sum(odds, -1), plainTotals: sum(unweightedOdds, -1) };
}

/**
 * Returns the signs whose posterior reaches `minConfidence`, with no text prior, from `embeddings` [steps,
 * embeddingDim] at the steps where `isSigning` is true.
 */
export async function spotGlosses(
  part: ModelPart,
  embeddings: FloatTensor,
  isSigning: (step: number) => boolean,
  { signal, minConfidence = MIN_GLOSS_CONFIDENCE }: JobControl & { minConfidence?: number } = {},
): Promise<SpottedGlosses> {
  const config = wordSpotterConfigSchema.parse(part.config);
  const { vocabulary } = config;
  const [steps, embeddingDim] = embeddings.shape;
  const session = await openInferenceSession((net) => buildGlossScores(net, config), part.weights);
  const runs: SpottedWord[] = [];
  const fits: number[] = [];
  for (let from = 0; from < steps && !signal?.aborted; from += CHUNK_STEPS) {
    const count = Math.min(CHUNK_STEPS, steps - from);
    const data = embeddings.data.subarray(from * embeddingDim, (from + count) * embeddingDim);
    const { odds, peaks, totals, plainTotals } = await session.run({
      embeddings: { data, shape: [count, embeddingDim] },
    });
    for (let row = 0; row < count; row++) {
      if (!isSigning(from + row)) continue;
      fits.push(Math.log(totals.data[row] / plainTotals.data[row]));
      const score = peaks.data[row] / totals.data[row];
      if (!(score >= minConfidence)) continue;
      const sign = odds.data.indexOf(peaks.data[row], row * vocabulary.length) % vocabulary.length;
      if (vocabulary[sign].length === 1) continue;
      const [word, start, last] = [vocabulary[sign], (from + row) * STEP_MS, runs.at(-1)];
      if (last?.word === word && last.end === start)
        Object.assign(last, { end: start + STEP_MS, score: Math.max(last.score, score) });
      else runs.push({ word, start, end: start + STEP_MS, score });
    }
  }
  await session.release();
  signal?.throwIfAborted();
  const fit = mean(fits);
  return {
    fit,
    isAsl: fits.length >= MIN_SIGNING_STEPS && fit >= MIN_ASL_FIT,
    words: runs.filter(({ start, end }) => end - start >= MIN_SIGN_STEPS * STEP_MS),
  };
}
