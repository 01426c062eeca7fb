// Consent policy: a network that takes pixels gets every face blurred. If the user has recorded consent for a video,
// only the signer's face is left unblurred. Consent is keyed by the video's content, never by its path.
import { AsyncLocalStorage } from 'node:async_hooks';
import { existsSync } from 'node:fs';
import { readFile, rename, rm } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { UserError } from '../../src-shared/errors';
import { listCacheEntries } from './cache-entries';
import { computeSampledFingerprint, computeFingerprint } from './fingerprint';
import { getCachePath, getDataPath } from './paths';
import { MANAGED_OUTPUT_PREFIX } from './managed-output';
import { writeFileAtomic } from './atomic-write';
import { withWriteGuard } from './write-guards';

/** The networks that take pixels, by the name of their model part and cache directory. */
export const PIXEL_FEATURE_KINDS = ['signhiera', 'i3d'] as const;

export type PixelFeatureKind = (typeof PIXEL_FEATURE_KINDS)[number];

const getConsentPath = (videoKey: string) => getDataPath('consent', `${videoKey}.json`);

/** The cache key of features that saw a face. They are stored apart, to be removed when consent is withdrawn. */
export const getFaceFeatureKey = (videoKey: string): string => `${videoKey}-face`;

async function removeFaceFeatures(videoKey: string): Promise<void> {
  for (const kind of PIXEL_FEATURE_KINDS)
    await rm(getCachePath(kind, getFaceFeatureKey(videoKey)), { recursive: true, force: true });
}

/** Call `hasConsent` on the video first, which migrates a mark of Signcue 0.2.0. */
export const hasConsentForKey = (videoKey: string): boolean => existsSync(getConsentPath(videoKey));

/**
 * Signcue 0.2.0 keyed marks by the sampled fingerprint, which large videos can share. This moves such a mark to the
 * full fingerprint of one video: the sibling file with the marked name if that matches, or else `video`.
 */
async function migrateMark(video: string): Promise<void> {
  const sampledKey = await computeSampledFingerprint(video);
  if (!hasConsentForKey(sampledKey) || sampledKey === (await computeFingerprint(video))) return;
  const owner = await readFile(getConsentPath(sampledKey), 'utf8')
    .then((text) => join(dirname(video), JSON.parse(text).video))
    .then(async (sibling) => ((await computeSampledFingerprint(sibling)) === sampledKey ? sibling : video))
    .catch(() => video);
  // ENOENT means that another process migrated it.
  await rename(getConsentPath(sampledKey), getConsentPath(await computeFingerprint(owner))).catch((error) =>
    error.code === 'ENOENT' ? undefined : Promise.reject(error),
  );
  await removeFaceFeatures(sampledKey);
}

/** Skips fingerprinting if no consent was ever recorded. */
export async function hasConsent(video: string): Promise<boolean> {
  if (!existsSync(getDataPath('consent'))) return false;
  await migrateMark(video);
  return hasConsentForKey(await computeFingerprint(video));
}

/** The paths, by video key, of the videos whose signer's face the enclosing training run has seen. */
const consentedVideos = new AsyncLocalStorage<Map<string, string>>();

/** Makes the enclosing `withConsentGuard` call, if there is one, depend on the consent for this video. */
export function recordConsentUse(videoKey: string, videoPath: string): void {
  consentedVideos.getStore()?.set(videoKey, videoPath);
}

/** Runs `train`. Once a consent that it has used is withdrawn, its next checkpoint or model is refused, which ends it. */
export function withConsentGuard<Result>(train: () => Promise<Result>): Promise<Result> {
  const videoPaths = new Map<string, string>();
  const assertConsent = (): void => {
    for (const [videoKey, videoPath] of videoPaths) {
      if (hasConsentForKey(videoKey)) continue;
      throw new UserError(`Training stopped, because consent for ${basename(videoPath)} was withdrawn. Train again.`);
    }
  };
  return consentedVideos.run(videoPaths, () => withWriteGuard(assertConsent, train));
}

/** A checkpoint does not record which videos it learned from, so all of them go. */
async function removeTrainingCheckpoints(): Promise<void> {
  for (const { path } of await listCacheEntries(['training'])) {
    if (!basename(path).startsWith(MANAGED_OUTPUT_PREFIX)) await rm(path, { recursive: true, force: true });
  }
}

export async function setConsent(video: string, consented: boolean): Promise<void> {
  const wasConsented = await hasConsent(video);
  const key = await computeFingerprint(video);
  if (!consented) {
    // The mark goes first, so that a running job cannot save a checkpoint after their removal.
    await rm(getConsentPath(key), { force: true });
    if (wasConsented) await removeTrainingCheckpoints();
    return removeFaceFeatures(key);
  }
  const record = { version: 1, video: basename(video), marked: new Date().toISOString() };
  await writeFileAtomic(getConsentPath(key), `${JSON.stringify(record, null, 1)}\n`, {
    overwrite: true,
    createDirectory: true,
  });
}
