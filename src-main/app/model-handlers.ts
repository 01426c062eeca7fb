import type { TrainingProject, ModelApi } from '../../src-shared/ipc-api';
import { UserError } from '../../src-shared/errors';
import { getDownloadJobTitle, MODEL_EXTENSION, type ModelInfo } from '../../src-shared/models';
import { getRestrictedUseNotice } from '../../src-shared/restricted-use';
import type { ImportLanguages } from '../models/import/languages';
import { showOpenDialog, showSaveDialog, showConfirmDialog, MODEL_FILE_FILTER, showDirectoryDialog } from './dialogs';
import type { AppContext } from './app-context';
import { runInDedicatedProcess } from './job-process';
import type { Workspace } from './workspace';

const MODEL_FILTER = { name: 'Signcue models', extensions: [MODEL_EXTENSION.slice(1)] };

const LANGUAGE_PAIRS: { label: string; languages: ImportLanguages }[] = [
  { label: 'ASL to English', languages: { signLanguage: 'ASL' } },
  { label: 'Chinese Sign Language to Chinese', languages: { signLanguage: 'CSL' } },
  { label: 'Another sign language to English', languages: { outputLanguage: 'English' } },
];

export function createModelHandlers(context: AppContext, workspace: Workspace): ModelApi {
  const { sharedWorker, jobs, window } = context;
  const listModels = () => sharedWorker.run('listModels', []);

  /** Jobs also accept a path as a model name, and the renderer must not be able to pass paths. */
  async function validateModelName(name: string): Promise<string> {
    if ((await listModels()).some((model) => model.name === name)) return name;
    throw new UserError(`There is no model named ${name}.`);
  }

  async function runAddModelJob(
    title: string,
    sources: string[],
    languages: ImportLanguages = {},
  ): Promise<ModelInfo | undefined> {
    const added = await jobs.runJob(title, (control) =>
      runInDedicatedProcess('addModel', [sources, languages], control),
    );
    if (added === 'languageRequired') {
      const selected = await context.promptChoice('What does this model translate?', LANGUAGE_PAIRS);
      return selected && runAddModelJob(title, sources, selected.languages);
    }
    if (added?.inUse) context.modelChanges++;
    return added;
  }

  async function listTrainingProjects(): Promise<TrainingProject[]> {
    await workspace.current?.file.flush();
    const projects: TrainingProject[] = [];
    for (const { path, name } of await context.recents.list())
      projects.push({ path, name, confirmedCount: await sharedWorker.run('countConfirmedCues', [path]) });
    return projects.filter(({ confirmedCount }) => confirmedCount > 0);
  }

  return {
    listModels,
    listTrainingProjects,
    getRestrictedUseNotice: async () => workspace.current && getRestrictedUseNotice(workspace.current.file.project),
    downloadModel: async (name) => runAddModelJob(getDownloadJobTitle(name), [await validateModelName(name)]),
    async addModel(from) {
      const paths =
        from === 'files'
          ? await showOpenDialog(window, 'Choose all the model’s files', MODEL_FILE_FILTER)
          : [await showDirectoryDialog(window, 'Choose the model’s folder')].filter((path) => path !== undefined);
      return paths.length > 0 ? runAddModelJob('Adding the model', paths) : undefined;
    },
    async exportModel(name) {
      const target = await showSaveDialog(
        window,
        'Save a copy',
        MODEL_FILTER,
        (await validateModelName(name)) + MODEL_EXTENSION,
      );
      if (target) await sharedWorker.run('copyModel', [name, target.path, target.overwrite]);
    },
    async removeModel(name) {
      if (
        !(await showConfirmDialog(
          window,
          `Remove the model “${name}”?`,
          'Its file is deleted from this computer.',
          'Remove',
        ))
      )
        return;
      context.modelRemoval = sharedWorker.run('removeModel', [name]).finally(() => context.modelChanges++);
      await context.modelRemoval;
    },
    async activateModel(name) {
      await sharedWorker.run('activateModel', [name]);
      context.modelChanges++;
    },
    async fineTuneAligner(paths) {
      const allowedPaths = (await listTrainingProjects())
        .map(({ path }) => path)
        .filter((path) => paths.includes(path));
      const { device } = context.settings.values;
      const result = await jobs.runJob('Learning', (control) =>
        runInDedicatedProcess('fineTuneAligner', [allowedPaths, device], control),
      );
      if (result?.adopted) context.modelChanges++;
      return result;
    },
  };
}
