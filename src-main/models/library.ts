import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { AlignMethod } from '../../src-shared/alignment';
import { UserError } from '../../src-shared/errors';
import {
  DEFAULT_MODEL,
  MODEL_KIND_LABELS,
  getModelKind,
  isModelRole,
  MODEL_ROLES,
  type ModelRole,
  type ModelInfo,
} from '../../src-shared/models';
import { sum } from '../../src-shared/numbers';
import { createFileSource, readByteChunks } from '../nn/byte-source';
import {
  readManifest,
  readModel,
  writeModel,
  type ModelManifest,
  type ModelWriteOptions,
  type SigncueModel,
} from '../nn/model-file';
import { getDownloadedBytes } from '../store/download';
import * as library from '../store/model-library';
import { writeFileAtomic, type FileWriteOptions } from '../store/atomic-write';
import { MODEL_CATALOGUE, findCatalogueEntry, type CatalogueEntry } from './catalogue';
import { assertModelPermitted, isModelPermitted } from './paid-work';

const describeParts = (parts: string[]) => ({
  parts,
  kind: getModelKind(parts),
  aligns: getModelKind(parts) === 'aligner',
});

function createNotFoundError(name: string): UserError {
  const hint = findCatalogueEntry(name)
    ? `Download it with: signcue models add ${name}`
    : 'See `signcue models list`, and choose one with `signcue models use`.';
  return new UserError(`There is no model named ${name}.`, { hint });
}

/** Undefined if the file is missing, damaged or not a Signcue model. Loading it reports that. */
const tryReadManifest = (path: string): Promise<ModelManifest | undefined> => readManifest(path).catch(() => undefined);

async function isLibraryModelPermitted(name: string): Promise<boolean> {
  const manifest = await tryReadManifest(library.getModelPath(name));
  return !manifest || isModelPermitted(manifest);
}

/** The selected aligner. If paid work excludes it, the library's first unrestricted aligner, or else undefined. */
async function getActiveAligner(): Promise<string | undefined> {
  const selectedName = await library.getActiveAlignerName();
  if (await isLibraryModelPermitted(selectedName)) return selectedName;
  for (const name of await library.listModelNames()) {
    const manifest = await tryReadManifest(library.getModelPath(name));
    if (manifest && getModelKind(Object.keys(manifest.parts)) === 'aligner' && isModelPermitted(manifest)) return name;
  }
  return undefined;
}

/** Returns `motion` in place of `best` if no `model` is given and paid work excludes every installed aligner. */
export async function resolveAlignMethod(method: AlignMethod = 'best', model?: string): Promise<AlignMethod> {
  return method === 'best' && model === undefined && (await getActiveAligner()) === undefined ? 'motion' : method;
}

async function resolveModelPath(nameOrPath?: string): Promise<string> {
  const name = nameOrPath ?? (await getActiveAligner()) ?? (await library.getActiveAlignerName());
  if (library.hasModel(name)) return library.getModelPath(name);
  if (nameOrPath && existsSync(nameOrPath)) return nameOrPath;
  throw createNotFoundError(name);
}

/**
 * Resolves a library name or path to a model file, by default the active aligner's. Every job finds its models here, so
 * this is where a restricted model is refused for paid work.
 */
export async function findModel(nameOrPath?: string): Promise<string> {
  const path = await resolveModelPath(nameOrPath);
  const manifest = await tryReadManifest(path);
  if (manifest) assertModelPermitted(manifest);
  return path;
}

export async function loadModel(nameOrPath?: string): Promise<SigncueModel & { path: string }> {
  const path = await findModel(nameOrPath);
  return { ...(await readModel(path)), path };
}

/** Like `loadModel`, but throws for a model that is not an aligner. */
export async function loadAligner(nameOrPath?: string): ReturnType<typeof loadModel> {
  const model = await loadModel(nameOrPath);
  const kind = getModelKind(Object.keys(model.parts));
  if (kind === 'aligner') return model;
  throw new UserError(`${model.name} cannot align by itself: it is ${MODEL_KIND_LABELS[kind]}.`);
}

const OPTIONAL_ROLE_VERBS = { translator: 'translate by itself', speech: 'transcribe speech' };

/** Resolves the requested model's file, or else that of the active model of `role`. Returns undefined if there is neither. */
async function findOptionalModel(
  role: keyof typeof OPTIONAL_ROLE_VERBS,
  nameOrPath?: string,
): Promise<string | undefined> {
  const name = nameOrPath ?? (await getActiveModel(role));
  if (name === undefined) return undefined;
  const path = await findModel(name);
  const kind = getModelKind(Object.keys((await readManifest(path)).parts));
  if (kind === role) return path;
  throw new UserError(`${name} cannot ${OPTIONAL_ROLE_VERBS[role]}: it is ${MODEL_KIND_LABELS[kind]}.`);
}

export const findTranslator = (nameOrPath?: string): Promise<string | undefined> =>
  findOptionalModel('translator', nameOrPath);

export const findSpeechModel = (nameOrPath?: string): Promise<string | undefined> =>
  findOptionalModel('speech', nameOrPath);

async function getActiveModel(role: ModelRole): Promise<string | undefined> {
  const name = await library.getActiveModelName(role);
  return name && library.hasModel(name) && (await isLibraryModelPermitted(name)) ? name : undefined;
}

/** Activates a fallback for each role without a valid model. Never replaces an active model. */
async function ensureActiveModels(): Promise<void> {
  const models = await Promise.all((await library.listModelNames()).map(readInstalledModelInfo));
  const selectedNames = {
    aligner: await library.getActiveAlignerName(),
    translator: await library.getActiveModelName('translator'),
    speech: await library.getActiveModelName('speech'),
  };
  // Not `inUse`: a selection that paid work excludes must survive until the setting is switched off.
  const hasActiveModel = (role: keyof typeof selectedNames): boolean =>
    models.some(({ name, kind }) => name === selectedNames[role] && kind === role);
  if (!hasActiveModel('aligner')) await library.setActiveModelName('aligner', DEFAULT_MODEL);
  for (const role of ['translator', 'speech'] as const) {
    if (!hasActiveModel(role))
      await library.setActiveModelName(role, models.find(({ kind }) => kind === role)?.name ?? '');
  }
}

export { writeModel as saveModel };

/** Saves `model` in the library under `model.name`. */
export async function installModel(model: SigncueModel, options: ModelWriteOptions = {}): Promise<void> {
  library.checkModelName(model.name, options);
  await writeModel(library.getModelPath(model.name), model, { ...options, createDirectory: true });
  await ensureActiveModels();
}

/** Copies a model file byte for byte. */
export const copyModel = async (nameOrPath: string, target: string, options: FileWriteOptions): Promise<void> =>
  writeFileAtomic(target, readByteChunks(createFileSource(await resolveModelPath(nameOrPath))), options);

/** Copies a validated model file into the library. */
export async function installModelFile(path: string, name: string, { overwrite = false } = {}): Promise<void> {
  library.checkModelName(name, { overwrite });
  await copyModel(resolve(path), library.getModelPath(name), { overwrite, createDirectory: true });
  await ensureActiveModels();
}

/** Lists the installed models, then the downloadable ones. */
export async function listModels(): Promise<ModelInfo[]> {
  const downloadable = MODEL_CATALOGUE.filter(({ card }) => !library.hasModel(card.name)).map(toCatalogueModelInfo);
  return [...(await Promise.all((await library.listModelNames()).map(readInstalledModelInfo))), ...downloadable];
}

export const toCatalogueModelInfo = ({ card, files, parts }: CatalogueEntry): ModelInfo => ({
  ...card,
  origin: 'catalogue',
  bytes: sum(files.map(({ bytes }) => bytes)),
  download: {
    urls: files.map(({ url }) => url),
    isExact: true,
    downloadedBytes: sum(files.map(getDownloadedBytes)),
  },
  ...describeParts(parts),
  inUse: false,
});

export async function readInstalledModelInfo(name: string): Promise<ModelInfo> {
  const path = library.getModelPath(name);
  const createErrorManifest = (error: Error) => ({
    terms: '',
    languages: [],
    sources: [],
    parts: {},
    fault: error.message,
  });
  const manifest = await readManifest(path).catch(createErrorManifest);
  const parts = describeParts(Object.keys(manifest.parts));
  const active = {
    aligner: await getActiveAligner(),
    translator: await getActiveModel('translator'),
    speech: await getActiveModel('speech'),
  };
  const role = MODEL_ROLES.find((candidate) => active[candidate] === name);
  // An unreadable file keeps its role, so that the error is reported and no other model is activated silently.
  const kind = ('fault' in manifest && role) || parts.kind;
  return {
    ...manifest,
    name,
    origin: name === DEFAULT_MODEL ? 'bundled' : 'library',
    path,
    bytes: (await stat(path)).size,
    ...parts,
    kind,
    inUse: isModelRole(kind) && active[kind] === name,
  };
}

/** Describes an installed model or a catalogue entry. */
export async function getModelInfo(name: string): Promise<ModelInfo> {
  const entry = findCatalogueEntry(name);
  if (library.hasModel(name)) return readInstalledModelInfo(name);
  if (entry) return toCatalogueModelInfo(entry);
  throw createNotFoundError(name);
}

/** If the model was active, the default aligner or another translator is activated. */
export async function removeModel(name: string): Promise<void> {
  if (!library.hasModel(name)) throw createNotFoundError(name);
  await library.deleteModel(name);
  await ensureActiveModels();
}

/** Makes a library model the default aligner, translator or speech model. */
export async function activateModel(name: string): Promise<void> {
  if (!library.hasModel(name)) throw createNotFoundError(name);
  const kind = getModelKind(Object.keys((await loadModel(name)).parts));
  if (isModelRole(kind)) return library.setActiveModelName(kind, name);
  throw new UserError(`${name} cannot align or translate by itself: it is ${MODEL_KIND_LABELS[kind]}.`);
}
