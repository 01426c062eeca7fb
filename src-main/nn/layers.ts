// Layers name and lay out their parameters as PyTorch does, so published weights load as they are.
import { SeededRandom } from '../../src-shared/random';
import type { WeightInitialiser, NetBuilder } from './net-builder';
import { add, affine, concat, gatherRows, matmul, mul, applyLayerNorm, pad, reshape, slice, softmax } from './ops';
import { mean, square, sub, sumToShape, tanh, transpose, unsqueeze } from './ops';
import { countElements } from './tensor';
import { attachGradient, createIntConstant, getLastDim, createLeaf, addOnnxOp, type GraphTensor } from './graph-tensor';

const DROPOUT_OFFSETS = 2 ** 16;
const MASKED_SCORE = -1e9;
const GELU_CUBIC = 0.044715;

export const zeros: WeightInitialiser = () => 0;
export const ones: WeightInitialiser = () => 1;
export const createNormalInitialiser =
  (stdDev: number): WeightInitialiser =>
  (random) =>
    random.normal(0, stdDev);
export const createFanInInitialiser =
  (fanIn: number): WeightInitialiser =>
  (random) =>
    random.uniform(-1, 1) / Math.sqrt(fanIn);

/** [..., inFeatures] to [..., outFeatures]. */
export function linear(
  net: NetBuilder,
  x: GraphTensor,
  outFeatures: number,
  { bias = true, initialise = createFanInInitialiser(getLastDim(x)) } = {},
) {
  const weight = net.getParameter('weight', [outFeatures, getLastDim(x)], initialise);
  return affine(x, weight, bias ? net.getParameter('bias', [outFeatures], zeros) : undefined);
}

export function layerNorm(net: NetBuilder, x: GraphTensor, { epsilon = 1e-5 } = {}): GraphTensor {
  const shape = [getLastDim(x)];
  return applyLayerNorm(x, net.getParameter('weight', shape, ones), net.getParameter('bias', shape, zeros), epsilon);
}

/** T5's norm: it scales by the root mean square, and neither centres nor adds a bias. */
export function rmsNorm(net: NetBuilder, x: GraphTensor, { epsilon = 1e-6 } = {}): GraphTensor {
  const { graph } = x;
  const gain = net.getParameter('weight', [getLastDim(x)], ones);
  const names = graph.addMultiOutputNode(2, 'SimplifiedLayerNormalization', [x.name, gain.name], {
    axis: -1,
    epsilon: { float: epsilon },
  });
  const inverseRms = createLeaf(graph, names[1], x.shape.with(-1, 1));
  const normalised = mul(x, inverseRms);
  const backwardX = (g: GraphTensor) => {
    const scaled = mul(g, gain);
    return mul(sub(scaled, mul(normalised, mean(mul(scaled, normalised), -1, { keepDims: true }))), inverseRms);
  };
  return attachGradient(
    createLeaf(graph, names[0], x.shape),
    [x, backwardX],
    [gain, (g) => sumToShape(reshape(mul(g, normalised), [-1, getLastDim(x)]), gain.shape)],
  );
}

/** The tanh approximation of GELU, which differs slightly from `gelu`. */
export function geluTanh(x: GraphTensor): GraphTensor {
  const backward = (g: GraphTensor) => {
    const [linearPart, cubicPart] = [1, GELU_CUBIC].map((factor) => factor * Math.sqrt(2 / Math.PI));
    const squared = square(x);
    const gate = tanh(mul(x, add(mul(squared, cubicPart), linearPart)));
    const gateSlope = mul(sub(1, square(gate)), add(mul(squared, 3 * cubicPart), linearPart));
    return mul(g, mul(add(add(gate, 1), mul(x, gateSlope)), 0.5));
  };
  return attachGradient(addOnnxOp('Gelu', [x], x.shape, { approximate: 'tanh' }), [x, backward]);
}

/** Integer `ids` [...] to [..., embeddingDim]. */
export const embedding = (
  net: NetBuilder,
  ids: GraphTensor,
  vocabularySize: number,
  embeddingDim: number,
  { initialise = createNormalInitialiser(0.02) } = {},
) => gatherRows(net.getParameter('weight', [vocabularySize, embeddingDim], initialise), ids);

/** Returns one copy of `x` [..., time, channels] per tap of a centred kernel, shifted in time and zero-padded. */
function getShiftedInputs(x: GraphTensor, kernel: number, dilation: number): GraphTensor[] {
  const totalPadding = (kernel - 1) * dilation;
  const padded = pad(x, -2, Math.floor(totalPadding / 2), Math.ceil(totalPadding / 2));
  return Array.from({ length: kernel }, (_, tap) =>
    slice(padded, -2, tap * dilation, tap * dilation - totalPadding || undefined),
  );
}

/**
 * [..., time, channels] to [..., time, outChannels]. Unlike PyTorch's Conv1d, the weight is [outChannels, kernel ×
 * channels].
 */
export const temporalConv = (
  net: NetBuilder,
  x: GraphTensor,
  outChannels: number,
  { kernel = 3, dilation = 1 } = {},
): GraphTensor => linear(net, concat(getShiftedInputs(x, kernel, dilation)), outChannels);

/**
 * Identity at inference. Each step's mask is a slice of one fixed random sequence at a random offset: ONNX's Dropout
 * operator is slower, and its RNG state cannot be checkpointed.
 */
export function dropout(net: NetBuilder, x: GraphTensor, rate: number): GraphTensor {
  if (!net.isTraining || rate === 0) return x;
  const count = countElements(x.shape);
  const random = new SeededRandom('dropout', net.state.randomInputs.size);
  const data = new Float32Array(count + DROPOUT_OFFSETS).map(() => (random.nextBoolean(rate) ? 0 : 1 / (1 - rate)));
  const start = net.addRandomInput([1], 'int64', (stepRandom) => ({
    data: BigInt64Array.of(BigInt(stepRandom.nextInt(DROPOUT_OFFSETS))),
    shape: [1],
  }));
  const sequence = net.addConstant({ data, shape: [data.length] });
  const mask = addOnnxOp('Slice', [sequence, start, add(start, createIntConstant(x, [count]))], [count]);
  return mul(x, reshape(mask, x.shape));
}

export interface AttentionOptions {
  heads: number;
  /** [batch, keys] or [batch, queries, keys]: 1 to attend, 0 for padding. */
  mask?: GraphTensor;
  dropoutRate?: number;
}

/** Laid out for matmul: keys [batch, heads, headDim, keys] and values [batch, heads, keys, headDim]. */
export interface KeyValueHeads {
  keys: GraphTensor;
  values: GraphTensor;
}

const splitHeads = (x: GraphTensor, heads: number) =>
  transpose(reshape(x, [x.shape[0], x.shape[1], heads, getLastDim(x) / heads]), 1, 2);

/** Splits the projected `key` and `value` [batch, keys, dim] into heads. */
export const splitKeyValueHeads = (key: GraphTensor, value: GraphTensor, heads: number): KeyValueHeads => ({
  keys: transpose(splitHeads(key, heads)),
  values: splitHeads(value, heads),
});

/** Converts a 0/1 `mask` (see `AttentionOptions`) to an additive bias for the scores [batch, heads, queries, keys]. */
export const toAttentionBias = (mask: GraphTensor): GraphTensor =>
  unsqueeze(mul(sub(1, mask.shape.length === 2 ? unsqueeze(mask, 1) : mask), MASKED_SCORE), 1);

/** Attention of `query` [batch, queries, width], unscaled. `bias` is added to the scores. */
export function computeHeadAttention(
  net: NetBuilder,
  query: GraphTensor,
  { keys, values }: KeyValueHeads,
  bias?: GraphTensor,
  dropoutRate = 0,
) {
  const scores = matmul(splitHeads(query, keys.shape[1]), keys); // [batch, heads, queries, keys]
  const context = matmul(dropout(net, softmax(bias ? add(scores, bias) : scores), dropoutRate), values);
  return reshape(transpose(context, 1, 2), query.shape);
}

/** Scaled dot-product attention of projected `query` [batch, queries, width] over [batch, keys, width]. */
export function scaledDotProductAttention(
  net: NetBuilder,
  query: GraphTensor,
  key: GraphTensor,
  value: GraphTensor,
  options: AttentionOptions,
): GraphTensor {
  const { heads, mask, dropoutRate } = options;
  const scaled = mul(query, (getLastDim(query) / heads) ** -0.5);
  return computeHeadAttention(
    net,
    scaled,
    splitKeyValueHeads(key, value, heads),
    mask && toAttentionBias(mask),
    dropoutRate,
  );
}

/** PyTorch's MultiheadAttention. For self-attention, `memory` is `x`. */
export function multiHeadAttention(
  net: NetBuilder,
  x: GraphTensor,
  memory: GraphTensor,
  options: AttentionOptions,
): GraphTensor {
  const embeddingDim = getLastDim(x);
  const weight = net.getParameter(
    'in_proj_weight',
    [3 * embeddingDim, embeddingDim],
    createFanInInitialiser(embeddingDim),
  );
  const bias = net.getParameter('in_proj_bias', [3 * embeddingDim], zeros);
  const [query, key, value] = [x, memory, memory].map((source, part) => {
    const sliceProjection = (stacked: GraphTensor) => slice(stacked, 0, part * embeddingDim, (part + 1) * embeddingDim);
    return affine(source, sliceProjection(weight), sliceProjection(bias));
  });
  return linear(net.getScope('out_proj'), scaledDotProductAttention(net, query, key, value, options), embeddingDim);
}
