import type { NetBuilder } from '../../nn/net-builder';
import type { GraphTensor } from '../../nn/ops';
import type { InputFeeds } from '../../nn/session';

/** A batch of texts in a graph. `ids` and `mask` are [batch, tokens], and `positions` is [tokens]. */
export interface TokenInputs {
  ids: GraphTensor;
  positions: GraphTensor;
  mask: GraphTensor;
}

export const addTokenInputs = (net: NetBuilder, batch: number, length: number): TokenInputs => ({
  ids: net.addInput('ids', [batch, length], 'int32'),
  positions: net.addInput('positions', [length], 'int32'),
  mask: net.addInput('mask', [batch, length]),
});

/** Pads with id 0, or truncates, to `length`. */
export function createTokenFeeds(texts: number[][], length = Math.max(...texts.map((ids) => ids.length))): InputFeeds {
  const shape = [texts.length, length];
  const [ids, mask] = [new Int32Array(texts.length * length), new Float32Array(texts.length * length)];
  texts.forEach((text, row) => {
    const truncated = text.slice(0, length);
    ids.set(truncated, row * length);
    mask.fill(1, row * length, row * length + truncated.length);
  });
  return {
    ids: { data: ids, shape },
    positions: { data: Int32Array.from({ length }, (_, index) => index), shape: [length] },
    mask: { data: mask, shape },
  };
}
