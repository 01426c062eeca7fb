import { readdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { readChecksummedFile, writeChecksummedFile } from './checksummed-file';
import { getFileVersion, registerContentCheck, withUnchangedFile, type FileVersion } from './file-version';
import { computeFingerprint, hashText, hashWholeFile, KEY_LENGTH } from './fingerprint';
import { getCachePath } from './paths';

export interface VideoIdentity {
  /** The video's `fingerprint`. Every cache entry that is derived from the video has a path that starts with it. */
  key: string;
  /** The version of the file that has this key. */
  version: FileVersion;
}

/** Where a video with cached data was found. */
export interface VideoLocation {
  key: string;
  path: string;
  /** The file's size then. A file of another size at `path` is another video. */
  size: number;
}

const LOCATION_EXTENSION = '.location';

/** Hashes a video, and records its path so that its cached data can be found after the file is gone. */
export async function identifyVideo(source: string | FileVersion, signal?: AbortSignal): Promise<VideoIdentity> {
  const version = typeof source === 'string' ? await getFileVersion(source) : source;
  const key = await withUnchangedFile(version, () => computeFingerprint(version.path, signal));
  registerContentCheck(version, async (current) => key === (await hashWholeFile(current)));
  const location: VideoLocation = { key, path: resolve(version.path), size: version.size };
  const recordPath = getCachePath('index', `${key}-${hashText(location.path)}${LOCATION_EXTENSION}`);
  // A full disk must not keep a video from opening. Data without a record expires as that of a missing video.
  if (!(await readChecksummedFile(recordPath)))
    await writeChecksummedFile(recordPath, Buffer.from(JSON.stringify(location))).catch(() => {});
  return { key, version };
}

export async function listVideoLocations(): Promise<VideoLocation[]> {
  const names = await readdir(getCachePath('index')).catch(() => []);
  const locations: VideoLocation[] = [];
  for (const name of names.filter((name) => name.endsWith(LOCATION_EXTENSION))) {
    const record = await readChecksummedFile(getCachePath('index', name));
    if (record) locations.push(JSON.parse(record.toString()));
  }
  return locations;
}

/** The keys of the videos that are still at one of their recorded paths. */
export async function findPresentVideoKeys(locations: VideoLocation[]): Promise<Set<string>> {
  const versions = await Promise.all(locations.map(({ path }) => getFileVersion(path).catch(() => undefined)));
  return new Set(locations.filter(({ size }, index) => versions[index]?.size === size).map(({ key }) => key));
}

const KEY_PREFIX = new RegExp(`^[0-9a-f]{${KEY_LENGTH}}(?![0-9a-f])`);

/** The key at the start of a file or directory name in the cache, if it has one. */
export const parseVideoKey = (name: string): string | undefined => KEY_PREFIX.exec(name)?.[0];
