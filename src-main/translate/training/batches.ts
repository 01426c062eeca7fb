import { quantile } from '../../../src-shared/numbers';
import type { SeededRandom } from '../../../src-shared/random';
import type { InputFeeds } from '../../nn/session';
import type { FloatTensor } from '../../nn/tensor';
import type { TextModelConfig } from '../../encoders/seq2seq/config';
import { createTargetFeeds } from '../../encoders/seq2seq/network';
import type { Tokeniser } from '../../encoders/seq2seq/tokeniser';

/** One caption and its signing. */
export interface TranslationExample {
  text: string;
  /** Returns [steps, featureDim], augmented if `random` is given. */
  getFeatures(random?: SeededRandom): Promise<FloatTensor>;
  /** The caption that is signed straight after this one. */
  next?: TranslationExample;
}

export interface TranslationBatchShape {
  sentences: number;
  steps: number;
  width: number;
  tokens: number;
}

const MAX_STEPS = 1024;
const MAX_TOKENS = 128;
/** Sentences above this length quantile are sped up to fit, since padding costs as much compute as data. */
const LENGTH_QUANTILE = 0.98;
const SPEED_STD_DEV = 0.1;
/** Automatically segmented phrases often span two captions. */
const CONCAT_PROBABILITY = 0.25;
const STEP_MASK_PROBABILITY = 0.05;

export function computeBatchShape(
  sentences: number,
  lengths: number[],
  width: number,
  tokenCounts: number[],
): TranslationBatchShape {
  const steps = Math.min(Math.ceil(quantile(lengths, LENGTH_QUANTILE) * (1 + SPEED_STD_DEV)), MAX_STEPS);
  const tokens = Math.min(
    tokenCounts.reduce((max, count) => Math.max(max, count)),
    Math.ceil(1.5 * quantile(tokenCounts, LENGTH_QUANTILE)),
    MAX_TOKENS,
  );
  return { sentences, steps, width, tokens };
}

const splitRows = ({ data, shape: [steps, width] }: FloatTensor) =>
  Array.from({ length: steps }, (_, step) => data.subarray(step * width, (step + 1) * width));

async function sampleExample(
  sentence: TranslationExample,
  shape: TranslationBatchShape,
  tokeniser: Tokeniser,
  random: SeededRandom,
) {
  const single = { rows: splitRows(await sentence.getFeatures(random)), ids: tokeniser.encode(sentence.text) };
  const { next } = sentence;
  if (!next || !random.nextBoolean(CONCAT_PROBABILITY)) return single;
  const rows = [...single.rows, ...splitRows(await next.getFeatures(random))];
  const ids = tokeniser.encode(`${sentence.text} ${next.text}`);
  return rows.length <= shape.steps * (1 + 2 * SPEED_STD_DEV) && ids.length <= shape.tokens ? { rows, ids } : single;
}

/** Returns a sampler of random sentences, with speed perturbation and time masking. */
export const createBatchSampler =
  (sentences: TranslationExample[], shape: TranslationBatchShape, config: TextModelConfig, tokeniser: Tokeniser) =>
  async (random: SeededRandom): Promise<InputFeeds> => {
    const { steps, width } = shape;
    const features = new Float32Array(shape.sentences * steps * width);
    const mask = new Float32Array(shape.sentences * steps);
    const targets: number[][] = [];
    for (let item = 0; item < shape.sentences; item++) {
      const { rows, ids } = await sampleExample(random.pick(sentences), shape, tokeniser, random);
      const count = Math.min(steps, Math.ceil(rows.length * Math.exp(random.normal(0, SPEED_STD_DEV))));
      for (let step = 0; step < count; step++) {
        const row = rows[Math.floor(((step + 0.5) * rows.length) / count)];
        if (!random.nextBoolean(STEP_MASK_PROBABILITY)) features.set(row, (item * steps + step) * width);
      }
      mask.fill(1, item * steps, item * steps + count);
      targets.push(ids);
    }
    return {
      vectors: { data: features, shape: [shape.sentences, steps, width] },
      vectorMask: { data: mask, shape: [shape.sentences, steps] },
      ...createTargetFeeds(config, targets, shape.tokens),
    };
  };
