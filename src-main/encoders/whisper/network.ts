// Whisper (Radford et al., 2022), for inference. Parameters have Hugging Face's names.
import { computeHeadAttention, splitKeyValueHeads, layerNorm, scaledDotProductAttention, zeros } from '../../nn/layers';
import type { NetBuilder } from '../../nn/net-builder';
import {
  add,
  concat,
  gatherRows,
  gelu,
  matmul,
  mul,
  reshape,
  slice,
  softmax,
  transpose,
  unsqueeze,
} from '../../nn/ops';
import { quantisedEmbedding, quantisedLinear } from '../../nn/quantise';
import { DYNAMIC, addOnnxOp, type GraphTensor } from '../../nn/graph-tensor';
import { WINDOW_FRAME_COUNT, WINDOW_SAMPLE_COUNT } from './audio-format';
import { HEAD_DIM, MAX_TOKEN_COUNT, type WhisperConfig } from './config';
import { computeLogMel } from './log-mel';

const ATTENTION_SCALE = HEAD_DIM ** -0.5;

const project = (net: NetBuilder, name: string, x: GraphTensor): GraphTensor =>
  quantisedLinear(net.getScope(name), x, x.shape[2], { bias: name !== 'k_proj' });

/** [batch, time, hidden] to [batch, heads, time, HEAD_DIM]. */
const splitHeads = (x: GraphTensor): GraphTensor =>
  transpose(reshape(x, [x.shape[0], x.shape[1], x.shape[2] / HEAD_DIM, HEAD_DIM]), 1, 2);

function feedForward(layer: NetBuilder, x: GraphTensor): GraphTensor {
  const hiddenSize = x.shape[2];
  const expanded = quantisedLinear(
    layer.getScope('fc1'),
    layerNorm(layer.getScope('final_layer_norm'), x),
    4 * hiddenSize,
  );
  return add(x, quantisedLinear(layer.getScope('fc2'), gelu(expanded), hiddenSize));
}

function convolve(net: NetBuilder, x: GraphTensor, channelCount: number, stride: number): GraphTensor {
  const weight = net.getParameter('weight', [channelCount, x.shape[1], 3], zeros);
  const inputs = [x, weight, net.getParameter('bias', [channelCount], zeros)];
  return gelu(
    addOnnxOp('Conv', inputs, [x.shape[0], channelCount, x.shape[2] / stride], { pads: [1, 1], strides: [stride] }),
  );
}

function encoderLayer(layer: NetBuilder, x: GraphTensor): GraphTensor {
  const [attention, normalised] = [layer.getScope('self_attn'), layerNorm(layer.getScope('self_attn_layer_norm'), x)];
  const heads = x.shape[2] / HEAD_DIM;
  const [query, key, value] = ['q_proj', 'k_proj', 'v_proj'].map((name) => project(attention, name, normalised));
  // The fused operator never holds all the scores [heads, 1500, 1500], and is a third faster for it.
  // WebGPU's version of it gives wrong results for more than a few dozen keys.
  const attended = layer.state.isForGpu
    ? scaledDotProductAttention(layer, query, key, value, { heads })
    : addOnnxOp('com.microsoft.MultiHeadAttention', [query, key, value], x.shape, { num_heads: heads });
  return feedForward(layer, add(x, project(attention, 'out_proj', attended)));
}

/**
 * From `samples` [batch, 1, 480000] to each decoder layer's cross-attention inputs: `audioKeys.N` [batch, heads, HEAD_DIM, 1500]
 * and `audioValues.N` [batch, heads, 1500, HEAD_DIM].
 */
export function defineEncoder(net: NetBuilder, config: WhisperConfig): Record<string, GraphTensor> {
  const { hiddenSize } = config;
  const encoder = net.getScope('encoder');
  let x = computeLogMel(net, net.addInput('samples', [DYNAMIC, 1, WINDOW_SAMPLE_COUNT]), config.melBinCount);
  x = convolve(encoder.getScope('conv2'), convolve(encoder.getScope('conv1'), x, hiddenSize, 1), hiddenSize, 2);
  x = add(transpose(x), encoder.getParameter('embed_positions.weight', [WINDOW_FRAME_COUNT, hiddenSize], zeros)); // [batch, 1500, hidden]
  for (let index = 0; index < config.encoderLayerCount; index++) x = encoderLayer(encoder.getScope('layers', index), x);
  x = layerNorm(encoder.getScope('layer_norm'), x);

  const outputs: Record<string, GraphTensor> = {};
  for (let index = 0; index < config.decoderLayerCount; index++) {
    const attention = net.getScope('decoder', 'layers', index, 'encoder_attn');
    const heads = splitKeyValueHeads(
      project(attention, 'k_proj', x),
      project(attention, 'v_proj', x),
      hiddenSize / HEAD_DIM,
    );
    [outputs[`audioKeys.${index}`], outputs[`audioValues.${index}`]] = [heads.keys, heads.values];
  }
  return outputs;
}

/** `tokens` [batch] and `position` [1] to [batch, 1, hidden]. The table is the output layer's weight [hidden, vocabulary]. */
function embedTokens(net: NetBuilder, { hiddenSize, vocabularySize }: WhisperConfig): GraphTensor {
  const [tokens, position] = [net.addInput('tokens', [DYNAMIC], 'int32'), net.addInput('position', [1], 'int32')];
  const embeddings = quantisedEmbedding(net.getScope('embed_tokens'), tokens, vocabularySize, hiddenSize);
  const positions = net.getParameter('embed_positions.weight', [MAX_TOKEN_COUNT, hiddenSize], zeros);
  return unsqueeze(add(embeddings, gatherRows(positions, position)), 1);
}

/**
 * One token for each sequence of a batch.
 *
 * Inputs: `tokens`, `position`, the encoder's outputs, `pastKeys.N` and `pastValues.N` [batch, heads, capacity, HEAD_DIM],
 * `pastBias` [capacity + 1], which masks the unused slots, and `logitBias` [vocabulary].
 * Outputs: `probabilities` [batch, 1, vocabulary], this token's `keys.N` and `values.N` [batch, heads, 1, HEAD_DIM], and
 * the alignment heads' `attention` [batch, alignmentHeads, 1, 1500].
 */
export function defineDecoderStep(net: NetBuilder, config: WhisperConfig): Record<string, GraphTensor> {
  const { hiddenSize, vocabularySize } = config;
  const headCount = hiddenSize / HEAD_DIM;
  const decoder = net.getScope('decoder');
  const pastBias = net.addInput('pastBias', [DYNAMIC]);
  const outputs: Record<string, GraphTensor> = {};
  const crossAttention: GraphTensor[] = [];
  let x = embedTokens(decoder, config);

  for (let index = 0; index < config.decoderLayerCount; index++) {
    const layer = decoder.getScope('layers', index);
    const [self, cross] = [layer.getScope('self_attn'), layer.getScope('encoder_attn')];
    const normalised = layerNorm(layer.getScope('self_attn_layer_norm'), x);
    const appendToPast = (name: string, pastName: string, projection: string): GraphTensor => {
      outputs[`${name}.${index}`] = splitHeads(project(self, projection, normalised));
      return concat(
        [net.addInput(`${pastName}.${index}`, [DYNAMIC, headCount, DYNAMIC, HEAD_DIM]), outputs[`${name}.${index}`]],
        2,
      );
    };
    const keys = transpose(appendToPast('keys', 'pastKeys', 'k_proj'));
    const values = appendToPast('values', 'pastValues', 'v_proj');
    const query = mul(project(self, 'q_proj', normalised), ATTENTION_SCALE);
    x = add(x, project(self, 'out_proj', computeHeadAttention(net, query, { keys, values }, pastBias)));

    const audioQuery = mul(
      project(cross, 'q_proj', layerNorm(layer.getScope('encoder_attn_layer_norm'), x)),
      ATTENTION_SCALE,
    );
    const audioKeys = net.addInput(`audioKeys.${index}`, [DYNAMIC, headCount, HEAD_DIM, WINDOW_FRAME_COUNT]);
    const audioValues = net.addInput(`audioValues.${index}`, [DYNAMIC, headCount, WINDOW_FRAME_COUNT, HEAD_DIM]);
    crossAttention[index] = softmax(matmul(splitHeads(audioQuery), audioKeys)); // [batch, heads, 1, 1500]
    const attended = reshape(matmul(crossAttention[index], audioValues), x.shape);
    x = feedForward(layer, add(x, project(cross, 'out_proj', attended)));
  }

  const hidden = layerNorm(decoder.getScope('layer_norm'), x);
  const logits = quantisedLinear(decoder.getScope('embed_tokens'), hidden, vocabularySize, { bias: false });
  const heads = config.alignmentHeads.map(([layer, head]) => slice(crossAttention[layer], 1, head, head + 1));
  return {
    ...outputs,
    probabilities: softmax(add(logits, net.addInput('logitBias', [vocabularySize]))),
    attention: concat(heads, 1),
  };
}
