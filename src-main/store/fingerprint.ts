import { createHash } from 'node:crypto';
import { createReadStream, existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { explainFileError } from '../../src-shared/errors';
import { readChecksummedFile, writeChecksummedFile } from './checksummed-file';
import { getFileVersion, withUnchangedFile, type FileVersion } from './file-version';
import { getCachePath } from './paths';

const SAMPLE_COUNT = 256;
const SAMPLE_BYTES = 256 * 1024;
/** FAT has the coarsest timestamps. A second write within this time of the first can leave them unchanged. */
const TIMESTAMP_RESOLUTION_MS = 2000;

/** By version stamp. Concurrent calls for one large file take turns, so that all but the first find its memoized hash. */
const pendingHashes = new Map<string, Promise<string>>();

export const KEY_LENGTH = 32;

export const hashText = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, KEY_LENGTH);

/**
 * A hash of the size and at most 64 MiB in evenly spaced samples, with both ends of the file. Up to that size it
 * equals `fingerprint`. Projects store it to recognize their video at once. Two larger files that differ can share
 * it, so it must never key anything that is derived from frames.
 */
export async function computeSampledFingerprint(path: string): Promise<string> {
  try {
    const file = await open(path);
    try {
      const { size } = await file.stat();
      const hash = createHash('sha256').update(`${size}\n`);
      const stride = Math.max(SAMPLE_BYTES, (size - SAMPLE_BYTES) / (SAMPLE_COUNT - 1));
      const sample = Buffer.allocUnsafe(SAMPLE_BYTES);
      for (let index = 0; index < SAMPLE_COUNT && index * stride < size; index++) {
        const { bytesRead } = await file.read(sample, 0, SAMPLE_BYTES, Math.round(index * stride));
        hash.update(sample.subarray(0, bytesRead));
      }
      return hash.digest('hex').slice(0, KEY_LENGTH);
    } finally {
      await file.close();
    }
  } catch (error) {
    throw explainFileError(error, 'read', path);
  }
}

/** Equals `computeFingerprint` of a file that holds `content`. */
export const computeContentFingerprint = (content: Uint8Array): string =>
  createHash('sha256').update(`${content.length}\n`).update(content).digest('hex').slice(0, KEY_LENGTH);

/** Equals `computeFingerprint`, but is never memoized and writes nothing. */
export async function hashWholeFile({ path, size }: FileVersion, signal?: AbortSignal): Promise<string> {
  const hash = createHash('sha256').update(`${size}\n`);
  try {
    for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 22, signal })) hash.update(chunk);
  } catch (error) {
    signal?.throwIfAborted();
    throw explainFileError(error, 'read', path);
  }
  return hash.digest('hex').slice(0, KEY_LENGTH);
}

/**
 * A hash of all of a file's content, which follows it through renames and copies. For a file over 64 MiB the result
 * is memoized on disk, and reused only while the file's version stamp and its sampled fingerprint are both unchanged.
 */
export async function computeFingerprint(path: string, signal?: AbortSignal): Promise<string> {
  const version = await getFileVersion(path);
  if (version.size <= SAMPLE_COUNT * SAMPLE_BYTES) return computeSampledFingerprint(path);
  const isStampReliable = Date.now() - version.changeTimeMs > TIMESTAMP_RESOLUTION_MS;
  const readOrComputeKey = async (): Promise<string> => {
    const memoPath = getCachePath('index', `hash-${hashText(version.stamp + (await computeSampledFingerprint(path)))}`);
    const memoized = await readChecksummedFile(memoPath);
    if (memoized) return memoized.toString();
    const key = await hashWholeFile(version, signal);
    // A failed write only costs another hash.
    if (isStampReliable) await writeChecksummedFile(memoPath, Buffer.from(key)).catch(() => {});
    return key;
  };
  const previous = pendingHashes.get(version.stamp);
  const pending = Promise.allSettled([previous]).then(() => withUnchangedFile(version, readOrComputeKey));
  pendingHashes.set(version.stamp, pending);
  return pending.finally(() => pendingHashes.get(version.stamp) === pending && pendingHashes.delete(version.stamp));
}

export const computeFingerprintIfExists = async (path: string): Promise<string | undefined> =>
  existsSync(path) ? computeFingerprint(path) : undefined;

/** Whether `storedKey` is the file's fingerprint, or its sampled one, which records of Signcue 0.2.0 and earlier hold. */
export const matchesFingerprint = async (path: string, storedKey: string, signal?: AbortSignal): Promise<boolean> =>
  storedKey === (await computeSampledFingerprint(path)) || storedKey === (await computeFingerprint(path, signal));
