import {
  scaledDotProductAttention,
  computeHeadAttention,
  splitKeyValueHeads,
  layerNorm,
  linear,
  toAttentionBias,
} from '../../nn/layers';
import type { NetBuilder } from '../../nn/net-builder';
import { add, concat, gelu, getLastDim, max, mul, reshape, slice, type GraphTensor } from '../../nn/ops';
import { MLP_RATIO, type HieraBlockConfig } from './config';

/** Maximum attention scores per chunk. Unchunked global attention over the paper's window would need 2.5 GB. */
const MAX_ATTENTION_SCORES = 2 ** 26;

export interface HieraBlockOptions extends Omit<HieraBlockConfig, 'endsStage'> {
  /** Upper bound on the input's mask unit count. */
  maxUnits: number;
  /** [batch, units]: 0 for padding. */
  validMask?: GraphTensor;
  dropPath?: number;
}

export const hieraLayerNorm = (net: NetBuilder, x: GraphTensor): GraphTensor => layerNorm(net, x, { epsilon: 1e-6 });

/** 2 × 2 max pooling over the tokens of [batch, units, tokens, dim]. */
function maxPool(x: GraphTensor): GraphTensor {
  const [batch, units, tokens, width] = x.shape;
  const rows = max(reshape(x, [-1, 2, Math.sqrt(tokens) * width]), 1);
  return reshape(max(reshape(rows, [-1, 2, width]), 1), [batch, units || -1, tokens / 4, width]);
}

/** Stochastic depth: drops `branch` per clip with probability `rate`. */
function dropPath(net: NetBuilder, branch: GraphTensor, rate: number): GraphTensor {
  if (!net.isTraining || rate === 0) return branch;
  const shape = [branch.shape[0], 1, 1, 1];
  const keepMask = net.addRandomInput(shape, 'float32', (random) => ({
    data: new Float32Array(shape[0]).map(() => (random.nextBoolean(rate) ? 0 : 1 / (1 - rate))),
    shape,
  }));
  return mul(branch, keepMask);
}

function attendLocally(net: NetBuilder, qkv: GraphTensor[], { heads }: HieraBlockOptions): GraphTensor {
  const [query, key, value] = qkv.map((part) => reshape(part, [-1, ...part.shape.slice(2)]));
  return scaledDotProductAttention(net, query, key, value, { heads });
}

function attendGlobally(
  net: NetBuilder,
  qkv: GraphTensor[],
  { heads, maxUnits, validMask }: HieraBlockOptions,
): GraphTensor {
  const [batch] = qkv[0].shape;
  const [query, key, value] = qkv.map((part) => reshape(part, [batch, -1, getLastDim(part)]));
  const [queriesPerUnit, keysPerUnit] = qkv.map(({ shape }) => shape[2]);
  const keyMask = validMask && concat(new Array(keysPerUnit).fill(reshape(validMask, [batch, -1, 1])));
  const bias = keyMask && toAttentionBias(reshape(keyMask, [batch, -1]));
  const [scaled, keys] = [mul(query, (getLastDim(query) / heads) ** -0.5), splitKeyValueHeads(key, value, heads)];
  const queries = maxUnits * queriesPerUnit;
  const chunkSize = Math.ceil(MAX_ATTENTION_SCORES / (heads * maxUnits * keysPerUnit));
  if (queries <= chunkSize) return computeHeadAttention(net, scaled, keys, bias);
  // In a window that is not full, the last chunks are empty.
  const chunks = Array.from({ length: Math.ceil(queries / chunkSize) }, (_, chunk) => {
    const queryChunk = slice(scaled, 1, chunk * chunkSize, (chunk + 1) * chunkSize);
    return computeHeadAttention(net, query.shape[1] ? queryChunk : { ...queryChunk, shape: query.shape }, keys, bias);
  });
  return concat(chunks, 1);
}

/**
 * [batch, units, tokens, inputDim] to [batch, units, tokens, width]. With `hasPooling`, the token count is divided by
 * 4.
 */
export function buildHieraBlock(net: NetBuilder, input: GraphTensor, options: HieraBlockOptions): GraphTensor {
  const { width, hasPooling, isLocal, dropPath: rate = 0 } = options;
  const normed = hieraLayerNorm(net.getScope('norm1'), input);
  const skip = hasPooling ? maxPool(linear(net.getScope('proj'), normed, width)) : input;
  const qkv = linear(net.getScope('attn.qkv'), normed, 3 * width);
  const [query, key, value] = [0, 1, 2].map((part) => slice(qkv, 3, part * width, (part + 1) * width));
  const context = (isLocal ? attendLocally : attendGlobally)(
    net,
    [hasPooling ? maxPool(query) : query, key, value],
    options,
  );
  const attended = linear(net.getScope('attn.proj'), reshape(context, skip.shape.with(1, -1)), width);
  const x = add(skip, dropPath(net, attended, rate));
  const hidden = gelu(linear(net.getScope('mlp.fc1'), hieraLayerNorm(net.getScope('norm2'), x), MLP_RATIO * width));
  return add(x, dropPath(net, linear(net.getScope('mlp.fc2'), hidden, width), rate));
}
