// The translation paper's transformer, which is trained from scratch. The parameters have fairseq's names.
import {
  computeHeadAttention,
  dropout,
  splitKeyValueHeads,
  layerNorm,
  linear,
  createNormalInitialiser,
  type KeyValueHeads,
} from '../../nn/layers';
import type { NetBuilder } from '../../nn/net-builder';
import { add, affine, concat, gelu, getLastDim, mul, addOnnxOp, relu, unsqueeze, type GraphTensor } from '../../nn/ops';
import { getLayerIndices, createPositions, type Seq2SeqArchitecture } from './architecture';
import type { TransformerConfig } from './config';

/** fairseq reserves the lower positions for padding. */
const POSITION_OFFSET = 2;
const MAX_PERIOD = 10_000;

/** [positions] to [positions, width]: all the sines, then all the cosines. */
function encodePositions(net: NetBuilder, positions: GraphTensor, width: number): GraphTensor {
  const data = new Float32Array(width / 2).map((_, index) => MAX_PERIOD ** (-index / (width / 2 - 1)));
  const angles = mul(unsqueeze(add(positions, POSITION_OFFSET), 1), net.addConstant({ data, shape: [data.length] }));
  return concat(['Sin', 'Cos'].map((opType) => addOnnxOp(opType, [angles], angles.shape)));
}

export function createTransformerArchitecture(network: TransformerConfig): Seq2SeqArchitecture {
  const { width, heads, dropout: rate, innerDropout } = network;
  const embeddings = { name: 'decoder.embed_tokens.weight', initialise: createNormalInitialiser(width ** -0.5) };
  const activate = { relu, gelu }[network.activation];

  const addPositions = (net: NetBuilder, x: GraphTensor, positions: GraphTensor) =>
    add(mul(x, Math.sqrt(width)), encodePositions(net, positions, width));

  const residual = (norm: NetBuilder, x: GraphTensor, update: (normed: GraphTensor) => GraphTensor) =>
    add(x, dropout(norm, update(layerNorm(norm, x)), rate));

  const projectKv = (net: NetBuilder, x: GraphTensor) =>
    ['k_proj', 'v_proj'].map((name) => linear(net.getScope(name), x, width));

  function attention(net: NetBuilder, x: GraphTensor, keys: KeyValueHeads, bias?: GraphTensor) {
    const query = mul(linear(net.getScope('q_proj'), x, width), (width / heads) ** -0.5);
    return linear(net.getScope('out_proj'), computeHeadAttention(net, query, keys, bias, innerDropout), width);
  }

  const selfAttention = (
    layer: NetBuilder,
    x: GraphTensor,
    getKv: (key: GraphTensor, value: GraphTensor) => KeyValueHeads,
    bias?: GraphTensor,
  ) =>
    residual(layer.getScope('self_attn_layer_norm'), x, (normed) => {
      const [key, value] = projectKv(layer.getScope('self_attn'), normed);
      return attention(layer.getScope('self_attn'), normed, getKv(key, value), bias);
    });

  const feedForward = (layer: NetBuilder, x: GraphTensor) =>
    residual(layer.getScope('final_layer_norm'), x, (normed) => {
      const hidden = activate(linear(layer.getScope('fc1'), normed, network.feedForward));
      return linear(layer.getScope('fc2'), dropout(layer, hidden, innerDropout), width);
    });

  return {
    embeddings,
    keyDim: width,
    hiddenLayerPrefixes: ['encoder.transformer_layers.', 'decoder.layers.'],

    // Initialised at the scale of the embeddings: otherwise, multiplied by √width, it would dominate the positional
    // encoding.
    projectFeatures: (net, features) =>
      linear(net.getScope('encoder', 'feat_proj'), features, width, {
        initialise: createNormalInitialiser((getLastDim(features) * width) ** -0.5),
      }),

    buildEncoder(net, embedded, padding) {
      let x = dropout(net, addPositions(net, embedded, createPositions(embedded)), rate);
      for (const index of getLayerIndices(network.encoderLayers)) {
        const layer = net.getScope('encoder', 'transformer_layers', index);
        x = selfAttention(layer, x, (key, value) => splitKeyValueHeads(key, value, heads), padding);
        x = feedForward(layer, x);
      }
      return layerNorm(net.getScope('encoder', 'layer_norm'), x);
    },

    computeMemoryKv: (net, states) =>
      getLayerIndices(network.decoderLayers).map((index) => {
        const [key, value] = projectKv(net.getScope('decoder', 'layers', index, 'encoder_attn'), states);
        return splitKeyValueHeads(key, value, heads);
      }),

    buildDecoder(net, embedded, context) {
      let x = dropout(
        net,
        layerNorm(net.getScope('decoder', 'layernorm_embedding'), addPositions(net, embedded, context.positions)),
        rate,
      );
      for (const index of getLayerIndices(network.decoderLayers)) {
        const layer = net.getScope('decoder', 'layers', index);
        x = selfAttention(layer, x, (key, value) => context.getSelfAttentionKv(index, key, value), context.causalBias);
        x = residual(layer.getScope('encoder_attn_layer_norm'), x, (normed) =>
          attention(layer.getScope('encoder_attn'), normed, context.memoryKv[index], context.memoryBias),
        );
        x = feedForward(layer, x);
      }
      const tied = net.getParameter(embeddings.name, [network.vocabulary, width], embeddings.initialise);
      return affine(layerNorm(net.getScope('decoder', 'layer_norm'), x), tied);
    },
  };
}
