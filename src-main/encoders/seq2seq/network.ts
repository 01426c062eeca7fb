// The text model's training graph, on padded batches. Masks are 1 for valid positions and 0 for trailing padding.
import { splitKeyValueHeads, toAttentionBias } from '../../nn/layers';
import type { NetBuilder } from '../../nn/net-builder';
import { concat, crossEntropy, div, expand, gatherRows, mul, sum, type GraphTensor } from '../../nn/ops';
import type { InputFeeds } from '../../nn/session';
import { createScalar } from '../../nn/graph-tensor';
import { createPositions, type Seq2SeqArchitecture } from './architecture';
import type { TextModelConfig, TextNetworkConfig } from './config';
import { createT5Architecture } from './t5';
import { createTransformerArchitecture } from './transformer';

export interface EncoderMemory {
  /** [batch, steps, width]. A prompt's steps come first. */
  states: GraphTensor;
  mask: GraphTensor;
}

/** Each [batch, tokens]. */
export interface DecoderTargets {
  inputIds: GraphTensor;
  targetIds: GraphTensor;
  mask: GraphTensor;
}

export const createArchitecture = (network: TextNetworkConfig): Seq2SeqArchitecture =>
  network.kind === 't5' ? createT5Architecture(network) : createTransformerArchitecture(network);

function embedTokens(net: NetBuilder, network: TextNetworkConfig, ids: GraphTensor): GraphTensor {
  const { name, initialise } = createArchitecture(network).embeddings;
  return gatherRows(net.getParameter(name, [network.vocabulary, network.width], initialise), ids);
}

/** Projects `features` [batch, steps, inputWidth] to the encoder's dimension. */
export const projectInputFeatures = (
  net: NetBuilder,
  { network, inputWidth }: TextModelConfig,
  features: GraphTensor,
): GraphTensor => (inputWidth ? createArchitecture(network).projectFeatures(net, features) : features);

/** `features` is [batch, steps, inputWidth], and `mask` is [batch, steps]. */
export function encodeInputFeatures(
  net: NetBuilder,
  config: TextModelConfig,
  features: GraphTensor,
  mask: GraphTensor,
): EncoderMemory {
  const { network, prompt } = config;
  let x = projectInputFeatures(net, config, features);
  if (prompt.length > 0) {
    const shape = [x.shape[0], prompt.length];
    const ids = expand(net.addConstant({ data: Int32Array.from(prompt), shape: [prompt.length] }), shape);
    x = concat([embedTokens(net, network, ids), x], 1);
    mask = concat([expand(createScalar(mask, 1), shape), mask], 1);
  }
  return { states: createArchitecture(network).buildEncoder(net, x, toAttentionBias(mask)), mask };
}

/** The encoder alone, on a text: `ids` and `mask` [batch, tokens] to [batch, tokens, width]. */
export const encodeTokens = (
  net: NetBuilder,
  network: TextNetworkConfig,
  ids: GraphTensor,
  mask: GraphTensor,
): GraphTensor => createArchitecture(network).buildEncoder(net, embedTokens(net, network, ids), toAttentionBias(mask));

export const addTargetInputs = (net: NetBuilder, batch: number, length: number): DecoderTargets => ({
  inputIds: net.addInput('previous', [batch, length], 'int32'),
  targetIds: net.addInput('wanted', [batch, length], 'int32'),
  mask: net.addInput('wantedMask', [batch, length]),
});

/** `texts` are token ids. A text longer than `length` is truncated, with no end token. */
export function createTargetFeeds({ tokeniser }: TextModelConfig, texts: number[][], length: number): InputFeeds {
  const shape = [texts.length, length];
  const [inputIds, targetIds] = [0, 1].map(() => new Int32Array(texts.length * length));
  const mask = new Float32Array(targetIds.length);
  texts.forEach((text, row) => {
    const ids = text.slice(0, length);
    inputIds.set([tokeniser.startId, ...ids.slice(0, -1)], row * length);
    targetIds.set(ids, row * length);
    mask.fill(1, row * length, row * length + ids.length);
  });
  return { previous: { data: inputIds, shape }, wanted: { data: targetIds, shape }, wantedMask: { data: mask, shape } };
}

/** Returns logits [batch, tokens, vocabulary], with teacher forcing. */
export function computeDecoderLogits(
  net: NetBuilder,
  { network }: TextModelConfig,
  memory: EncoderMemory,
  { inputIds }: DecoderTargets,
): GraphTensor {
  const architecture = createArchitecture(network);
  const [, length] = inputIds.shape;
  const causalMask = new Float32Array(length * length).map((_, index) => Number(index % length <= index / length));
  const positions = createPositions(inputIds);
  return architecture.buildDecoder(net, embedTokens(net, network, inputIds), {
    positions,
    keyPositions: positions,
    causalBias: toAttentionBias(net.addConstant({ data: causalMask, shape: [1, length, length] })),
    getSelfAttentionKv: (_, key, value) => splitKeyValueHeads(key, value, network.heads),
    memoryKv: architecture.computeMemoryKv(net, memory.states),
    memoryBias: toAttentionBias(memory.mask),
  });
}

/** Mean cross-entropy over the non-padding tokens. */
export function computeTextLoss(
  net: NetBuilder,
  config: TextModelConfig,
  memory: EncoderMemory,
  targets: DecoderTargets,
  { smoothing = 0 } = {},
) {
  const losses = crossEntropy(computeDecoderLogits(net, config, memory, targets), targets.targetIds, { smoothing });
  return div(sum(mul(losses, targets.mask)), sum(targets.mask));
}
