import { splitIntoBatches } from '../../nn/batch-size';
import { DeviceStateLostError, releaseDeviceBuffers } from '../../nn/device-tensor';
import { openBatchedModel, type BatchedSession, type InferenceOptions } from '../../nn/inference';
import { NetBuilder } from '../../nn/net-builder';
import { readOnnxInput } from '../../nn/onnx-input';
import { OnnxSession } from '../../nn/session';
import { createZeroTensor, splitBatch, type FloatTensor } from '../../nn/tensor';
import {
  buildResampler,
  createResamplerFeeds,
  type ImageInputFormat,
  type RgbImage,
  type SamplingGrid,
} from './resample';

const GPU_BATCH_SIZE = 16;

export const createBlankImages = ({ width, height }: ImageInputFormat, batchSize = 1): FloatTensor =>
  createZeroTensor([batchSize, 3, height, width]);

/** A published ONNX network, behind a graph that crops and normalises its input on the same device. */
export class ImageNetwork {
  private resampler?: OnnxSession;

  private constructor(
    private readonly network: BatchedSession,
    private readonly format: ImageInputFormat,
    private readonly threads?: number,
  ) {}

  /** A file that was exported with a fixed batch size runs one image at a time. */
  static async open(
    model: Uint8Array,
    format: ImageInputFormat,
    { device, threads }: InferenceOptions,
  ): Promise<ImageNetwork> {
    const { name, hasDynamicBatch } = readOnnxInput(model);
    const network = await openBatchedModel(() => ({ model }), {
      device,
      threads,
      gpuBatchSize: GPU_BATCH_SIZE,
      maxBatchSize: hasDynamicBatch ? undefined : 1,
      residentInputs: [name],
      createSample: (batchSize) => ({ [name]: createBlankImages(format, batchSize) }),
    });
    return new ImageNetwork(network, format, threads);
  }

  get batchSize(): number {
    return this.network.batchSize;
  }

  /** Returns each frame's outputs, with a batch axis of size 1. */
  async runInference(frames: RgbImage[], grids: SamplingGrid[]): Promise<FloatTensor[][]> {
    const results: FloatTensor[][] = [];
    for (const indices of splitIntoBatches([...frames.keys()], this.batchSize)) {
      const runBatch = () =>
        this.runBatch(
          indices.map((index) => frames[index]),
          indices.map((index) => grids[index]),
        );
      // After a GPU failure the network is on the CPU, and the resampler follows it.
      const outputs = await runBatch().catch((error) =>
        error instanceof DeviceStateLostError ? runBatch() : Promise.reject(error),
      );
      const rows = outputs.map(splitBatch);
      results.push(...indices.map((_, row) => rows.map((output) => output[row])));
    }
    return results;
  }

  private async runBatch(frames: RgbImage[], grids: SamplingGrid[]): Promise<FloatTensor[]> {
    const { session } = this.network;
    const resampler = await this.getResampler();
    const { images } = await resampler.run(createResamplerFeeds(frames, grids, this.format));
    try {
      return Object.values(await session.run({ [session.inputNames[0]]: images }));
    } finally {
      releaseDeviceBuffers([images]);
    }
  }

  private async getResampler(): Promise<OnnxSession> {
    const { provider } = this.network.session;
    if (this.resampler && [provider, 'cpu'].includes(this.resampler.provider)) return this.resampler;
    await this.resampler?.release();
    const net = NetBuilder.create({});
    const model = net.serialize({ images: buildResampler(net, this.format) });
    return (this.resampler = await OnnxSession.open(model, {
      provider,
      threads: this.threads,
      residentOutputs: ['images'],
    }));
  }
}
