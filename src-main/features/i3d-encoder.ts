import { clamp } from '../../src-shared/numbers';
import type { Span } from '../../src-shared/span';
import { FULL_FRAME_BOX, type NormalizedBox } from '../../src-shared/track';
import {
  I3D_CLIP_FRAMES,
  I3D_INPUT_SIZE,
  I3D_FEATURE_DIM,
  buildI3dModel,
  createI3dFeeds,
} from '../encoders/i3d/network';
import { splitIntoBatches } from '../nn/batch-size';
import { openBatchedModel, type BatchedSession, type InferenceOptions } from '../nn/inference';
import type { Weights } from '../nn/tensor';
import { probeVideo } from '../video/probe';
import { computeSignerRoi } from '../vision/signer/signer-roi';
import { ClipFeatureCache } from './clip-features';
import type { ClipVideo, CroppedClip } from './signer-frames';
import type { VisualEncoderFactory } from './visual-encoder';

const FRAME_MS = 40;
/** The first layer's output is 26 MB for each clip. */
const GPU_BATCH_SIZE = 4;
/** Feature rows per chunk, about 10 s. Each chunk has one crop and one cache file, so an interrupted run resumes. */
const CHUNK_ROWS = 64;
/** Covers the arms, from above the head to the waist. */
const FRAMING = { side: 3.2, aboveNose: 0.8 };
/** I3D was trained on the central 224 pixels of frames resized to 256. */
const CENTRE_CROP_FRACTION = I3D_INPUT_SIZE / 256;

/** The centre of the signer's square after it is moved inside the frame, or of the frame if there is no signer. */
function getCropBox({ track, info }: ClipVideo, span: Span): NormalizedBox {
  const square = computeSignerRoi(track, span, info, FRAMING);
  let { x, y, width, height } = FULL_FRAME_BOX;
  if (square) {
    [width, height] = [info.width, info.height].map((size) => Math.min(square.side / size, 1));
    x = clamp(square.centerX / info.width - width / 2, 0, 1 - width);
    y = clamp(square.top / info.height, 0, 1 - height);
  }
  const margin = (1 - CENTRE_CROP_FRACTION) / 2;
  return {
    x: x + margin * width,
    y: y + margin * height,
    width: CENTRE_CROP_FRACTION * width,
    height: CENTRE_CROP_FRACTION * height,
  };
}

/** `stride` is the number of frames between the starts of two clips. */
function openI3d(weights: Weights, stride: number, options: InferenceOptions): Promise<BatchedSession> {
  const model = buildI3dModel(weights);
  const blankFrame = new Uint8Array(3 * I3D_INPUT_SIZE ** 2);
  return openBatchedModel(() => ({ model }), {
    ...options,
    gpuBatchSize: GPU_BATCH_SIZE,
    createSample: (batchSize) =>
      createI3dFeeds(
        new Array(batchSize * stride + I3D_CLIP_FRAMES).fill(blankFrame),
        Array.from({ length: batchSize }, (_, index) => index * stride),
      ),
  });
}

/** Each row is the embedding [1024] of 16 frames at 25 fps, cropped to the signer and blurred. */
export const createEncoder: VisualEncoderFactory = async ({ parts: { i3d } }, { device = 'auto', threads }) => ({
  async encodeVideo({ path, track }, rowMs, control) {
    const video = { path, track, info: await probeVideo(path, control.signal) };
    const cache = new ClipFeatureCache('i3d', i3d, { side: I3D_INPUT_SIZE, frameMs: FRAME_MS, getCropBox }, device);
    const stride = rowMs / FRAME_MS;
    const lastStart = Math.max(Math.round(video.info.durationMs / FRAME_MS) - I3D_CLIP_FRAMES, 0);
    const rowCount = Math.ceil(lastStart / stride) + 1;
    let network: BatchedSession | undefined;

    async function extractChunk(firstRow: number): Promise<Float32Array> {
      const length = Math.min(CHUNK_ROWS, rowCount - firstRow);
      const starts = Array.from({ length }, (_, row) => Math.min((firstRow + row) * stride, lastStart));
      const span = { start: starts[0] * FRAME_MS, end: (starts[length - 1] + I3D_CLIP_FRAMES) * FRAME_MS };
      const compute = async ([chunk]: CroppedClip[]): Promise<Float32Array[]> => {
        const frames = await Array.fromAsync(chunk.streamClipFrames(control), (frame) => frame.slice());
        const { session, batchSize } = (network ??= await openI3d(i3d.weights, stride, { device, threads }));
        const data = new Float32Array(length * I3D_FEATURE_DIM);
        let row = 0;
        for (const batch of splitIntoBatches(
          starts.map((start) => start - starts[0]),
          batchSize,
        )) {
          control.signal?.throwIfAborted();
          data.set((await session.run(createI3dFeeds(frames, batch))).embedding.data, row * I3D_FEATURE_DIM);
          row += batch.length;
          control.onProgress?.({ stage: 'Reading the video with I3D', done: firstRow + row, total: rowCount });
        }
        return [data];
      };
      return (await cache.getOrCompute(video, [span], compute, control))[0];
    }

    const data = new Float32Array(rowCount * I3D_FEATURE_DIM);
    try {
      for (let row = 0; row < rowCount; row += CHUNK_ROWS) data.set(await extractChunk(row), row * I3D_FEATURE_DIM);
    } finally {
      await network?.session.release();
    }
    return { data, shape: [rowCount, I3D_FEATURE_DIM] };
  },
});
