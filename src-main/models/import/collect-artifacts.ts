import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { explainFileError, UserError } from '../../../src-shared/errors';
import type { JobControl } from '../../../src-shared/progress';
import { readArtifact, type ModelArtifact } from './artifacts';

/** OpenMMLab's archives unpack four directories deep. */
const MAX_DEPTH = 6;
const MAX_ENTRIES = 500;

export interface CollectedArtifacts {
  artifacts: ModelArtifact[];
  /** Why files with a model extension in a directory were skipped. */
  errors: string[];
}

const hasArtifactExtension = (path: string) =>
  /\.(pth|pt|bin|tar|safetensors|onnx|model|signcue-model|zip)$/i.test(path);

async function listFilesRecursively(root: string): Promise<string[]> {
  const files: string[] = [];
  let entryCount = 0;
  async function scanDirectory(directory: string, depth: number): Promise<void> {
    const names = await readdir(directory).catch((error) => Promise.reject(explainFileError(error, 'read', directory)));
    if ((entryCount += names.length) > MAX_ENTRIES) {
      throw new UserError(`${root} holds more than ${MAX_ENTRIES} files. Choose the model's own folder, or its files.`);
    }
    // Hugging Face has the same weights in both formats.
    const isRedundant = (name: string) => name === 'pytorch_model.bin' && names.includes('model.safetensors');
    for (const name of names.filter((entry) => !entry.startsWith('.') && !isRedundant(entry)).sort()) {
      const stats = await stat(join(directory, name)).catch(() => undefined);
      if (stats?.isFile()) files.push(join(directory, name));
      else if (stats?.isDirectory() && depth < MAX_DEPTH) await scanDirectory(join(directory, name), depth + 1);
    }
  }
  await scanDirectory(root, 1);
  return files;
}

/**
 * Reads the artifacts in `paths`. An explicitly given file must be an artifact; other files in a directory are skipped.
 */
export async function collectArtifacts(
  paths: string[],
  { signal, onProgress }: JobControl = {},
): Promise<CollectedArtifacts> {
  const files = new Map<string, { isExplicit: boolean }>();
  for (const path of paths) {
    const stats = await stat(path).catch((error) => Promise.reject(explainFileError(error, 'read', path)));
    if (!stats.isDirectory()) files.set(path, { isExplicit: true });
    else for (const file of await listFilesRecursively(path)) files.set(file, { isExplicit: false });
  }
  const collected: CollectedArtifacts = { artifacts: [], errors: [] };
  for (const [done, [path, { isExplicit }]] of [...files].entries()) {
    signal?.throwIfAborted();
    onProgress?.({ stage: 'Reading the model', done, total: files.size });
    try {
      collected.artifacts.push(await readArtifact(path));
    } catch (error) {
      if (isExplicit || !(error instanceof UserError)) throw error;
      if (hasArtifactExtension(path)) collected.errors.push(error.message);
    }
  }
  return collected;
}
