import type { TextModelConfig } from '../../encoders/seq2seq/config';
import { getKvCacheNames } from '../../encoders/seq2seq/decoding-graphs';
import { createArchitecture } from '../../encoders/seq2seq/network';
import type { InputFeeds } from '../../nn/session';
import { concatTensors, createZeroTensor, type FloatTensor } from '../../nn/tensor';
import { lookUpEmbeddings } from './embedding-lookup';
import { KvCache } from './kv-cache';

/** The cross-attention keys and values of several inputs, concatenated along time. */
export interface PackedMemory {
  tensors: Record<string, FloatTensor>;
  /** The first step of each input, followed by the total step count. */
  offsets: number[];
}

/** The last token of one beam, with the cache `slots` of its earlier tokens. */
export interface DecoderToken {
  id: number;
  slots: number[];
  inputIndex: number;
}

export const createKvCache = (config: TextModelConfig): KvCache =>
  new KvCache(getKvCacheNames(config), createArchitecture(config.network).keyDim);

/** `memories` are the encoder's outputs for each input. */
export function packMemories(memories: Record<string, FloatTensor>[]): PackedMemory {
  const offsets = [0];
  for (const [index, { memoryValues0 }] of memories.entries()) offsets.push(offsets[index] + memoryValues0.shape[2]);
  const tensors = Object.keys(memories[0]).map((name) => [
    name,
    concatTensors(
      memories.map((memory) => memory[name]),
      name.startsWith('memoryKeys') ? 3 : 2,
    ),
  ]);
  return { tensors: Object.fromEntries(tensors), offsets };
}

/** The shapes of the encoder's outputs for an input of `stepCount` steps, as zeros. */
export function createBlankMemory({ network }: TextModelConfig, stepCount: number): Record<string, FloatTensor> {
  const headDim = createArchitecture(network).keyDim / network.heads;
  const entries = Array.from({ length: network.decoderLayers }, (_, layer) => [
    [`memoryKeys${layer}`, createZeroTensor([1, network.heads, headDim, stepCount])],
    [`memoryValues${layer}`, createZeroTensor([1, network.heads, stepCount, headDim])],
  ]);
  return Object.fromEntries(entries.flat());
}

/** Returns the inputs of one decoder step, which gives the top `successorCount` successors of each token. */
export function createDecoderFeeds(
  { memory, cache, embeddings }: { memory: PackedMemory; cache: KvCache; embeddings: FloatTensor },
  tokens: DecoderToken[],
  successorCount: number,
): InputFeeds {
  const { offsets } = memory;
  const [keyCount, stepCount] = [cache.slotCount + tokens.length, offsets[offsets.length - 1]];
  const attentionMask = createZeroTensor([1, tokens.length, keyCount]);
  const memoryMask = createZeroTensor([1, tokens.length, stepCount]);
  tokens.forEach(({ slots, inputIndex }, row) => {
    for (const slot of [...slots, cache.slotCount + row]) attentionMask.data[row * keyCount + slot] = 1;
    memoryMask.data.fill(1, row * stepCount + offsets[inputIndex], row * stepCount + offsets[inputIndex + 1]);
  });
  return {
    ...memory.tensors,
    ...cache.createFeeds(),
    embedded: lookUpEmbeddings(
      embeddings,
      tokens.map(({ id }) => id),
    ),
    positions: { data: Float32Array.from(tokens, ({ slots }) => slots.length), shape: [tokens.length] },
    attentionMask,
    memoryMask,
    count: { data: BigInt64Array.of(BigInt(successorCount)), shape: [1] },
  };
}
