import type { WeightInitialiser, NetBuilder } from '../../nn/net-builder';
import type { KeyValueHeads } from '../../nn/layers';
import { addOnnxOp, reshape, stopGradient, type GraphTensor } from '../../nn/ops';
import { ONNX_DATA_TYPES } from '../../nn/onnx-graph';
import { createScalar } from '../../nn/graph-tensor';

/** The decoder's attention inputs: the only difference between teacher forcing and cached decoding. */
export interface DecoderContext {
  /** [tokens]: each token's position in its sequence. */
  positions: GraphTensor;
  /** [keys]: the position of each attended token. */
  keyPositions: GraphTensor;
  /** Causal mask, added to the self-attention scores. */
  causalBias: GraphTensor;
  /** Returns a layer's self-attention keys and values, given those of the current tokens, [batch, tokens, dim]. */
  getSelfAttentionKv(layer: number, key: GraphTensor, value: GraphTensor): KeyValueHeads;
  /** Cross-attention keys and values, per layer. */
  memoryKv: KeyValueHeads[];
  memoryBias?: GraphTensor;
}

/** An encoder and a decoder. Both take tokens that are already embedded, [batch, tokens, width]. */
export interface Seq2SeqArchitecture {
  embeddings: { name: string; initialise: WeightInitialiser };
  /** heads × head dimension. */
  keyDim: number;
  /** Name prefixes of the hidden layers' parameters. */
  hiddenLayerPrefixes: string[];
  projectFeatures(net: NetBuilder, features: GraphTensor): GraphTensor;
  buildEncoder(net: NetBuilder, x: GraphTensor, bias?: GraphTensor): GraphTensor;
  computeMemoryKv(net: NetBuilder, states: GraphTensor): KeyValueHeads[];
  /** Logits [batch, tokens, vocabulary]. */
  buildDecoder(net: NetBuilder, x: GraphTensor, context: DecoderContext): GraphTensor;
}

/** 0, 1, 2… along the second axis of `x`, as floats. */
export function createPositions(x: GraphTensor): GraphTensor {
  const length = reshape(addOnnxOp('Shape', [stopGradient(x)], [1], { start: 1, end: 2 }), []);
  const end = addOnnxOp('Cast', [length], [], { to: ONNX_DATA_TYPES.float32 });
  return addOnnxOp('Range', [createScalar(x, 0), end, createScalar(x, 1)], [x.shape[1]]);
}

export const getLayerIndices = (count: number): number[] => [...Array(count).keys()];
