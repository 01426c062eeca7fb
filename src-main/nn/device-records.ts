// Each record is one file, so that concurrent processes need no lock.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { writeFileAtomic } from '../store/atomic-write';
import { getCachePath } from '../store/paths';
import { computeDeviceFingerprint } from './gpu-hardware';

/** An error can be temporary, such as GPU memory that another program holds. A crash or a hang never expires. */
const ERROR_EXPIRY_MS = 86_400_000;

const trialResultSchema = z.discriminatedUnion('status', [
  z.object({ status: z.literal('ok'), runMs: z.number().positive() }),
  z.object({ status: z.enum(['error', 'crash']), reason: z.string(), isFromJob: z.boolean().optional() }),
]);
const recordSchema = z.object({ result: trialResultSchema, recordedAt: z.number() });

export type TrialResult = z.infer<typeof trialResultSchema>;

/** By path. Holds the records of this process if the cache is not writable. */
const unsavedRecords = new Map<string, string>();

/** Records of other hardware, drivers or runtime versions are in other directories, and are never read. */
export const getDeviceRecordDirectory = (): string => getCachePath('devices', computeDeviceFingerprint());

const getRecordPath = (name: string): string => join(getDeviceRecordDirectory(), `${name}.json`);

/** Returns undefined if the record is missing, corrupt or expired. */
export async function readDeviceRecord(name: string): Promise<TrialResult | undefined> {
  const path = getRecordPath(name);
  try {
    const text = unsavedRecords.get(path) ?? (await readFile(path, 'utf8'));
    const { result, recordedAt } = recordSchema.parse(JSON.parse(text));
    return result.status === 'error' && Math.abs(Date.now() - recordedAt) > ERROR_EXPIRY_MS ? undefined : result;
  } catch {
    return undefined;
  }
}

export async function writeDeviceRecord(name: string, result: TrialResult): Promise<void> {
  const path = getRecordPath(name);
  const text = JSON.stringify({ result, recordedAt: Date.now() });
  await writeFileAtomic(path, text, { overwrite: true, createDirectory: true, discardOnFailure: true }).then(
    () => unsavedRecords.delete(path),
    () => unsavedRecords.set(path, text),
  );
}
