import type { FloatTensor } from '../../nn/tensor';

const INITIAL_CAPACITY = 64;

/**
 * Keys and values of decoded tokens, one slot per token. A sequence is a list of slot indices, so beams share prefixes
 * and reordering them copies nothing. Unreferenced slots are reused.
 */
export class KvCache {
  private buffers: Float32Array[];
  private readonly positions = [0];

  constructor(
    private readonly names: string[],
    private readonly keyDim: number,
  ) {
    this.buffers = names.map(() => new Float32Array(INITIAL_CAPACITY * keyDim));
  }

  /** At least one, because ONNX Runtime's providers differ on empty tensors. */
  get slotCount(): number {
    return this.positions.length;
  }

  createFeeds(): Record<string, FloatTensor> {
    const { slotCount, keyDim } = this;
    const past = this.names.map((name, bufferIndex) => [
      `past${name}`,
      { data: this.buffers[bufferIndex].subarray(0, slotCount * keyDim), shape: [1, slotCount, keyDim] },
    ]);
    return {
      ...Object.fromEntries(past),
      pastPositions: { data: Float32Array.from(this.positions), shape: [slotCount] },
    };
  }

  /**
   * Stores a step's `outputs`, one new token per sequence, and returns the sequences with that token's slot appended.
   */
  appendTokens(sequences: number[][], outputs: Record<string, FloatTensor>): number[][] {
    const { keyDim } = this;
    const used = new Set(sequences.flat());
    let slot = -1;
    return sequences.map((sequence, row) => {
      do slot++;
      while (used.has(slot));
      if ((slot + 1) * keyDim > this.buffers[0].length) this.doubleCapacity();
      this.positions[slot] = sequence.length;
      this.names.forEach((name, bufferIndex) =>
        this.buffers[bufferIndex].set(outputs[name].data.subarray(row * keyDim, (row + 1) * keyDim), slot * keyDim),
      );
      return [...sequence, slot];
    });
  }

  private doubleCapacity(): void {
    this.buffers = this.buffers.map((buffer) => {
      const larger = new Float32Array(2 * buffer.length);
      larger.set(buffer);
      return larger;
    });
  }
}
