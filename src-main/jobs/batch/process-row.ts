import { access, constants } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { BatchRow, BatchStepRow } from '../../../src-shared/batch';
import { explainFileError } from '../../../src-shared/errors';
import type { JobControl } from '../../../src-shared/progress';
import { BatchRecordStore } from '../../store/batch-record';
import { withUnchangedFile } from '../../store/file-version';
import { computeFingerprint } from '../../store/fingerprint';
import { moveFinishedFile } from '../../store/atomic-write';
import { STEP_HANDLERS, type ResolvedBatch } from './options';
import { fingerprintOutput, isBatchOutput } from './output-state';
import { createFailedRow, getProtectedRow, fingerprintInputs, getSkippedRow } from './plan';

async function processLockedRow(
  batch: ResolvedBatch,
  planned: BatchStepRow,
  store: BatchRecordStore,
  tempDirectory: string,
  control: JobControl,
): Promise<BatchRow> {
  const record = await store.read();
  const skippedRow = await getSkippedRow(batch, planned, record, control.signal);
  if (skippedRow) return skippedRow;

  // Taken first, so that subtitles that change during the work are done again by the next batch.
  const inputs = await fingerprintInputs(batch, planned, control.signal);
  const step = STEP_HANDLERS[planned.step];
  const task = await step.createTask(batch, planned, control);

  const row = { ...planned, output: task.output };
  const outputName = basename(row.output);
  const [tempPath, output] = [join(tempDirectory, outputName), join(batch.output, row.output)];
  const protectedBefore = getProtectedRow(batch, row, await fingerprintOutput(output, record), record);
  if (protectedBefore) return protectedBefore;

  const checking = await task.writeOutput(tempPath);

  // The output may have been written during processing.
  const outputFingerprint = await fingerprintOutput(output, record);
  const protectedAfter = getProtectedRow(batch, row, outputFingerprint, record);
  if (protectedAfter) return protectedAfter;
  // rename() would replace even a read-only file.
  if (outputFingerprint) await access(output, constants.W_OK);
  control.signal?.throwIfAborted();
  // Write the record first: after a kill, an output without a record would be treated as the user's file.
  const replaced = isBatchOutput(outputFingerprint, record) ? outputFingerprint : undefined;
  await store.write({
    version: 1,
    ...inputs,
    track: row.track,
    outputName,
    output: await computeFingerprint(tempPath),
    replaced,
    checking,
  });
  await moveFinishedFile(tempPath, output);
  return { ...row, status: step.doneStatus, checking };
}

/**
 * Runs one step on one video and returns the finished or failed row. Returns undefined if another process holds the
 * lock, or on abort.
 */
export async function processRow(
  batch: ResolvedBatch,
  row: BatchStepRow,
  control: JobControl,
): Promise<BatchRow | undefined> {
  let { signal } = control;
  try {
    signal?.throwIfAborted();
    const store = new BatchRecordStore(batch.output, row);
    const lock = await store.acquireLock();
    if (!lock) return undefined;
    signal = AbortSignal.any(signal ? [signal, lock.compromised] : [lock.compromised]);
    const task = (): Promise<BatchRow> =>
      processLockedRow(batch, row, store, lock.tempDirectory, { ...control, signal });
    return await withUnchangedFile(join(batch.inputDirectory, row.name), task).finally(lock.release);
  } catch (error) {
    if (signal?.aborted) return undefined;
    return createFailedRow(row, explainFileError(error, 'write', `the output of ${basename(row.name)}`));
  }
}
