import { z } from 'zod';
import { dropout, layerNorm, linear, createNormalInitialiser, temporalConv } from '../../nn/layers';
import type { ModelPart } from '../../nn/model-file';
import type { NetBuilder } from '../../nn/net-builder';
import { add, concat, div, mul, relu, reshape, sqrt, square, sum, type GraphTensor } from '../../nn/ops';
import type { Weights } from '../../nn/tensor';
import { HAND_FEATURE_DIM, PAIR_FEATURE_DIM } from './features';

const size = z.int().min(1).max(2048);

export const wordSpotterConfigSchema = z.object({
  /** The English gloss of each sign. One more class, after the last, stands for no sign. */
  vocabulary: z.array(z.string()),
  handWidth: size,
  width: size,
  /** One residual block for each. */
  dilations: z.array(z.int().min(1).max(16)).max(32),
  embeddingWidth: size,
  /** Logit scale: multiplies the cosine similarity of an embedding and a class vector. */
  sharpness: z.number().positive(),
});

export type WordSpotterConfig = z.infer<typeof wordSpotterConfigSchema>;

export interface WordSpotterModel {
  config: WordSpotterConfig;
  weights: Weights;
}

/** False for a self-supervised pose encoder, which gives only embeddings. */
export const hasVocabulary = (part: ModelPart | undefined): boolean =>
  Boolean(wordSpotterConfigSchema.safeParse(part?.config).data?.vocabulary.length);

const DROPOUT = 0.25;

export const l2Normalise = (x: GraphTensor): GraphTensor =>
  div(x, sqrt(add(sum(square(x), -1, { keepDims: true }), 1e-6)));

/** Radius of the temporal receptive field, in steps. */
export const getReceptiveRadius = ({ dilations }: WordSpotterConfig): number =>
  dilations.reduce((radius, dilation) => radius + dilation, 1);

/** Maps the outputs of `extractPoseFeatures` to [steps, embeddingWidth]. */
export function buildSignEmbeddings(root: NetBuilder, config: WordSpotterConfig, steps: number): GraphTensor {
  const net = root.getScope('encoder');
  let hands = net.addInput('hands', [steps, 2, HAND_FEATURE_DIM]);
  hands = relu(linear(net.getScope('hand', 0), dropout(net, hands, DROPOUT), config.handWidth));
  hands = relu(linear(net.getScope('hand', 1), hands, config.handWidth)); // [steps, 2, handWidth]
  const combined = concat([
    reshape(hands, [steps, 2 * config.handWidth]),
    net.addInput('pair', [steps, PAIR_FEATURE_DIM]),
  ]);
  let x = linear(net.getScope('join'), combined, config.width); // [steps, width]
  for (const [index, dilation] of config.dilations.entries()) {
    const block = net.getScope('blocks', index);
    const filtered = relu(
      temporalConv(block.getScope('conv'), layerNorm(block.getScope('norm'), x), config.width, { dilation }),
    );
    x = add(x, dropout(net, filtered, DROPOUT));
  }
  return linear(net.getScope('embed'), layerNorm(net.getScope('norm'), x), config.embeddingWidth);
}

/** Returns [words + 1, embeddingWidth]. Its product with an L2-normalised embedding gives the logits. */
export function getClassWeights(
  net: NetBuilder,
  { vocabulary, embeddingWidth, sharpness }: WordSpotterConfig,
): GraphTensor {
  const vectors = net.getParameter('vectors', [vocabulary.length + 1, embeddingWidth], createNormalInitialiser(0.05));
  return mul(l2Normalise(vectors), sharpness);
}
