import type { DeviceOption } from '../../src-shared/device';
import type { ModelInfo } from '../../src-shared/models';
import type { JobControl } from '../../src-shared/progress';
import { LanguageRequiredError, type ImportLanguages } from '../models/import/languages';

const importModels = () => import('../models/library');

export const listModels = async () => (await importModels()).listModels();

/** Resolves to `'languageRequired'` for weights that cannot be added until `languages` is given. */
export async function addModel(
  control: JobControl,
  sources: string[],
  languages: ImportLanguages,
): Promise<ModelInfo | 'languageRequired'> {
  return (await import('../models/add-model'))
    .addModel(sources, languages, control)
    .catch((error) => (error instanceof LanguageRequiredError ? 'languageRequired' : Promise.reject(error)));
}

export const copyModel = async (_: JobControl, name: string, path: string, overwrite: boolean) =>
  (await import('../jobs/export-model')).exportModel(name, path, { overwrite });

export const removeModel = async (_: JobControl, name: string) => (await importModels()).removeModel(name);

export const activateModel = async (_: JobControl, name: string) => (await importModels()).activateModel(name);

export const fineTuneAligner = async (control: JobControl, projects: string[], device: DeviceOption) =>
  (await import('../jobs/fine-tune')).fineTuneOnProjects(projects, { device }, control);
