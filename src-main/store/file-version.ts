import { stat } from 'node:fs/promises';
import { explainFileError, UserError } from '../../src-shared/errors';
import { withWriteGuard } from './write-guards';

/** The state of a file at one time. It holds only plain values, so it can be sent between processes. */
export interface FileVersion {
  path: string;
  size: number;
  changeTimeMs: number;
  /** Differs after any write or replacement: it includes the inode and ctime, which a program cannot restore. */
  stamp: string;
  /** As `stamp` without ctime, which also changes with permissions and extended attributes. */
  writeStamp: string;
}

type ContentCheck = (current: FileVersion) => Promise<boolean>;

/** By the stamp of the version whose content they compare with. */
const contentChecks = new Map<string, ContentCheck>();

/**
 * Registers a comparison with the content of `version`, which decides when only the file's ctime has changed. macOS
 * sets an extended attribute whenever another program opens a video.
 */
export function registerContentCheck({ stamp }: FileVersion, check: ContentCheck): void {
  if (contentChecks.has(stamp)) return;
  const results = new Map<string, Promise<boolean>>();
  contentChecks.set(stamp, (current) => {
    const result = results.get(current.stamp) ?? check(current);
    results.set(current.stamp, result);
    return result;
  });
}

export async function getFileVersion(path: string): Promise<FileVersion> {
  const { dev, ino, size, mtimeNs, ctimeNs, ctimeMs } = await stat(path, { bigint: true }).catch((error) =>
    Promise.reject(explainFileError(error, 'read', path)),
  );
  const writeStamp = [dev, ino, size, mtimeNs].join();
  return { path, size: Number(size), changeTimeMs: Number(ctimeMs), stamp: `${writeStamp},${ctimeNs}`, writeStamp };
}

async function assertUnchanged({ path, stamp, writeStamp }: FileVersion): Promise<void> {
  const current = await getFileVersion(path).catch(() => undefined);
  if (current?.stamp === stamp) return;
  if (current?.writeStamp === writeStamp && (await contentChecks.get(stamp)?.(current))) return;
  throw new UserError(`${path} ${current ? 'changed' : 'was moved or deleted'} while it was being read. Try again.`);
}

/**
 * Runs `task`, which reads `source`. Once the file differs from that version, every output and cache entry that
 * `task` writes is refused, and so is its result. Calls can be nested.
 */
export async function withUnchangedFile<Result>(
  source: string | FileVersion,
  task: () => Promise<Result>,
): Promise<Result> {
  const version = typeof source === 'string' ? await getFileVersion(source) : source;
  // The check also replaces an error of `task`, such as a decoding failure that the change caused.
  return withWriteGuard(() => assertUnchanged(version), task);
}
