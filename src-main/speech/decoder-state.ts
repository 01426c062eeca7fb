import { releaseDeviceBuffers } from '../nn/device-tensor';
import type { InputFeeds } from '../nn/session';
import { createZeroTensor, type FloatTensor } from '../nn/tensor';
import { WINDOW_FRAME_COUNT } from '../encoders/whisper/audio-format';
import { HEAD_DIM, type WhisperConfig } from '../encoders/whisper/config';

const CAPACITY_STEP = 32;
/** Finite, because a GPU shader may assume that no value is infinite. */
export const MASKED_SCORE = -1e9;
const PAST_INPUTS = { keys: 'pastKeys', values: 'pastValues' };

/** The size of one window's cross-attention keys and values. */
export const getAudioStateBytes = ({ decoderLayerCount, hiddenSize }: WhisperConfig): number =>
  2 * decoderLayerCount * hiddenSize * WINDOW_FRAME_COUNT * Float32Array.BYTES_PER_ELEMENT;

/** The encoder's outputs for `rowCount` windows, as zeros. */
export function createBlankAudioState(
  { decoderLayerCount, hiddenSize }: WhisperConfig,
  rowCount: number,
): Record<string, FloatTensor> {
  const headCount = hiddenSize / HEAD_DIM;
  const entries = Array.from({ length: decoderLayerCount }, (_, layer) => [
    [`audioKeys.${layer}`, createZeroTensor([rowCount, headCount, HEAD_DIM, WINDOW_FRAME_COUNT])],
    [`audioValues.${layer}`, createZeroTensor([rowCount, headCount, WINDOW_FRAME_COUNT, HEAD_DIM])],
  ]);
  return Object.fromEntries(entries.flat());
}

/** The decoder's key-value cache for a batch of windows, which advance in lockstep. Its audio buffers are reused. */
export class DecoderState {
  /** By input name. The shapes leave out the batch axis. */
  private readonly tensors = new Map<string, FloatTensor>();
  /** Views of the encoder's outputs for the current rows. They stay the same objects, as they can have GPU copies. */
  private audioFeeds: Record<string, FloatTensor> = {};
  private rowCount = 0;
  private capacity = 0;
  private position = 0;

  constructor(
    private readonly config: WhisperConfig,
    private readonly maxRowCount: number,
  ) {}

  reset(): void {
    [this.rowCount, this.capacity, this.position] = [0, 0, 0];
    releaseDeviceBuffers(this.audioTensors);
  }

  get audioTensors(): FloatTensor[] {
    return Object.values(this.audioFeeds);
  }

  addRows(encoderOutputs: Record<string, FloatTensor>): void {
    for (const [name, { data, shape }] of Object.entries(encoderOutputs)) {
      const rowLength = data.length / shape[0];
      const tensor = this.tensors.get(name) ?? {
        data: new Float32Array(this.maxRowCount * rowLength),
        shape: shape.slice(1),
      };
      tensor.data.set(data, this.rowCount * rowLength);
      this.tensors.set(name, tensor);
    }
    this.rowCount += Object.values(encoderOutputs)[0].shape[0];
    this.audioFeeds = this.getRowViews(Object.keys(encoderOutputs));
  }

  /** The last row takes the place of `row`. */
  removeRow(row: number): void {
    const last = --this.rowCount;
    releaseDeviceBuffers(this.audioTensors);
    this.audioFeeds = this.getRowViews(Object.keys(this.audioFeeds));
    if (row === last) return;
    for (const { data } of this.tensors.values()) {
      const rowLength = data.length / this.maxRowCount;
      data.copyWithin(row * rowLength, last * rowLength, (last + 1) * rowLength);
    }
  }

  createFeeds(tokens: number[]): InputFeeds {
    if (this.position === this.capacity) this.growCapacity();
    const { rowCount, capacity, position } = this;
    return {
      ...this.audioFeeds,
      ...this.getRowViews(this.listPastNames().map(([, inputName]) => inputName)),
      tokens: { data: Int32Array.from(tokens), shape: [rowCount] },
      position: { data: Int32Array.of(position), shape: [1] },
      pastBias: { data: new Float32Array(capacity + 1).fill(MASKED_SCORE, position, capacity), shape: [capacity + 1] },
    };
  }

  /** Stores the keys and values that a step gave. */
  advancePosition(outputs: Record<string, FloatTensor>): void {
    for (const [outputName, inputName] of this.listPastNames()) {
      const [source, target] = [outputs[outputName].data, (this.tensors.get(inputName) as FloatTensor).data];
      for (let head = 0; head * HEAD_DIM < source.length; head++) {
        const offset = (head * this.capacity + this.position) * HEAD_DIM;
        for (let i = 0; i < HEAD_DIM; i++) target[offset + i] = source[head * HEAD_DIM + i];
      }
    }
    this.position++;
  }

  private getRowViews(names: string[]): Record<string, FloatTensor> {
    const { rowCount, maxRowCount } = this;
    const views = names.map((name) => {
      const { data, shape } = this.tensors.get(name) as FloatTensor;
      return [name, { data: data.subarray(0, (data.length / maxRowCount) * rowCount), shape: [rowCount, ...shape] }];
    });
    return Object.fromEntries(views);
  }

  private listPastNames(): string[][] {
    return Array.from({ length: this.config.decoderLayerCount }, (_, layer) =>
      Object.entries(PAST_INPUTS).map((names) => names.map((name) => `${name}.${layer}`)),
    ).flat();
  }

  private growCapacity(): void {
    const headCount = this.config.hiddenSize / HEAD_DIM;
    const usedLength = this.capacity * HEAD_DIM;
    this.capacity += CAPACITY_STEP;
    for (const [, name] of this.listPastNames()) {
      const previous = this.tensors.get(name)?.data ?? new Float32Array();
      const data = new Float32Array(this.maxRowCount * headCount * this.capacity * HEAD_DIM);
      for (let head = 0; head < this.rowCount * headCount; head++) {
        data.set(previous.subarray(head * usedLength, (head + 1) * usedLength), head * this.capacity * HEAD_DIM);
      }
      this.tensors.set(name, { data, shape: [headCount, this.capacity, HEAD_DIM] });
    }
  }
}
