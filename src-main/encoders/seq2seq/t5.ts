// T5 v1.1, Flan-T5 and mT5. The parameters have Hugging Face's names, and the projection has SSVP-SLT's.
import {
  computeHeadAttention,
  dropout,
  embedding,
  geluTanh,
  splitKeyValueHeads,
  linear,
  createNormalInitialiser,
  ones,
  rmsNorm,
} from '../../nn/layers';
import type { KeyValueHeads } from '../../nn/layers';
import type { NetBuilder } from '../../nn/net-builder';
import { ONNX_DATA_TYPES } from '../../nn/onnx-graph';
import { add, getLastDim, mul, addOnnxOp, sub, transpose, unsqueeze, type GraphTensor } from '../../nn/ops';
import { createScalar } from '../../nn/graph-tensor';
import { getLayerIndices, createPositions, type Seq2SeqArchitecture } from './architecture';
import type { T5Config } from './config';

const dense = (net: NetBuilder, x: GraphTensor, width: number, gain = 1) =>
  linear(net, x, width, { bias: false, initialise: createNormalInitialiser(gain / Math.sqrt(getLastDim(x))) });

/** Half of the buckets hold one distance each. The others widen logarithmically. */
function getDistanceBucket(distance: number, buckets: number, maxDistance: number): number {
  const exact = Math.floor(buckets / 2);
  if (distance < exact) return distance;
  const logRatio = Math.fround(Math.log(distance / exact) / Math.log(maxDistance / exact));
  return Math.min(buckets - 1, exact + Math.floor(logRatio * (buckets - exact)));
}

/** [heads, queries, keys]. The first block's table serves all blocks. */
function computePositionBias(
  stack: NetBuilder,
  positionIndices: GraphTensor,
  keyPositions: GraphTensor,
  network: T5Config,
  isBidirectional: boolean,
): GraphTensor {
  const { buckets, maxDistance, heads } = network;
  const getOffsetBucket = (offset: number) =>
    isBidirectional
      ? getDistanceBucket(Math.abs(offset), buckets / 2, maxDistance) + (offset > 0 ? buckets / 2 : 0)
      : getDistanceBucket(Math.max(0, -offset), buckets, maxDistance);
  const data = new Int32Array(2 * maxDistance + 1).map((_, index) => getOffsetBucket(index - maxDistance));
  const offsets = sub(unsqueeze(keyPositions, 0), unsqueeze(positionIndices, 1));
  const bounds = [0, 2 * maxDistance].map((bound) => createScalar(offsets, bound));
  const clipped = addOnnxOp('Clip', [add(offsets, maxDistance), ...bounds], offsets.shape);
  const entries = addOnnxOp('Cast', [clipped], offsets.shape, { to: ONNX_DATA_TYPES.int32 });
  const ids = addOnnxOp('Gather', [stack.addConstant({ data, shape: [data.length] }), entries], offsets.shape);
  const table = stack.getScope('block', 0, 'layer', 0, 'SelfAttention', 'relative_attention_bias');
  return transpose(transpose(embedding(table, ids, buckets, heads), 1, 2), 0, 1);
}

export function createT5Architecture(network: T5Config): Seq2SeqArchitecture {
  const { width, heads, headWidth, feedForward, dropout: rate } = network;
  const keyDim = heads * headWidth;

  const residual = (layer: NetBuilder, x: GraphTensor, update: (normed: GraphTensor) => GraphTensor) =>
    add(x, dropout(layer, update(rmsNorm(layer.getScope('layer_norm'), x)), rate));

  const projectKv = (net: NetBuilder, x: GraphTensor) => [
    dense(net.getScope('k'), x, keyDim),
    dense(net.getScope('v'), x, keyDim),
  ];

  function attention(net: NetBuilder, x: GraphTensor, keys: KeyValueHeads, bias?: GraphTensor) {
    const query = dense(net.getScope('q'), x, keyDim, headWidth ** -0.5);
    return dense(net.getScope('o'), computeHeadAttention(net, query, keys, bias, rate), width);
  }

  const selfAttention = (
    layer: NetBuilder,
    x: GraphTensor,
    bias: GraphTensor,
    getKv: (key: GraphTensor, value: GraphTensor) => KeyValueHeads,
  ) =>
    residual(layer, x, (normed) => {
      const [key, value] = projectKv(layer.getScope('SelfAttention'), normed);
      return attention(layer.getScope('SelfAttention'), normed, getKv(key, value), bias);
    });

  const gatedFeedForward = (layer: NetBuilder, x: GraphTensor) =>
    residual(layer, x, (normed) => {
      const net = layer.getScope('DenseReluDense');
      const gate = geluTanh(dense(net.getScope('wi_0'), normed, feedForward));
      return dense(
        net.getScope('wo'),
        dropout(net, mul(gate, dense(net.getScope('wi_1'), normed, feedForward)), rate),
        width,
      );
    });

  const applyFinalNorm = (stack: NetBuilder, x: GraphTensor) =>
    dropout(stack, rmsNorm(stack.getScope('final_layer_norm'), x), rate);

  return {
    embeddings: { name: 'shared.weight', initialise: createNormalInitialiser(1) },
    keyDim,
    hiddenLayerPrefixes: ['encoder.block.', 'decoder.block.'],

    projectFeatures(net, features) {
      const projection = net.getScope('encoder', 'feature_projection');
      const scale = projection.getParameter('feature_proj_scale', [width], ones);
      return mul(linear(projection.getScope('feature_proj'), features, width), scale);
    },

    buildEncoder(net, embedded, padding) {
      const stack = net.getScope('encoder');
      const positionIndices = createPositions(embedded);
      const positions = computePositionBias(stack, positionIndices, positionIndices, network, true);
      const bias = padding ? add(positions, padding) : positions;
      let x = dropout(net, embedded, rate);
      for (const index of getLayerIndices(network.encoderLayers)) {
        const layers = stack.getScope('block', index, 'layer');
        x = selfAttention(layers.getScope(0), x, bias, (key, value) => splitKeyValueHeads(key, value, heads));
        x = gatedFeedForward(layers.getScope(1), x);
      }
      return applyFinalNorm(stack, x);
    },

    computeMemoryKv: (net, states) =>
      getLayerIndices(network.decoderLayers).map((index) => {
        const [key, value] = projectKv(net.getScope('decoder', 'block', index, 'layer', 1, 'EncDecAttention'), states);
        return splitKeyValueHeads(key, value, heads);
      }),

    buildDecoder(net, embedded, context) {
      const stack = net.getScope('decoder');
      const bias = add(
        computePositionBias(stack, context.positions, context.keyPositions, network, false),
        context.causalBias,
      );
      let x = dropout(net, embedded, rate);
      for (const index of getLayerIndices(network.decoderLayers)) {
        const layers = stack.getScope('block', index, 'layer');
        x = selfAttention(layers.getScope(0), x, bias, (key, value) => context.getSelfAttentionKv(index, key, value));
        x = residual(layers.getScope(1), x, (normed) =>
          attention(layers.getScope(1, 'EncDecAttention'), normed, context.memoryKv[index], context.memoryBias),
        );
        x = gatedFeedForward(layers.getScope(2), x);
      }
      return dense(net.getScope('lm_head'), applyFinalNorm(stack, x), network.vocabulary);
    },
  };
}
