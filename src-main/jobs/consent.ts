import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { explainFileError, UserError } from '../../src-shared/errors';
import { hasConsent, setConsent } from '../store/consent';
import { probeVideo } from '../video/probe';
import { findVideos } from './batch/find';

async function listVideos(path: string): Promise<string[]> {
  const stats = await stat(path).catch((error) => Promise.reject(explainFileError(error, 'read', path)));
  if (!stats.isDirectory()) {
    // Reject other files: consent recorded for a subtitle or project file would seem to apply to its video.
    await probeVideo(path);
    return [path];
  }
  const { videos } = await findVideos(path);
  if (videos.length === 0) throw new UserError(`${path} has no video.`);
  return videos.map(({ name }) => join(path, name));
}

/**
 * Sets the consent of videos, including those currently in the given directories. Without `consented`, only reports it.
 */
export async function updateConsent(
  paths: string[],
  consented?: boolean,
): Promise<{ video: string; consented: boolean }[]> {
  const videos: string[] = [];
  for (const path of paths) videos.push(...(await listVideos(path)));
  const statuses = [];
  for (const video of videos) {
    if (consented !== undefined) await setConsent(video, consented);
    statuses.push({ video, consented: consented ?? (await hasConsent(video)) });
  }
  return statuses;
}
