import { closeSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { explainFileError, UserError } from '../../src-shared/errors';

/** Smaller files are read fully into memory, so tensors decoded from them do not depend on the file. */
const LARGE_FILE_BYTES = 2 ** 25;
const CHUNK_BYTES = 2 ** 23;

/** Random-access bytes, held in memory or read on demand from a large file. */
export interface ByteSource {
  length: number;
  /** Copies [start, end) into a new ArrayBuffer. The result is shorter if `end` exceeds `length`. */
  read(start: number, end: number): Buffer;
  /** File-backed sources only: returns the real path. Throws if the file changed after it was opened. */
  resolvePath?(): string;
}

export const createMemorySource = (contents: Uint8Array): ByteSource => ({
  length: contents.length,
  read: (start, end) => Buffer.from(new Uint8Array(contents.subarray(start, end)).buffer),
});

/** Reads lazily, regardless of file size. */
export function createFileSource(path: string): ByteSource {
  function withFileError<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      throw explainFileError(error, 'read', path);
    }
  }
  const realPath = withFileError(() => realpathSync(path));
  const initialStats = withFileError(() => statSync(realPath));
  if (!initialStats.isFile()) throw new UserError(`Cannot read ${path}: it is a folder or a device.`);

  function resolvePath(): string {
    const { size, mtimeMs } = withFileError(() => statSync(realPath));
    if (size === initialStats.size && mtimeMs === initialStats.mtimeMs) return realPath;
    throw new UserError(`${path} was changed while it was in use. Try again.`);
  }
  function read(start: number, end: number): Buffer {
    const buffer = Buffer.allocUnsafeSlow(Math.max(0, Math.min(end, initialStats.size) - start));
    const file = openSync(resolvePath(), 'r');
    try {
      for (let bytesRead = 0; bytesRead < buffer.length; resolvePath()) {
        bytesRead += readSync(
          file,
          buffer,
          bytesRead,
          Math.min(buffer.length - bytesRead, CHUNK_BYTES),
          start + bytesRead,
        );
      }
    } finally {
      closeSync(file);
    }
    return buffer;
  }
  return { length: initialStats.size, read: (start, end) => withFileError(() => read(start, end)), resolvePath };
}

export function openByteSource(path: string): ByteSource {
  const bytes = createFileSource(path);
  return bytes.length < LARGE_FILE_BYTES ? createMemorySource(bytes.read(0, bytes.length)) : bytes;
}

export function* readByteChunks(bytes: ByteSource, start = 0, end = bytes.length): Generator<Buffer> {
  for (let offset = start; offset < end; offset += CHUNK_BYTES)
    yield bytes.read(offset, Math.min(offset + CHUNK_BYTES, end));
}
