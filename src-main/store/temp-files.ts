// Temporary files lie beside their targets, anywhere on disk. A journal in the cache lists them, so that those of a
// killed process can be found.
import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { onExit } from 'signal-exit';
import { getCachePath } from './paths';

const JOURNAL = 'temp-journal';
const REMOVE_OPTIONS = { recursive: true, force: true };

interface JournalRecord {
  host: string;
  pid: number;
  path: string;
}

/**
 * Calls `task` with an unused hidden path in `directory`. The file or directory that it creates there is removed when
 * it ends, or by `removeAbandonedTempFiles` if the process is killed. After `retain` it stays.
 */
export async function withTempPath<Result>(
  directory: string,
  extension: string,
  task: (tempPath: string, retain: () => void) => Promise<Result>,
): Promise<Result> {
  const id = randomBytes(6).toString('hex');
  const path = resolve(directory, `.signcue-${id}${extension}`);
  const recordPath = getCachePath(JOURNAL, id);
  const record: JournalRecord = { host: hostname(), pid: process.pid, path };
  // An unwritable cache must not prevent a write to another disk.
  await mkdir(getCachePath(JOURNAL), { recursive: true })
    .then(() => writeFile(recordPath, JSON.stringify(record)))
    .catch(() => {});
  let isRetained = false;
  const removeExitHandler = onExit(() => {
    try {
      if (!isRetained) rmSync(path, REMOVE_OPTIONS);
    } catch {
      // Windows cannot remove a file that ffmpeg still has open. Its record stays for a later process.
    }
  });
  try {
    return await task(path, () => (isRetained = true));
  } finally {
    removeExitHandler();
    // If the path cannot be removed now, its record stays for a later process.
    await (isRetained ? Promise.resolve() : rm(path, REMOVE_OPTIONS)).then(() => rm(recordPath)).catch(() => {});
  }
}

export function isProcessRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

async function removeIfAbandoned(id: string): Promise<void> {
  const recordPath = join(getCachePath(JOURNAL), id);
  const { host, pid, path }: JournalRecord = JSON.parse(await readFile(recordPath, 'utf8'));
  if (host !== hostname() || isProcessRunning(pid) || !path.includes(`.signcue-${id}`)) return;
  await rm(path, REMOVE_OPTIONS);
  await rm(recordPath);
}

/** Removes the temporary files of this machine's dead processes. What cannot be removed is left for the next call. */
export async function removeAbandonedTempFiles(): Promise<void> {
  const ids = await readdir(getCachePath(JOURNAL)).catch(() => []);
  await Promise.allSettled(ids.map(removeIfAbandoned));
}
