import type { DeviceOption } from '../../src-shared/device';
import { UserError } from '../../src-shared/errors';
import type { JobControl } from '../../src-shared/progress';
import { NO_ENCODER, type TrainingApi } from '../../src-shared/training-api';
import { showDirectoryDialog } from './dialogs';
import type { AppContext } from './app-context';
import { runInDedicatedProcess } from './job-process';
import type { Workspace } from './workspace';

export function createTrainingHandlers(context: AppContext, workspace: Workspace): TrainingApi {
  let selectedDirectory: string | undefined;

  async function runTraining<Result>(
    title: string,
    baseModels: (string | undefined)[],
    train: (directory: string, device: DeviceOption, control: JobControl) => Promise<Result>,
  ): Promise<Result | undefined> {
    const directory = selectedDirectory;
    if (!directory) return undefined;
    // The job also accepts a path as a model name, and the renderer must not be able to pass paths.
    const allowed = (await context.sharedWorker.run('listModels', [])).map((model) => model.name);
    const unknown = baseModels.find((model) => model !== undefined && !allowed.includes(model));
    if (unknown !== undefined) throw new UserError(`There is no model named ${unknown}.`);
    await workspace.current?.file.flush();
    const { device } = context.settings.values;
    const trained = await context.jobs.runJob(title, (control) => train(directory, device, control));
    if (trained) context.modelChanges++;
    return trained;
  }

  return {
    async chooseTrainingDirectory() {
      const path = await showDirectoryDialog(
        context.window,
        'Choose a folder of videos with subtitles',
        selectedDirectory,
      );
      if (!path) return undefined;
      const videoCount = await context.sharedWorker.run('countTrainingVideos', [path]);
      selectedDirectory = path;
      return { path, videoCount };
    },
    trainTranslator: ({ name, signLanguage, encoder, from }) =>
      runTraining(
        'Training a translator',
        [encoder === NO_ENCODER ? undefined : encoder, from],
        (directory, device, control) =>
          runInDedicatedProcess('trainTranslator', [directory, { name, signLanguage, encoder, from }, device], control),
      ),
    trainAligner: ({ name, baseModel }) =>
      runTraining('Training an aligner', [baseModel], (directory, device, control) =>
        runInDedicatedProcess('trainAligner', [directory, { name, baseModel }, device], control),
      ),
  };
}
