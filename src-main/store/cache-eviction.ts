import { rm } from 'node:fs/promises';
import type { CacheKind } from '../../src-shared/cache';
import { sum } from '../../src-shared/numbers';
import { getFileSizes, listCacheEntries, type CacheEntry } from './cache-entries';
import { findPresentVideoKeys, listVideoLocations } from './video-identity';

const GB = 1e9;
const DAY_MS = 86_400_000;

export const MAX_CACHE_BYTES: Record<CacheKind, number> = {
  landmarks: 20 * GB,
  faces: 5 * GB,
  evidence: 2 * GB,
  speech: 1 * GB,
  playback: 20 * GB,
  clips: 50 * GB,
  signhiera: 20 * GB,
  i3d: 20 * GB,
  training: 20 * GB,
  downloads: 20 * GB,
  devices: 0.01 * GB,
  index: 0.01 * GB,
};
const MAX_IDLE_MS = 90 * DAY_MS;
/** Not zero, because a missing video may have been renamed or be on an unplugged drive. */
const MAX_IDLE_MS_WITHOUT_VIDEO = 7 * DAY_MS;
/** Measuring a kind visits all its files, so it is repeated only after this fraction of its limit was written. */
const EVICTION_INTERVAL_FRACTION = 0.02;
/** These are not written through `recordCacheWrite`, so their limits are applied together with expiry. */
const UNMETERED_KINDS: CacheKind[] = ['downloads', 'devices', 'index'];

const pinnedPaths = new Set<string>();
const bytesSinceEviction = new Map<CacheKind, number>();

export const pinCacheEntry = (path: string): void => void pinnedPaths.add(path);

/** Windows refuses to remove a file that is open. A later eviction retries. */
const evict = async ({ path }: CacheEntry): Promise<void> =>
  pinnedPaths.has(path) ? undefined : rm(path, { recursive: true, force: true }).catch(() => {});

/** Removes the least recently used entries of `kind` beyond its size limit. The most recent one always stays. */
async function enforceSizeLimit(kind: CacheKind): Promise<void> {
  const newestFirst = (await listCacheEntries([kind])).sort((a, b) => b.lastUsedMs - a.lastUsedMs);
  let totalBytes = 0;
  for (const [index, entry] of newestFirst.entries()) {
    totalBytes += sum(await getFileSizes(entry.path));
    if (index > 0 && totalBytes > MAX_CACHE_BYTES[kind]) await evict(entry);
  }
}

/** Removes what was not used for `MAX_IDLE_MS`, or for `MAX_IDLE_MS_WITHOUT_VIDEO` if its video is missing. */
export async function removeExpiredEntries(): Promise<void> {
  const groups = Map.groupBy(await listCacheEntries(), ({ videoKey, path }) => videoKey ?? path);
  const getIdleMs = (key: string): number =>
    Date.now() - Math.max(...(groups.get(key) ?? []).map(({ lastUsedMs }) => lastUsedMs));
  const isIdle = (key: string): boolean => getIdleMs(key) > MAX_IDLE_MS_WITHOUT_VIDEO;
  const presentKeys = await findPresentVideoKeys((await listVideoLocations()).filter(({ key }) => isIdle(key)));
  for (const [key, entries] of groups) {
    const isOrphaned = entries[0].videoKey !== undefined && !presentKeys.has(key);
    if (getIdleMs(key) > (isOrphaned ? MAX_IDLE_MS_WITHOUT_VIDEO : MAX_IDLE_MS)) await Promise.all(entries.map(evict));
  }
  for (const kind of UNMETERED_KINDS) await enforceSizeLimit(kind);
}

/** Keeps `kind` within its size limit. Call it after each write. */
export async function recordCacheWrite(kind: CacheKind, byteCount: number): Promise<void> {
  const total = (bytesSinceEviction.get(kind) ?? Infinity) + byteCount;
  const isDue = total > EVICTION_INTERVAL_FRACTION * MAX_CACHE_BYTES[kind];
  bytesSinceEviction.set(kind, isDue ? 0 : total);
  if (isDue) await enforceSizeLimit(kind);
}
