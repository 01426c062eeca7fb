import { z } from 'zod';
import { dropout, layerNorm, linear, multiHeadAttention, temporalConv } from '../../nn/layers';
import type { NetBuilder } from '../../nn/net-builder';
import { add, concat, mul, relu, reshape, type GraphTensor } from '../../nn/ops';
import { WINDOW_ROWS } from './window';

const boundedInt = (max: number) => z.int().min(1).max(max);

export const paperNetworkConfigSchema = z.object({
  width: boundedInt(4096),
  heads: boundedInt(64),
  encoderLayers: boundedInt(48),
  decoderLayers: boundedInt(48),
  feedForward: boundedInt(16_384),
  /**
   * Dilations of the convolutions before the decoder, which supply the locality that attention learns only from a large
   * dataset.
   */
  dilations: z.array(boundedInt(WINDOW_ROWS)),
  dropout: z.number().min(0).max(0.9),
});

export type PaperNetworkConfig = z.infer<typeof paperNetworkConfigSchema>;

export const PAPER_NETWORK_CONFIGS = {
  paper: { width: 512, heads: 4, encoderLayers: 2, decoderLayers: 2, feedForward: 2048, dilations: [], dropout: 0.1 },
  compact: {
    width: 32,
    heads: 1,
    encoderLayers: 1,
    decoderLayers: 1,
    feedForward: 64,
    dilations: [1, 2, 4, 8, 16],
    dropout: 0,
  },
} satisfies Record<string, PaperNetworkConfig>;

/** Name prefixes of the parameters that are frozen during fine-tuning. */
export const TEXT_ENCODER_PREFIXES = ['text_model.', 'transformer.encoder.layers.'];

/** The encoded text, [batch, tokens, width], with 1 in `mask` [batch, tokens] for each token that is not padding. */
export interface TextMemory {
  states: GraphTensor;
  mask: GraphTensor;
}

/** Takes a language model's states [batch, tokens, any width]. The parameters have the reference's names. */
export function encodeTextStates(net: NetBuilder, text: TextMemory, config: PaperNetworkConfig): TextMemory {
  const encoder = net.getScope('transformer', 'encoder');
  let x = mul(linear(net.getScope('input_proj_txt'), text.states, config.width), Math.sqrt(config.width));
  for (let index = 0; index < config.encoderLayers; index++) {
    x = transformerLayer(encoder.getScope('layers', index), x, config, { mask: text.mask });
  }
  return { states: layerNorm(encoder.getScope('norm'), x), mask: text.mask };
}

/** The logits [batch, 125] for `features` and `prior`, both [batch, 125, any width]. */
export function decodeVideoLogits(
  net: NetBuilder,
  features: GraphTensor,
  prior: GraphTensor,
  memory: TextMemory,
  config: PaperNetworkConfig,
): GraphTensor {
  const { width } = config;
  const joined = concat([
    linear(net.getScope('input_proj_vid'), features, width),
    linear(net.getScope('ref_vec_embedding'), prior, width),
  ]);
  let x = mul(linear(net.getScope('reproject_concatenate'), joined, width), Math.sqrt(width)); // [batch, 125, width]
  config.dilations.forEach((dilation, index) => {
    x = add(x, temporalConv(net.getScope('local', index), relu(x), width, { dilation }));
  });
  x = dropout(net, add(x, net.addConstant(createPositionalEncoding(width))), config.dropout);

  const decoder = net.getScope('transformer', 'decoder');
  for (let index = 0; index < config.decoderLayers; index++) {
    x = transformerLayer(decoder.getScope('layers', index), x, config, { memory });
  }
  x = layerNorm(decoder.getScope('norm'), x);
  for (const index of [0, 1]) x = relu(linear(net.getScope('fc', 'layers', index), x, width / 2));
  return reshape(linear(net.getScope('fc', 'layers', 2), x, 1), x.shape.slice(0, 2));
}

/** Post-norm. With a memory it is a decoder layer. */
function transformerLayer(
  net: NetBuilder,
  input: GraphTensor,
  config: PaperNetworkConfig,
  { mask, memory }: { mask?: GraphTensor; memory?: TextMemory },
) {
  const attention = { heads: config.heads, dropoutRate: config.dropout };
  const feedForward = (x: GraphTensor) => {
    const hidden = relu(linear(net.getScope('linear1'), x, config.feedForward));
    return linear(net.getScope('linear2'), dropout(net, hidden, config.dropout), config.width);
  };
  const blocks = [
    (x: GraphTensor) => multiHeadAttention(net.getScope('self_attn'), x, x, { ...attention, mask }),
    feedForward,
  ];
  if (memory) {
    const options = { ...attention, mask: memory.mask };
    blocks.splice(1, 0, (x) => multiHeadAttention(net.getScope('multihead_attn'), x, memory.states, options));
  }
  return blocks.reduce(
    (x, block, index) => layerNorm(net.getScope(`norm${index + 1}`), add(x, dropout(net, block(x), config.dropout))),
    input,
  );
}

function createPositionalEncoding(width: number) {
  const data = new Float32Array(WINDOW_ROWS * width).map((_, index) => {
    const channel = index % width;
    const angle = Math.floor(index / width) * 10_000 ** (-(channel - (channel % 2)) / width);
    return channel % 2 ? Math.cos(angle) : Math.sin(angle);
  });
  return { data, shape: [WINDOW_ROWS, width] };
}
