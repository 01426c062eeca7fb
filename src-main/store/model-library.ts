import { existsSync } from 'node:fs';
import { readdir, readFile, rm } from 'node:fs/promises';
import { unescape } from 'node:querystring';
import { explainFileError, UserError } from '../../src-shared/errors';
import { DEFAULT_MODEL, MODEL_EXTENSION, type ModelRole } from '../../src-shared/models';
import { getDataPath, getResourcePath } from './paths';
import { writeFileAtomic } from './atomic-write';

const MODELS_DIRECTORY = 'models';
/** On Windows, also the first letter of a device's name, which is reserved with any extension. */
const RESERVED_CHARACTERS =
  process.platform === 'win32'
    ? /^\.|[%<>:"/\\|?*]|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))./gi
    : /^\.|[%<>:"/\\|?*]/g;

const ACTIVE_MODEL_FILES: Record<ModelRole, string> = {
  aligner: 'in-use.txt',
  translator: 'translator-in-use.txt',
  speech: 'speech-in-use.txt',
};

const getActiveModelFile = (role: ModelRole) => getDataPath(MODELS_DIRECTORY, ACTIVE_MODEL_FILES[role]);

/** Returns the library path for `name`, whether or not the file exists. */
export function getModelPath(name: string): string {
  if (name === DEFAULT_MODEL) return getResourcePath(MODELS_DIRECTORY, name + MODEL_EXTENSION);
  const escaped = name.replace(
    RESERVED_CHARACTERS,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );
  return getDataPath(MODELS_DIRECTORY, escaped + MODEL_EXTENSION);
}

export const hasModel = (name: string): boolean => existsSync(getModelPath(name));

/** The bundled model comes first. */
export async function listModelNames(): Promise<string[]> {
  const files = existsSync(getDataPath(MODELS_DIRECTORY)) ? await readdir(getDataPath(MODELS_DIRECTORY)) : [];
  const names = files
    .filter((file) => file.endsWith(MODEL_EXTENSION) && !file.startsWith('.'))
    .map((file) => unescape(file.slice(0, -MODEL_EXTENSION.length)));
  return [...new Set([DEFAULT_MODEL, ...names.sort()])].filter(hasModel);
}

/** Throws if `name` is invalid or taken, so that a download or a training run can fail before it starts. */
export function checkModelName(name: string, { overwrite = false } = {}): void {
  if (name === DEFAULT_MODEL || !/^\P{Cc}+$/u.test(name)) {
    throw new UserError(`A model cannot be added as ${JSON.stringify(name)}.`, {
      hint: 'Give it another name with --name.',
    });
  }
  if (!overwrite && hasModel(name)) {
    throw new UserError(`There is already a model named ${name}.`, {
      hint: 'Add --overwrite, or give another name with --name.',
    });
  }
}

export async function deleteModel(name: string): Promise<void> {
  if (name === DEFAULT_MODEL) throw new UserError('The default model is part of Signcue and cannot be removed.');
  await rm(getModelPath(name)).catch((error) => Promise.reject(explainFileError(error, 'write', getModelPath(name))));
}

export async function getActiveModelName(role: ModelRole): Promise<string | undefined> {
  return (existsSync(getActiveModelFile(role)) && (await readFile(getActiveModelFile(role), 'utf8'))) || undefined;
}

export const getActiveAlignerName = async (): Promise<string> => (await getActiveModelName('aligner')) ?? DEFAULT_MODEL;

/** An empty `name` clears the selection. */
export const setActiveModelName = (role: ModelRole, name: string): Promise<void> =>
  writeFileAtomic(getActiveModelFile(role), name, { overwrite: true, createDirectory: true });
