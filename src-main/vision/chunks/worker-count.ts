import { availableParallelism, totalmem } from 'node:os';
import { clamp } from '../../../src-shared/numbers';

/** Memory budgets: a worker with its networks and its ffmpeg process, and a chunk whose networks are elsewhere. */
const WORKER_BYTES = 300 * 2 ** 20;
const CHUNK_BYTES = 150 * 2 ** 20;

const requestedCount = Math.max(0, Math.floor(Number(process.env.SIGNCUE_WORKERS))) || undefined;
// Without a memory limit, constrainedMemory() returns 0 or a huge number.
const budgetBytes = Math.min(totalmem(), process.constrainedMemory() || Infinity) / 4;

/** Limit across all videos: one worker per core, within a quarter of the memory. */
export const MAX_WORKERS = requestedCount ?? clamp(Math.floor(budgetBytes / WORKER_BYTES), 1, availableParallelism());

/** With a shared owner, half of the chunks decode and crop while the others' batch runs. */
export const getBatchedChunkCount = (batchSize: number): number =>
  Math.max(MAX_WORKERS, Math.min(2 * batchSize, Math.floor(budgetBytes / CHUNK_BYTES)));
