import { setMaxListeners } from 'node:events';
import PQueue from 'p-queue';
import { clamp, sum } from '../../../src-shared/numbers';
import type { JobControl } from '../../../src-shared/progress';
import { getSpanDuration } from '../../../src-shared/span';
import type { VideoInfo } from '../../../src-shared/video-info';
import { describeProvider } from '../../nn/devices';
import type { VideoChunk } from './chunks';
import type { ChunkWorkerPool } from './worker-pool';
import type { FeatureCache } from '../../store/feature-cache';

export interface ProcessChunksRequest {
  video: string;
  info: VideoInfo;
  chunks: VideoChunk[];
  cache: FeatureCache;
  getKey(chunk: VideoChunk): string;
  /** Not called if every chunk is cached. */
  openPool(): Promise<ChunkWorkerPool>;
  stage: string;
  /** Receives the end of the leading cached chunks whenever it grows, except when it is the end of the video. */
  onPrefix?: (durationMs: number) => void;
}

/**
 * After a video this long, later stages need the workers' memory, and restarting the workers is comparatively cheap.
 */
const RELEASE_WORKERS_AFTER_MS = 1_800_000;

/** Returns each chunk's table, from the cache or the worker pool. `device` describes where the pool ran, if it did. */
export async function processChunks(
  { video, info, chunks, cache, getKey, openPool, stage, onPrefix }: ProcessChunksRequest,
  control: JobControl,
): Promise<{ tables: Float32Array[]; device?: string }> {
  const cached: (Float32Array | undefined)[] = [];
  for (const chunk of chunks) cached.push(await cache.readFloats(getKey(chunk)));

  const failure = new AbortController();
  const signal = AbortSignal.any([failure.signal, ...(control.signal ? [control.signal] : [])]);
  setMaxListeners(0, signal);
  const doneMs = chunks.map((chunk, i) => (cached[i] ? getSpanDuration(chunk) : 0));
  const total = sum(chunks.map(getSpanDuration));

  const isCached = cached.map(Boolean);
  let prefixLength = 0;
  const reportPrefix = (): void => {
    const length = isCached.indexOf(false);
    if (length <= prefixLength) return;
    prefixLength = length;
    onPrefix?.(chunks[length - 1].end);
  };
  reportPrefix();

  if (!isCached.includes(false)) return { tables: cached as Float32Array[] };

  const pool = await openPool();
  let device = describeProvider(pool.provider);
  const processChunk = async (index: number): Promise<Float32Array> => {
    signal.throwIfAborted();
    const chunk = chunks[index];
    const onTime = (time: number) => {
      doneMs[index] = clamp(time, chunk.start, chunk.end) - chunk.start;
      control.onProgress?.({ stage, done: sum(doneMs), total, note: device });
    };
    onTime(chunk.start);
    // Another job may have cached the chunk in the meantime, as the window's background analysis does.
    let table = await cache.readFloats(getKey(chunk));
    if (!table) {
      const result = await pool.trackChunk({ video, info, chunk }, { signal, onTime });
      if (result.provider !== pool.provider) device = `${describeProvider(result.provider)}, after the GPU failed`;
      await cache.write(getKey(chunk), (table = result.table));
    }
    onTime(chunk.end);
    isCached[index] = true;
    reportPrefix();
    return table;
  };
  const queue = new PQueue({ concurrency: pool.concurrency });
  const pending = cached.map((table, index) => table ?? queue.add(() => processChunk(index)));
  const tables = await cache.withUnchangedVideo(() => Promise.all(pending)).finally(() => failure.abort());
  if (total > RELEASE_WORKERS_AFTER_MS) await pool.terminateIdleWorkers();
  return { tables, device };
}
