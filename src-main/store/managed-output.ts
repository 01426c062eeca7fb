import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { computeFingerprint, computeFingerprintIfExists, hashText } from './fingerprint';
import { getCachePath } from './paths';
import { checkWritable, writeFileAtomic, type FileWriteOptions } from './atomic-write';

export const MANAGED_OUTPUT_PREFIX = 'wrote-';

/** Returns a function that rewrites `path`. An unmodified output of an earlier run is replaced without `overwrite`. */
export async function createManagedOutputWriter(
  path: string,
  { overwrite }: FileWriteOptions,
): Promise<(bytes: Uint8Array) => Promise<void>> {
  const markerPath = getCachePath('training', MANAGED_OUTPUT_PREFIX + hashText(resolve(path)));
  const isUnmodifiedOutput =
    (await readFile(markerPath, 'utf8').catch(() => '')) === (await computeFingerprintIfExists(path));
  await checkWritable(path, { overwrite: overwrite || isUnmodifiedOutput });
  return async (bytes) => {
    await writeFileAtomic(path, bytes, { overwrite: true });
    await writeFileAtomic(markerPath, await computeFingerprint(path), { overwrite: true, createDirectory: true });
  };
}
