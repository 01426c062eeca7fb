import { mkdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import PQueue from 'p-queue';
import {
  groupRowsByVideo,
  getRowKey,
  type BatchControl,
  type BatchRow,
  type BatchStepRow,
} from '../../../src-shared/batch';
import { explainFileError } from '../../../src-shared/errors';
import { MAX_WORKERS } from '../../vision/chunks/worker-count';
import { processRow } from './process-row';
import type { ResolvedBatch } from './options';
import { ProgressAggregator } from './progress-aggregator';

/** A short video uses two cores. One extra video is prepared concurrently, so that no core idles between videos. */
const VIDEO_CONCURRENCY = Math.ceil(MAX_WORKERS / 2) + 1;
const LOCK_RETRY_MS = 500;

async function getFileSizes(batch: ResolvedBatch, rows: BatchRow[]): Promise<Map<string, number>> {
  const getFileSize = (name: string) =>
    stat(join(batch.inputDirectory, name)).then(
      ({ size }) => size,
      () => 0,
    );
  return new Map(await Promise.all(rows.map(async ({ name }) => [name, await getFileSize(name)] as const)));
}

/**
 * Runs the waiting rows and returns all rows with their final status, even after an abort. A video locked by another
 * process is requeued until that process finishes or dies.
 */
export async function runBatch(
  batch: ResolvedBatch,
  rows: BatchRow[],
  control: BatchControl = {},
): Promise<BatchRow[]> {
  const waiting = rows.filter(({ status }) => status === 'waiting') as BatchStepRow[];
  if (waiting.length === 0) return rows;
  await mkdir(batch.output, { recursive: true }).catch((error) =>
    Promise.reject(explainFileError(error, 'write', batch.output)),
  );

  const { signal } = control;
  const aggregator = new ProgressAggregator(waiting, await getFileSizes(batch, waiting), control.onProgress);
  const queue = new PQueue({ concurrency: VIDEO_CONCURRENCY });
  const finished = new Map<string, BatchRow>();

  /** Runs a video's steps in sequence, since later steps reuse cached results. Returns the remaining steps. */
  async function runSteps(steps: BatchStepRow[]): Promise<BatchStepRow[]> {
    for (const [index, row] of steps.entries()) {
      const result = await processRow(batch, row, { signal, onProgress: aggregator.createListener(row) });
      if (!result) return steps.slice(index);
      finished.set(getRowKey(row), result);
      aggregator.finishRow(row, result);
    }
    return [];
  }

  async function processVideo(steps: BatchStepRow[]): Promise<void> {
    while ((steps = await queue.add(() => runSteps(steps))).length > 0 && !signal?.aborted)
      await setTimeout(LOCK_RETRY_MS);
  }
  await Promise.all(groupRowsByVideo(waiting).map(processVideo));
  return rows.map((row) => finished.get(getRowKey(row)) ?? row);
}
