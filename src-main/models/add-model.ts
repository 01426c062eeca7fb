import { existsSync } from 'node:fs';
import { formatBytes } from '../../src-shared/cache';
import { UserError } from '../../src-shared/errors';
import { getDownloadJobTitle, type ModelInfo } from '../../src-shared/models';
import { sum } from '../../src-shared/numbers';
import type { JobControl, ProgressUpdate } from '../../src-shared/progress';
import type { SigncueModel } from '../nn/model-file';
import { discardDownload, downloadFile } from '../store/download';
import { checkModelName, hasModel, getModelPath } from '../store/model-library';
import { findCatalogueEntry, type CatalogueEntry } from './catalogue';
import { assembleModel, findMainCheckpoint, requireSingleArtifact, findPublishedCard } from './import/assemble';
import { collectArtifacts } from './import/collect-artifacts';
import type { ImportLanguages } from './import/languages';
import { filterArtifacts } from './import/artifacts';
import { readInstalledModelInfo, installModel, installModelFile } from './library';

export interface AddModelOptions extends ImportLanguages {
  /** Name in the library. Defaults to the model's name. */
  name?: string;
  overwrite?: boolean;
}

/**
 * Installs a catalogue model by name, or a model from files and directories. One of several sources may name a library
 * model, which then supplies the translator's SignHiera.
 */
export async function addModel(from: string | string[], options: AddModelOptions = {}, control: JobControl = {}) {
  const sources = [from].flat();
  const entry = sources.length === 1 && findCatalogueEntry(sources[0]);
  if (entry) return addCatalogueModel(entry, options, control);

  const collected = await collectArtifacts(sources.map(resolveSourcePath), control);
  const models = filterArtifacts(collected.artifacts, 'model');
  const checkpoint = findMainCheckpoint(collected.artifacts)?.mainCheckpoint;
  if (models.length > 0 && !checkpoint) {
    const { path, content } = requireSingleArtifact(models);
    const { name = content.name } = options;
    await installModelFile(path, name, options);
    return readInstalledModelInfo(name);
  }
  const card = checkpoint && (await findPublishedCard(checkpoint.path, control.signal));
  const { path, ...model } = assembleModel(
    collected,
    sources.join(', '),
    card ? { signLanguage: card.languages[0] } : options,
  );
  return installAndDescribe({ ...model, ...card }, options, control);
}

function resolveSourcePath(source: string): string {
  if (existsSync(source)) return source;
  if (hasModel(source)) return getModelPath(source);
  const hint = 'For the names that can be downloaded, one at a time, see `signcue models list`.';
  throw new UserError(`Cannot read ${source}: there is no such file.`, { hint });
}

async function installAndDescribe(
  model: SigncueModel,
  options: AddModelOptions,
  control: JobControl,
): Promise<ModelInfo> {
  const { name = model.name, overwrite } = options;
  control.onProgress?.({ stage: 'Saving the model', done: 0, total: 1 });
  await installModel({ ...model, name }, { overwrite, signal: control.signal });
  return readInstalledModelInfo(name);
}

/** The downloads stay cached until the model is installed. */
export async function addCatalogueModel(
  entry: CatalogueEntry,
  options: AddModelOptions = {},
  control: JobControl = {},
) {
  const { card, files } = entry;
  checkModelName(options.name ?? card.name, options);
  const paths = await downloadFiles(entry, control);
  const artifacts = await collectArtifacts(paths, control);
  const { parts } = assembleModel(artifacts, 'the download', { signLanguage: card.languages[0] });
  const added = await installAndDescribe({ ...card, parts }, options, control);
  await Promise.all(files.map(discardDownload));
  return added;
}

async function downloadFiles({ card, files }: CatalogueEntry, { signal, onProgress }: JobControl): Promise<string[]> {
  const sizes = files.map(({ bytes }) => bytes);
  const paths: string[] = [];
  for (const [index, file] of files.entries()) {
    const reportProgress = (progress: ProgressUpdate) => {
      const [done, total] = [sum(sizes.slice(0, index)) + progress.done, sum(sizes.with(index, progress.total))];
      const note = `${formatBytes(done)} of ${formatBytes(total)}`;
      onProgress?.({ stage: getDownloadJobTitle(card.name), done, total, note });
    };
    paths.push(await downloadFile(file, { signal, onProgress: reportProgress }));
  }
  return paths;
}
