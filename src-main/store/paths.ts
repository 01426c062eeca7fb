import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

const PACKAGE_ROOT = resolve(import.meta.dirname, '../..');
const systemPaths = envPaths('signcue', { suffix: '' });

export const getResourcePath = (...parts: string[]): string => join(PACKAGE_ROOT, 'resources', ...parts);

export const getBuildPath = (...parts: string[]): string => join(PACKAGE_ROOT, 'out', ...parts);

/** For data that can be recomputed: landmarks, proxies, training checkpoints. */
export function getCachePath(...parts: string[]): string {
  const home = process.env.SIGNCUE_HOME;
  return join(home ? resolve(home, 'cache') : systemPaths.cache, ...parts);
}

/** For user data: models, settings, unsaved work. */
export function getDataPath(...parts: string[]): string {
  return resolve(process.env.SIGNCUE_HOME || systemPaths.data, ...parts);
}
