// Costly inputs that are computed once per run, by the first test file that needs them.
import { cpSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { lock } from 'proper-lockfile';
import { computeFingerprint } from '../../src-main/store/fingerprint';
import { getCachePath } from '../../src-main/store/paths';

const LOCK_OPTIONS = {
  realpath: false,
  // The holder cannot renew its lock while it runs a synchronous command.
  stale: 120_000,
  retries: { retries: 3000, factor: 1, minTimeout: 100 },
};

/**
 * Copies the fixture `name` to `destination`. If no test file has created it yet, calls `create` instead, which must
 * write a file or directory at `destination`.
 */
export async function copyOrCreateFixture(name, destination, create) {
  const directory = process.env.SIGNCUE_TEST_FIXTURES;
  // The benchmarks run outside Vitest, and share nothing.
  if (!directory) return create();
  mkdirSync(directory, { recursive: true });
  const path = join(directory, name);
  const unlock = await lock(path, LOCK_OPTIONS);
  try {
    if (existsSync(path)) return cpSync(path, destination, { recursive: true });
    await create();
    cpSync(destination, `${path}.partial`, { recursive: true });
    renameSync(`${path}.partial`, path);
  } finally {
    await unlock();
  }
}

/**
 * Puts the real tracker's landmarks of `videos` into this test file's cache. A test of tracking
 * itself, of its progress or of an empty cache must not call it. Requires a build.
 */
export async function cacheLandmarks(...videos) {
  for (const video of videos) {
    const key = await computeFingerprint(video);
    await copyOrCreateFixture(`landmarks-${key}`, getCachePath('landmarks', key), async () => {
      const { analyseVideo } = await import('../../src-main/vision/analyse');
      await analyseVideo(video, { device: 'cpu' });
    });
  }
}
