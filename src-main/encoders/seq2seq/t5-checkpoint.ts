import { z } from 'zod';
import { UserError } from '../../../src-shared/errors';
import type { T5Config, TextModelConfig } from './config';
import { createTokeniser, type TokeniserConfig } from './tokeniser';

const FIRST_BLOCK = 'encoder.block.0.layer.';
const PROJECTION = 'encoder.feature_projection.feature_proj.weight';

/** The settings of config.json that cannot be inferred from the weights. */
const settingsSchema = z.object({
  relative_attention_max_distance: z.int().positive().catch(128),
  dropout_rate: z.number().min(0).lt(1).catch(0.1),
});

interface HasShape {
  shape: readonly number[];
}

export interface T5Checkpoint<Stored extends HasShape> {
  /** With Hugging Face's names. Only their names and shapes are looked at. */
  weights: Record<string, Stored>;
  tokeniser: TokeniserConfig;
  /** The parsed config.json, where there is one. */
  config?: object;
  /** Input dimension of an untrained projection. A projection in `weights` overrides it. */
  inputWidth?: number;
  prompt?: string;
  beams?: number;
  maxTokens?: number;
}

/** A text part from T5 v1.1, Flan-T5 or mT5, bare or as SSVP-SLT and Uni-Sign trained them. */
export function convertT5Checkpoint<Stored extends HasShape>(checkpoint: T5Checkpoint<Stored>) {
  const { tokeniser, prompt, beams = 5, maxTokens = 128 } = checkpoint;
  const weights = normaliseWeightNames(checkpoint.weights);
  const network = inferT5Config(weights, settingsSchema.parse(checkpoint.config ?? {}));
  if (tokeniser.pieces.length > network.vocabulary || tokeniser.pieces.length < 0.9 * network.vocabulary) {
    throw new UserError(
      `The tokeniser is another model's: it has ${tokeniser.pieces.length} pieces, and the weights ${network.vocabulary}.`,
    );
  }
  const config: TextModelConfig = {
    network,
    inputWidth: weights[PROJECTION]?.shape[1] ?? checkpoint.inputWidth,
    tokeniser,
    prompt: prompt ? createTokeniser(tokeniser).encode(prompt) : [],
    beams,
    maxTokens,
  };
  return { config, weights };
}

/** The embeddings are stored under up to three names, and SSVP-SLT's older files have the projection one level up. */
const normaliseWeightNames = <Stored>(weights: Record<string, Stored>): Record<string, Stored> =>
  Object.fromEntries(
    Object.entries(weights).map(([name, tensor]) => [
      name
        .replace(/^(en|de)coder\.embed_tokens\./, 'shared.')
        .replace(/^encoder\.(?=feature_proj(\.|_scale))/, 'encoder.feature_projection.'),
      tensor,
    ]),
  );

function inferT5Config(weights: Record<string, HasShape>, settings: z.infer<typeof settingsSchema>): T5Config {
  const getShape = (name: string) => {
    if (weights[name]) return weights[name].shape;
    throw new UserError(`These are not the weights of T5 v1.1, Flan-T5 or mT5: they have no ${name}.`);
  };
  const countLayers = (stack: string) =>
    Object.keys(weights).filter((name) => name.startsWith(stack) && name.endsWith('.SelfAttention.q.weight')).length;
  const [feedForward] = getShape(`${FIRST_BLOCK}1.DenseReluDense.wi_0.weight`);
  const [buckets, heads] = getShape(`${FIRST_BLOCK}0.SelfAttention.relative_attention_bias.weight`);
  const [vocabulary, width] = getShape('lm_head.weight');
  return {
    kind: 't5',
    vocabulary,
    width,
    heads,
    headWidth: getShape(`${FIRST_BLOCK}0.SelfAttention.q.weight`)[0] / heads,
    feedForward,
    encoderLayers: countLayers('encoder.'),
    decoderLayers: countLayers('decoder.'),
    buckets,
    maxDistance: settings.relative_attention_max_distance,
    dropout: settings.dropout_rate,
  };
}
