import { stat, writeFile } from 'node:fs/promises';
import { removeExpiredEntries } from './cache-eviction';
import { getCachePath } from './paths';
import { removeAbandonedTempFiles } from './temp-files';

/** Expiry visits every entry, which a short command should not pay for each time. */
const EXPIRY_INTERVAL_MS = 3_600_000;

async function removeExpiredEntriesIfDue(): Promise<void> {
  const markerPath = getCachePath('last-expiry');
  const marker = await stat(markerPath).catch(() => undefined);
  if (marker && Math.abs(Date.now() - marker.mtimeMs) < EXPIRY_INTERVAL_MS) return;
  await removeExpiredEntries();
  await writeFile(markerPath, new Date().toISOString());
}

/** Runs when a command or the window starts. It never fails: a job that needs the cache reports its own error. */
export async function cleanUpStore(): Promise<void> {
  await Promise.allSettled([removeAbandonedTempFiles(), removeExpiredEntriesIfDue()]);
}
