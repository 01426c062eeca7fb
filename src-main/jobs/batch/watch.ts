import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { groupRowsByVideo, type BatchRow } from '../../../src-shared/batch';
import type { DiscoveredVideo } from '../pair-files';
import { findVideos } from './find';
import type { ResolvedBatch } from './options';
import { planBatch } from './plan';

const MIN_POLL_INTERVAL_MS = 3000;
/** These containers declare no length, so a stalled copy or recording can look complete. */
const STREAM_EXTENSION = /\.(ts|m2ts?|mts|mpe?g|vob|dv)$/i;
const MIN_STREAM_STABLE_MS = 60_000;

interface FileState {
  signature: string;
  /** When `signature` was first seen, by `performance.now()`. */
  sinceMs: number;
}

/** Changes while the video or its subtitles are being written, and when subtitle files are added or removed. */
async function getFileSignature(batch: ResolvedBatch, video: DiscoveredVideo): Promise<string> {
  const statFile = (name: string) =>
    stat(join(batch.inputDirectory, name)).then(
      ({ size, mtimeMs, ctimeMs }) => [size, mtimeMs, ctimeMs],
      () => [],
    );
  return JSON.stringify([
    video.candidates,
    video.scripts,
    video.conflictingVideos,
    await Promise.all([video.name, ...video.candidates, ...video.scripts].map(statFile)),
  ]);
}

/**
 * Calls `processRows` with the plan for new or changed videos once they are stable between two polls, and a stream
 * for `MIN_STREAM_STABLE_MS`. On abort, returns the latest rows of each video. Polls because network drives send no
 * change events.
 */
export async function watchDirectory(
  batch: ResolvedBatch,
  processRows: (rows: BatchRow[]) => Promise<BatchRow[]>,
  signal: AbortSignal,
): Promise<BatchRow[]> {
  const handled = new Map<string, { signature?: string; rows: BatchRow[] }>();
  let [states, otherRows] = [new Map<string, FileState>(), [] as BatchRow[]];
  try {
    for (;;) {
      const [previousStates, startTime] = [states, performance.now()];
      const scan = await findVideos(batch.inputDirectory);
      otherRows = scan.otherRows;
      states = new Map();
      const videos: DiscoveredVideo[] = [];
      for (const video of scan.videos) {
        const [signature, previous] = [await getFileSignature(batch, video), previousStates.get(video.name)];
        const state = signature === previous?.signature ? previous : { signature, sinceMs: performance.now() };
        states.set(video.name, state);
        const minStableMs = STREAM_EXTENSION.test(video.name) ? MIN_STREAM_STABLE_MS : 0;
        const isStable = state === previous && performance.now() - state.sinceMs >= minStableMs;
        if (isStable && signature !== handled.get(video.name)?.signature) videos.push(video);
      }
      // Poll a large archive less often, so that scanning takes at most about a tenth of the time.
      const nextPollTime = performance.now() + Math.max(MIN_POLL_INTERVAL_MS, 10 * (performance.now() - startTime));

      for (const name of handled.keys()) if (!states.has(name)) handled.delete(name);
      if (videos.length > 0) {
        const rows = await processRows(await planBatch(batch, { videos, otherRows: [] }, signal));
        for (const videoRows of groupRowsByVideo(rows))
          handled.set(videoRows[0].name, { signature: states.get(videoRows[0].name)?.signature, rows: videoRows });
      }
      await setTimeout(Math.max(nextPollTime - performance.now(), 0), undefined, { signal });
    }
  } catch (error) {
    if (!signal.aborted) throw error;
    return [...[...handled.values()].flatMap(({ rows }) => rows), ...otherRows];
  }
}
