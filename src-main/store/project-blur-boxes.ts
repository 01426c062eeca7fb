// A project holds a copy of its video's blur boxes. One that 0.2.0 or another machine saved may hold the only copy.
import { readdir, readFile, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { BlurBox } from '../../src-shared/faces';
import { signerBoxSchema } from '../../src-shared/project';
import { isProjectPath } from './projects';
import { RecentProjects } from './recent-projects';

/** Only these fields are read, so that damage elsewhere in a project does not cost its boxes. */
const boxOwnerSchema = z.object({ video: z.object({ fingerprint: z.string() }), blurBoxes: z.array(signerBoxSchema) });

type BoxOwner = z.infer<typeof boxOwnerSchema>;

/** A batch asks once per video. Without this it would parse every project of a directory that many times. */
const scanCache = new LRUCache<string, Promise<BoxOwner[]>>({ max: 10_000, ttl: 10_000 });

/** Reuses the result of `scan` while the file or directory at `path` is unchanged. */
async function scanOnce(path: string, scan: () => Promise<BoxOwner[]>): Promise<BoxOwner[]> {
  const stats = await stat(path, { bigint: true }).catch(() => undefined);
  if (!stats) return [];
  const cacheKey = [path, stats.size, stats.ctimeNs].join();
  const owners = scanCache.get(cacheKey) ?? scan();
  scanCache.set(cacheKey, owners, { noUpdateTTL: true });
  return owners;
}

const scanProject = (path: string): Promise<BoxOwner[]> =>
  scanOnce(path, () =>
    readFile(path, 'utf8')
      .then((text) => (text.includes('"blurBoxes"') ? [boxOwnerSchema.parse(JSON.parse(text.trimStart()))] : []))
      .catch(() => []),
  );

async function scanProjects(paths: string[]): Promise<BoxOwner[]> {
  const owners: BoxOwner[] = [];
  for (const path of paths) owners.push(...(await scanProject(path)));
  return owners;
}

const scanDirectory = (directory: string): Promise<BoxOwner[]> =>
  scanOnce(directory, async () => {
    const names = await readdir(directory).catch(() => []);
    return scanProjects(names.filter(isProjectPath).map((name) => join(directory, name)));
  });

/** The boxes in every project of the video that is in its directory or among the recent ones, with duplicates. */
export async function findProjectBlurBoxes(videoPath: string, sampledFingerprint: string): Promise<BlurBox[]> {
  const recentPaths = (await new RecentProjects().list()).map(({ path }) => path);
  const owners = [...(await scanDirectory(dirname(resolve(videoPath)))), ...(await scanProjects(recentPaths))];
  return owners.filter(({ video }) => video.fingerprint === sampledFingerprint).flatMap(({ blurBoxes }) => blurBoxes);
}
