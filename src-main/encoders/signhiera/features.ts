import { clamp } from '../../../src-shared/numbers';
import { openBatchedSession, type BatchedSession, type InferenceOptions } from '../../nn/inference';
import { concatTensors, splitBatch, type FloatTensor } from '../../nn/tensor';
import type { HieraModel } from './model';
import { getHieraFeatureDim, getMaskUnitLayout, type HieraConfig } from './config';
import { countClipSteps } from './mask-units';
import { buildWindowFeatures, createWindowFeeds, type RgbWindow } from './window-network';

/** The devices are timed on windows of about this many tokens. The paper's full window can take a minute on a CPU. */
const SAMPLE_TOKEN_COUNT = 2 ** 14;
/** Activations grow with the first stage's tokens. The paper's window has 200,704, so it fills a GPU by itself. */
const MAX_GPU_TOKEN_COUNT = 2 ** 18;
const MAX_GPU_BATCH_SIZE = 16;

export function openSignHiera(
  { config, weights }: HieraModel,
  { device, threads }: InferenceOptions = {},
): Promise<BatchedSession> {
  const { count, tokensPerSide } = getMaskUnitLayout(config);
  const tokenCount = count * tokensPerSide ** 2;
  const sampleFrameCount = Math.ceil(config.frames * Math.min(1, SAMPLE_TOKEN_COUNT / tokenCount));
  const blankWindow = new Array(sampleFrameCount).fill(new Uint8Array(3 * config.side ** 2));
  return openBatchedSession(
    (net, batchSize) => ({ features: buildWindowFeatures(net, config, { batchSize }) }),
    weights,
    {
      device,
      threads,
      gpuBatchSize: clamp(Math.floor(MAX_GPU_TOKEN_COUNT / tokenCount), 1, MAX_GPU_BATCH_SIZE),
      createSample: (batchSize) => createWindowFeeds([blankWindow], config, batchSize),
    },
  );
}

/** RGB bytes, possibly in a reused buffer. */
type RgbFrames = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Yields windows of `length` frames with a stride of `length / 2`. The last window may be shorter. */
async function* generateSlidingWindows(frames: RgbFrames, length: number): AsyncGenerator<RgbWindow> {
  let window: RgbWindow = [];
  for await (const frame of frames) {
    if (window.length === length) {
      yield window;
      window = window.slice(length / 2);
    }
    window.push(new Uint8Array(frame));
  }
  yield window;
}

/**
 * Returns [steps, featureDim] for each of `clips`: the concatenated features of all its windows, so overlapping steps
 * appear twice. The clips are read in turn, and a batch can hold windows of several.
 */
export async function extractHieraFeatures(
  { session, batchSize }: BatchedSession,
  config: HieraConfig,
  clips: RgbFrames[],
  signal?: AbortSignal,
): Promise<FloatTensor[]> {
  const featureDim = getHieraFeatureDim(config);
  const windowFeatures: FloatTensor[][] = clips.map(() => []);
  const pending: { window: RgbWindow; clipIndex: number }[] = [];
  const runPending = async (): Promise<void> => {
    signal?.throwIfAborted();
    const batch = pending.splice(0);
    const { features } = await session.run(
      createWindowFeeds(
        batch.map(({ window }) => window),
        config,
        batchSize,
      ),
    );
    const rows = splitBatch(features);
    batch.forEach(({ window, clipIndex }, row) => {
      const stepCount = countClipSteps(window);
      windowFeatures[clipIndex].push({
        data: rows[row].data.slice(0, stepCount * featureDim),
        shape: [stepCount, featureDim],
      });
    });
  };
  for (const [clipIndex, frames] of clips.entries()) {
    for await (const window of generateSlidingWindows(frames, config.frames)) {
      if (pending.push({ window, clipIndex }) === batchSize) await runPending();
    }
  }
  if (pending.length > 0) await runPending();
  return windowFeatures.map((parts) => concatTensors(parts));
}
