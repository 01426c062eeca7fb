import { copyFileSync, existsSync, mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const SHARED_DIRECTORY = resolve(import.meta.dirname, '../../../shared');

/** Windows needs a privilege for a symbolic link to a file, but none for a junction to a directory. */
export const canLinkToFiles = process.platform !== 'win32';

/** Removes the characters that Windows does not allow in a file name, there only. */
export const toAllowedFileName = (name) => (process.platform === 'win32' ? name.replace(/[<>:"|?*]/g, '') : name);

/** Tests that read the shared data directory are skipped without it. */
export const hasSharedData = existsSync(SHARED_DIRECTORY);

export const getSharedPath = (...parts) => join(SHARED_DIRECTORY, ...parts);

export const readSharedJson = (...parts) => JSON.parse(readFileSync(getSharedPath(...parts), 'utf8'));

/** Creates a directory that is removed with the test file's SIGNCUE_HOME. */
export const createTempDirectory = () => mkdtempSync(join(process.env.SIGNCUE_HOME ?? tmpdir(), 'scratch-'));

/** Copies `{ name: sourcePath }` into a new directory. */
export function copyToTempDirectory(files) {
  const directory = createTempDirectory();
  for (const [name, sourcePath] of Object.entries(files)) copyFileSync(sourcePath, join(directory, name));
  return directory;
}

/** Copies shared episodes and their ground-truth subtitles into a new directory. */
export function copySharedEpisodes(...names) {
  const files = names.flatMap((name) => [`${name}.mp4`, `${name}.truth.srt`]);
  return copyToTempDirectory(Object.fromEntries(files.map((file) => [file, getSharedPath('data/episodes', file)])));
}

/** A Vulkan driver that needs no GPU. */
export const SOFTWARE_VULKAN_ICD = resolve(
  import.meta.dirname,
  '../../node_modules/electron/dist/vk_swiftshader_icd.json',
);
