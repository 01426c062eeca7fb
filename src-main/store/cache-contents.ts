import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { CACHE_KINDS, type CacheContents } from '../../src-shared/cache';
import { explainFileError, UserError } from '../../src-shared/errors';
import { sum } from '../../src-shared/numbers';
import { ALL_CACHE_KINDS, getFileSizes, listCacheEntries, type CacheEntry } from './cache-entries';
import { computeSampledFingerprint, computeFingerprint } from './fingerprint';
import { getCachePath } from './paths';
import { findPresentVideoKeys, listVideoLocations } from './video-identity';

export interface CacheFilter {
  kind?: string;
  /** Only the data of the videos that are, or were, at this path. */
  video?: string;
  /** Only the data of videos that are no longer where they were read. */
  missing?: boolean;
  /** A file that is in use. Its entry stays. */
  except?: string;
}

async function findVideoKeys(video: string): Promise<string[]> {
  const recorded = (await listVideoLocations()).filter(({ path }) => path === resolve(video)).map(({ key }) => key);
  // Signcue 0.2.0 keyed its entries by the sampled fingerprint.
  return existsSync(video)
    ? [...recorded, await computeFingerprint(video), await computeSampledFingerprint(video)]
    : recorded;
}

/** Only the directories of known kinds are ever selected: anything else in the cache directory is not Signcue's. */
async function selectEntries({ kind, video, missing, except }: CacheFilter): Promise<CacheEntry[]> {
  const kinds = ALL_CACHE_KINDS.filter((known) => known === (kind ?? known));
  if (kinds.length === 0)
    throw new UserError(`The cache has no kind "${kind}". Its kinds are ${ALL_CACHE_KINDS.join(', ')}.`);
  const selectedKeys = video === undefined ? undefined : await findVideoKeys(video);
  const presentKeys = missing ? await findPresentVideoKeys(await listVideoLocations()) : undefined;
  return (await listCacheEntries(kinds)).filter(({ path, videoKey }) => {
    if (except && path === dirname(except)) return false;
    if (!videoKey) return !selectedKeys && !presentKeys;
    return (selectedKeys?.includes(videoKey) ?? true) && !presentKeys?.has(videoKey);
  });
}

async function describeEntries(entries: CacheEntry[]): Promise<CacheContents> {
  const kinds = [];
  for (const [kind, ofKind] of Map.groupBy(entries, (entry) => entry.kind)) {
    const sizes = (await Promise.all(ofKind.map(({ path }) => getFileSizes(path)))).flat();
    const description = CACHE_KINDS[kind];
    if (sizes.length > 0)
      kinds.push({ kind, description, path: getCachePath(kind), files: sizes.length, bytes: sum(sizes) });
  }
  return { path: getCachePath(), kinds };
}

export const listCache = async (filter: CacheFilter = {}): Promise<CacheContents> =>
  describeEntries(await selectEntries(filter));

/** Returns the removed entries. */
export async function clearCache(filter: CacheFilter = {}): Promise<CacheContents> {
  const entries = await selectEntries(filter);
  const removed = await describeEntries(entries);
  for (const { path } of entries) {
    await rm(path, { recursive: true, force: true }).catch((error) =>
      Promise.reject(explainFileError(error, 'write', path)),
    );
  }
  return removed;
}
