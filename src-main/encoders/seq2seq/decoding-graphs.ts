// The two generation graphs: the encoder, run once, and the decoder step.
import { splitKeyValueHeads, toAttentionBias } from '../../nn/layers';
import type { NetBuilder } from '../../nn/net-builder';
import { ONNX_DATA_TYPES } from '../../nn/onnx-graph';
import { DYNAMIC, concat, logSoftmax, addOnnxOp, type GraphTensor } from '../../nn/ops';
import type { FloatTensor } from '../../nn/tensor';
import { createLeaf } from '../../nn/graph-tensor';
import { getLayerIndices } from './architecture';
import type { TextModelConfig } from './config';
import { createArchitecture, projectInputFeatures } from './network';

/** Maps the input `vectors` to each layer's cross-attention keys and values, which all beams and steps share. */
export function buildEncoderGraph(
  net: NetBuilder,
  config: TextModelConfig,
  prompt: FloatTensor,
): Record<string, GraphTensor> {
  const architecture = createArchitecture(config.network);
  const x = projectInputFeatures(
    net,
    config,
    net.addInput('vectors', [1, DYNAMIC, config.inputWidth ?? config.network.width]),
  );
  const states = architecture.buildEncoder(net, config.prompt.length > 0 ? concat([net.addConstant(prompt), x], 1) : x);
  return Object.fromEntries(
    architecture.computeMemoryKv(net, states).flatMap(({ keys, values }, layer) => [
      [`memoryKeys${layer}`, keys],
      [`memoryValues${layer}`, values],
    ]),
  );
}

/** Names of a step's key and value outputs. Later steps receive them as inputs with the prefix `past`. */
export const getKvCacheNames = ({ network }: TextModelConfig): string[] =>
  getLayerIndices(network.decoderLayers).flatMap((layer) => [`Keys${layer}`, `Values${layer}`]);

/**
 * Decodes several tokens, such as the last token of every beam, as one sequence under the input `attentionMask`.
 * The tokens can belong to several inputs, whose memories are then concatenated and selected by `memoryMask`.
 * Outputs the ids and log probabilities of each token's top `count` successors.
 */
export function buildDecoderStepGraph(net: NetBuilder, { network }: TextModelConfig): Record<string, GraphTensor> {
  const architecture = createArchitecture(network);
  const { heads } = network;
  const headDim = architecture.keyDim / heads;
  const outputs: Record<string, GraphTensor> = {};
  const concatPast = (name: string, current: GraphTensor) => {
    outputs[name] = current;
    return concat([net.addInput(`past${name}`, current.shape), current], 1);
  };
  const positions = net.addInput('positions', [DYNAMIC]);
  const logits = architecture.buildDecoder(net, net.addInput('embedded', [1, DYNAMIC, network.width]), {
    positions,
    keyPositions: concat([net.addInput('pastPositions', [DYNAMIC]), positions]),
    causalBias: toAttentionBias(net.addInput('attentionMask', [1, DYNAMIC, DYNAMIC])),
    getSelfAttentionKv: (layer, key, value) =>
      splitKeyValueHeads(concatPast(`Keys${layer}`, key), concatPast(`Values${layer}`, value), heads),
    memoryKv: getLayerIndices(network.decoderLayers).map((layer) => ({
      keys: net.addInput(`memoryKeys${layer}`, [1, heads, headDim, DYNAMIC]),
      values: net.addInput(`memoryValues${layer}`, [1, heads, DYNAMIC, headDim]),
    })),
    memoryBias: toAttentionBias(net.addInput('memoryMask', [1, DYNAMIC, DYNAMIC])),
  });
  const logProbs = logSoftmax(logits);
  const [topLogProbs, ids] = logits.graph
    .addMultiOutputNode(2, 'TopK', [logProbs.name, net.addInput('count', [1], 'int64').name])
    .map((name) => createLeaf(logits.graph, name, [1, DYNAMIC, DYNAMIC]));
  return {
    ...outputs,
    topLogProbs,
    topIds: addOnnxOp('Cast', [ids], ids.shape, { to: ONNX_DATA_TYPES.float32 }),
  };
}
