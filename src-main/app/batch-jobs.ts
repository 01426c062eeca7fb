import { constants, getPriority, setPriority } from 'node:os';
import type { BatchRow, BatchRowState } from '../../src-shared/batch';
import type { JobControl } from '../../src-shared/progress';
import { getExtension } from '../../src-shared/subtitles';
import type { OutputLocation, OutputSyncRequest, OutputSyncResult } from '../jobs/batch/delivery';
import { findVideos } from '../jobs/batch/find';
import type { BatchOptions } from '../jobs/batch/options';
import { writeFileAtomic } from '../store/atomic-write';
import type { StreamingJobControl } from './job-registry';

const LOW_PRIORITY = constants.priority.PRIORITY_BELOW_NORMAL;

function lowerPriority(): void {
  if (getPriority() < LOW_PRIORITY) setPriority(LOW_PRIORITY);
}

const loadBatch = async (options: BatchOptions) => (await import('../jobs/batch/options')).openBatch(options);

export async function planBatchJob({ signal }: JobControl, options: BatchOptions): Promise<BatchRow[]> {
  const { planBatch } = await import('../jobs/batch/plan');
  return planBatch(await loadBatch(options), await findVideos(options.inputDirectory), signal);
}

/** Needs a dedicated process, whose CPU priority it lowers so that the editor stays responsive. */
export async function runBatchJob(control: JobControl, options: BatchOptions, rows: BatchRow[]): Promise<void> {
  lowerPriority();
  const { runBatch } = await import('../jobs/batch/run');
  await runBatch(await loadBatch(options), rows, control);
}

/** As `runBatchJob`, until it is aborted. Each partial result holds all rows of the videos that it names. */
export async function watchBatchJob(control: StreamingJobControl, options: BatchOptions): Promise<void> {
  lowerPriority();
  const [{ runBatch }, { watchDirectory }] = await Promise.all([
    import('../jobs/batch/run'),
    import('../jobs/batch/watch'),
  ]);
  const batch = await loadBatch(options);
  const processRows = (rows: BatchRow[]): Promise<BatchRow[]> => {
    control.onPartialResult?.(rows);
    return runBatch(batch, rows, control);
  };
  await watchDirectory(batch, processRows, control.signal as AbortSignal);
}

export const syncBatchOutput = async (_: JobControl, request: OutputSyncRequest): Promise<OutputSyncResult> =>
  (await import('../jobs/batch/delivery')).syncOutput(request);

export const setBatchOutputDelivered = async (
  _: JobControl,
  location: OutputLocation,
  isDelivered: boolean,
): Promise<BatchRowState> => (await import('../jobs/batch/delivery')).setOutputDelivered(location, isDelivered);

export async function saveBatchReport(_: JobControl, rows: BatchRow[], path: string, overwrite: boolean) {
  const { formatCsvReport, formatJsonReport } = await import('../jobs/batch/report');
  await writeFileAtomic(path, (getExtension(path) === 'json' ? formatJsonReport : formatCsvReport)(rows), {
    overwrite,
  });
}
