import { randomBytes } from 'node:crypto';
import { constants } from 'node:fs';
import { access, chmod, copyFile, mkdir, open, realpath, rename, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { explainFileError, UserError } from '../../src-shared/errors';
import { checkWriteGuards } from './write-guards';
import { withTempPath } from './temp-files';

/** On Windows, antivirus software and indexers briefly lock a new file, and a rename then fails with these codes. */
const TRANSIENT_RENAME_CODES = ['EPERM', 'EACCES', 'EBUSY'];
const RENAME_RETRY_DELAYS_MS = [20, 80, 200, 400, 800, 1500, 2000];

export interface FileWriteOptions {
  overwrite?: boolean;
  /** For Signcue's data and cache directories. A directory that the user names must already exist. */
  createDirectory?: boolean;
  /** For data that the caller can write again. Otherwise a finished file that cannot be renamed is retained. */
  discardOnFailure?: boolean;
}

/** Returns the real path to write, following symbolic links, and the file mode to preserve. */
async function resolveTarget(path: string, options: FileWriteOptions): Promise<{ target: string; mode?: number }> {
  if (options.createDirectory) await mkdir(dirname(path), { recursive: true });
  const existing = await stat(path).catch((error) => (error.code === 'ENOENT' ? undefined : Promise.reject(error)));
  if (!existing) return { target: resolve(path) };
  if (!existing.isFile()) throw new UserError(`Cannot write ${path}: it is a folder or a device.`);
  if (!options.overwrite) throw new UserError(`${path} already exists.`, { hint: 'Add --overwrite to replace it.' });
  await access(path, constants.W_OK);
  return { target: await realpath(path), mode: existing.mode };
}

async function renameWithRetry(source: string, target: string, attempt = 0): Promise<void> {
  try {
    await rename(source, target);
  } catch (error) {
    const isTransient = TRANSIENT_RENAME_CODES.includes((error as NodeJS.ErrnoException).code ?? '');
    if (!isTransient || attempt === RENAME_RETRY_DELAYS_MS.length) throw error;
    await sleep(RENAME_RETRY_DELAYS_MS[attempt]);
    await renameWithRetry(source, target, attempt + 1);
  }
}

/**
 * Renames a finished file to `target`. If that keeps failing, the file is saved beside `target` under another name,
 * which the error gives. If that fails too and the caller can retain `source`, the error gives `source`.
 */
export async function moveFinishedFile(source: string, target: string, retainSource?: () => void): Promise<void> {
  try {
    await renameWithRetry(source, target);
  } catch (cause) {
    const recoveryPath = join(dirname(target), `recovered-${randomBytes(3).toString('hex')}.${basename(target)}`);
    const isRecovered = await rename(source, recoveryPath)
      .catch(() => copyFile(source, recoveryPath, constants.COPYFILE_EXCL))
      .then(
        () => true,
        () => false,
      );
    if (!isRecovered && !retainSource) throw cause;
    if (!isRecovered) retainSource?.();
    const { message } = explainFileError(cause, 'write', target) as Error;
    throw new UserError(`${message} The finished file is at ${isRecovered ? recoveryPath : source}.`, { cause });
  }
}

/** Lends an empty hidden file beside the target, with the same extension, and removes it unless it is retained. */
async function withTempFile(
  path: string,
  options: FileWriteOptions,
  use: (tempPath: string, retain: () => void) => Promise<void>,
): Promise<void> {
  try {
    const { target } = await resolveTarget(path, options);
    await withTempPath(dirname(target), extname(path), async (tempPath, retain) => {
      await writeFile(tempPath, '', { flag: 'wx' });
      await use(tempPath, retain);
    });
  } catch (error) {
    throw explainFileError(error, 'write', path);
  }
}

/** Throws if writing `path` would fail, so that a long job can fail before it starts. */
export const checkWritable = (path: string, options: FileWriteOptions = {}): Promise<void> =>
  withTempFile(path, options, (tempPath) => writeFile(tempPath, '\n'));

/** Calls `write` with a temporary path, syncs that file to disk, and renames it to `path`. */
export const writeViaTempFile = (
  path: string,
  write: (tempPath: string) => Promise<unknown>,
  options: FileWriteOptions = {},
): Promise<void> =>
  withTempFile(path, options, async (tempPath, retain) => {
    await write(tempPath);
    const file = await open(tempPath, 'r+');
    await file.sync().finally(() => file.close());
    await checkWriteGuards();
    // A file may have been created at `path` during the write.
    const { target, mode } = await resolveTarget(path, options);
    // Memory cards and some network drives do not support permissions.
    if (mode !== undefined) await chmod(tempPath, mode).catch(() => {});
    await (options.discardOnFailure ? renameWithRetry(tempPath, target) : moveFinishedFile(tempPath, target, retain));
  });

export const writeFileAtomic = (
  path: string,
  data: string | Uint8Array | Iterable<Uint8Array>,
  options: FileWriteOptions = {},
): Promise<void> => writeViaTempFile(path, (tempPath) => writeFile(tempPath, data), options);
