import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { writeFileAtomic, type FileWriteOptions } from './atomic-write';

const CHECKSUM_BYTES = 32;

export const CACHE_WRITE_OPTIONS: FileWriteOptions = { overwrite: true, createDirectory: true, discardOnFailure: true };

/** SHA-256 of `label` and `parts`. The label binds the data to its name or metadata. */
export const computeChecksum = (label: string, parts: NodeJS.ArrayBufferView[]): Buffer =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256').update(label)).digest();

/** Atomically writes `data` followed by its checksum. */
export function writeChecksummedFile(path: string, data: NodeJS.ArrayBufferView): Promise<void> {
  const payload = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  return writeFileAtomic(path, [payload, computeChecksum(basename(path), [payload])], CACHE_WRITE_OPTIONS);
}

/** The data, aligned for any typed array. Undefined if the file is missing, unreadable or fails its checksum. */
export async function readChecksummedFile(path: string): Promise<Buffer | undefined> {
  const bytes = await readFile(path).catch(() => undefined);
  if (!bytes) return undefined;
  const payload = bytes.subarray(0, -CHECKSUM_BYTES);
  return computeChecksum(basename(path), [payload]).equals(bytes.subarray(-CHECKSUM_BYTES)) ? payload : undefined;
}
