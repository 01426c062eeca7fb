import { lstat, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { CACHE_KINDS, type CacheKind } from '../../src-shared/cache';
import { explainFileError } from '../../src-shared/errors';
import { getCachePath } from './paths';
import { parseVideoKey } from './video-identity';

/** A file or directory directly inside a kind's directory. It is listed, cleared and evicted as a unit. */
export interface CacheEntry {
  kind: CacheKind;
  path: string;
  videoKey?: string;
  lastUsedMs: number;
}

export const ALL_CACHE_KINDS = Object.keys(CACHE_KINDS) as CacheKind[];

/** Their names can look like video keys, but are hashes of something else. */
const KINDS_WITHOUT_VIDEO: CacheKind[] = ['training', 'downloads', 'devices'];

/** Jobs add and remove files concurrently. */
const ignoreMissing = (path: string) => (error: NodeJS.ErrnoException) =>
  error.code === 'ENOENT' ? undefined : Promise.reject(explainFileError(error, 'read', path));

const listNames = async (directory: string): Promise<string[]> =>
  (await readdir(directory).catch(ignoreMissing(directory))) ?? [];

/** Symbolic links are not followed. */
export async function getFileSizes(path: string): Promise<number[]> {
  const stats = await lstat(path).catch(ignoreMissing(path));
  if (!stats?.isDirectory()) return stats ? [stats.size] : [];
  return (await Promise.all((await listNames(path)).map((name) => getFileSizes(join(path, name))))).flat();
}

export async function listCacheEntries(kinds: CacheKind[] = ALL_CACHE_KINDS): Promise<CacheEntry[]> {
  const entries: CacheEntry[] = [];
  for (const kind of kinds) {
    for (const name of await listNames(getCachePath(kind))) {
      const path = getCachePath(kind, name);
      const stats = await lstat(path).catch(ignoreMissing(path));
      const videoKey = KINDS_WITHOUT_VIDEO.includes(kind) ? undefined : parseVideoKey(name);
      if (stats) entries.push({ kind, path, videoKey, lastUsedMs: stats.mtimeMs });
    }
  }
  return entries;
}
