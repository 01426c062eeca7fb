import { z } from 'zod';
import { tokeniserSchema, type TokeniserConfig } from './tokeniser';

const size = z.int().positive();
/** For values that the weight shapes do not bound. */
const boundedSize = size.max(1024);
const rate = z.number().min(0).lt(1);

const stackSchema = z.object({
  vocabulary: size,
  width: size,
  heads: size,
  feedForward: size,
  encoderLayers: boundedSize,
  decoderLayers: boundedSize,
  /** Applied to the inputs and to each residual branch. */
  dropout: rate,
});

const t5Schema = stackSchema.extend({
  kind: z.literal('t5'),
  headWidth: size,
  buckets: size,
  maxDistance: boundedSize,
});

const transformerSchema = stackSchema.extend({
  kind: z.literal('transformer'),
  activation: z.enum(['relu', 'gelu']),
  /** On the attention weights, and inside the feed-forward layers. */
  innerDropout: rate,
});

const textNetworkConfigSchema = z.discriminatedUnion('kind', [t5Schema, transformerSchema]);

/** The config of a model's part `text`. */
export const textModelConfigSchema = z.object({
  network: textNetworkConfigSchema,
  /**
   * Input dimension of the feature projection. If absent, features have the network's `width` and are not projected.
   */
  inputWidth: size.optional(),
  tokeniser: tokeniserSchema,
  /** Token ids of a prompt whose embeddings are prepended to the features. */
  prompt: z.array(z.int().nonnegative()).default([]),
  beams: boundedSize,
  maxTokens: boundedSize,
});

export type T5Config = z.infer<typeof t5Schema>;
export type TransformerConfig = z.infer<typeof transformerSchema>;
export type TextNetworkConfig = z.infer<typeof textNetworkConfigSchema>;
export type TextModelConfig = z.infer<typeof textModelConfigSchema>;
export type TransformerPreset = Omit<TransformerConfig, 'kind' | 'vocabulary'>;

/** About 10 million parameters, with a vocabulary of 7,000. */
export const PAPER_TRANSFORMER_PRESET: TransformerPreset = {
  width: 256,
  heads: 4,
  feedForward: 1024,
  encoderLayers: 6,
  decoderLayers: 3,
  activation: 'relu',
  dropout: 0.3,
  innerDropout: 0.1,
};

export const COMPACT_TRANSFORMER_PRESET: TransformerPreset = {
  width: 128,
  heads: 4,
  feedForward: 256,
  encoderLayers: 2,
  decoderLayers: 2,
  activation: 'relu',
  dropout: 0.1,
  innerDropout: 0,
};

export const createTransformerConfig = (
  { pieces }: TokeniserConfig,
  preset = COMPACT_TRANSFORMER_PRESET,
): TransformerConfig => ({
  ...preset,
  kind: 'transformer',
  vocabulary: pieces.length,
});

export const createTextModelConfig = (
  tokeniser: TokeniserConfig,
  inputWidth: number,
  preset = COMPACT_TRANSFORMER_PRESET,
): TextModelConfig => ({
  network: createTransformerConfig(tokeniser, preset),
  inputWidth,
  tokeniser,
  prompt: [],
  beams: 5,
  maxTokens: 200,
});
