import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { BatchRow } from '../../../src-shared/batch';
import { explainFileError, UserError } from '../../../src-shared/errors';
import { pairDirectory, type DiscoveredVideo } from '../pair-files';

/** Hidden files, and the recycle bins and thumbnail directories of Windows and network drives. */
const IGNORED_NAME_PATTERN = /^(\.|\$RECYCLE\.BIN$|System Volume Information$|[#@]recycle$|@eaDir$)/i;

/** All paths are relative to the root directory. */
export interface DirectoryScan {
  videos: DiscoveredVideo[];
  /** Rows for unreadable directories, subtitles without a video, and videos that Signcue wrote. */
  otherRows: BatchRow[];
}

const compareNames = new Intl.Collator('en', { numeric: true }).compare;

/** Scans `root` recursively in name order. A directory reached through symbolic links is scanned once. */
export async function findVideos(root: string): Promise<DirectoryScan> {
  const scan: DirectoryScan = { videos: [], otherRows: [] };
  const visited = new Set<string>();
  const linkedDirectories: string[] = [];

  async function scanDirectory(directory: string): Promise<void> {
    const path = join(root, directory);
    let entries;
    try {
      const realPath = await realpath(path);
      if (visited.has(realPath)) return;
      visited.add(realPath);
      entries = await readdir(path, { withFileTypes: true });
    } catch (error) {
      const explained = explainFileError(error, 'read', path) as Error;
      if (directory === '')
        throw (error as NodeJS.ErrnoException).code === 'ENOTDIR'
          ? new UserError(`${root} is not a folder.`)
          : explained;
      scan.otherRows.push({ name: directory, status: 'failed', reason: explained.message });
      return;
    }
    const files: string[] = [];
    const subdirectories: string[] = [];
    for (const entry of entries.sort((a, b) => compareNames(a.name, b.name))) {
      if (IGNORED_NAME_PATTERN.test(entry.name)) continue;
      const linkTarget = entry.isSymbolicLink() ? await stat(join(path, entry.name)).catch(() => undefined) : undefined;
      const kind = linkTarget ?? entry;
      if (linkTarget?.isDirectory()) linkedDirectories.push(join(directory, entry.name));
      else if (kind.isDirectory()) subdirectories.push(entry.name);
      // Keep a broken link, so that it fails with its cause. Skip pipes, which would block forever.
      else if (kind.isFile() || kind.isSymbolicLink()) files.push(entry.name);
    }
    const { videos, unusedFiles } = pairDirectory(directory, files);
    for (const video of videos) scan.videos.push(video);
    for (const { name, reason } of unusedFiles) scan.otherRows.push({ name, status: 'unused', reason });
    for (const name of subdirectories) await scanDirectory(join(directory, name));
  }

  await scanDirectory('');
  // Scan links last, so that a directory inside the tree is listed under its real name.
  for (const directory of linkedDirectories) await scanDirectory(directory);
  return scan;
}
