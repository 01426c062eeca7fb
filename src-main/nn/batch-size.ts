import { UserError } from '../../src-shared/errors';
import type { ExecutionProvider } from './providers';

/**
 * Returns the maximum number of items in one inference call. `SIGNCUE_BATCH_SIZE` overrides both defaults. Pass
 * `cpuBatchSize` only for a network that a larger batch makes faster on the CPU.
 */
export function getBatchSize(provider: ExecutionProvider, gpuBatchSize: number, cpuBatchSize = 1): number {
  const setting = process.env.SIGNCUE_BATCH_SIZE;
  if (!setting) return provider === 'cpu' ? cpuBatchSize : gpuBatchSize;
  const batchSize = Number(setting);
  if (Number.isSafeInteger(batchSize) && batchSize >= 1) return batchSize;
  throw new UserError(`SIGNCUE_BATCH_SIZE must be a whole number of 1 or more, not "${setting}".`);
}

/** The last batch may be smaller. */
export const splitIntoBatches = <Item>(items: readonly Item[], batchSize: number): Item[][] =>
  Array.from({ length: Math.ceil(items.length / batchSize) }, (_, index) =>
    items.slice(index * batchSize, (index + 1) * batchSize),
  );
