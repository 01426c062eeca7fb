import { DEFAULT_MODEL } from '../../src-shared/models';
import type { TrainedTranslator, TrainingDirectory } from '../../src-shared/training-api';
import { backend } from '../backend';
import { app } from '../shell/app.svelte';
import { getFileName } from '../ui/format';

/** Outlives its dialog, since training takes minutes, and a cancelled run resumes only with the same options. */
class TrainingState {
  directory = $state.raw<TrainingDirectory>();
  name = $state('');
  signLanguage = $state('');
  encoder = $state(DEFAULT_MODEL);
  from = $state<string>();
  keepNames = $state(false);
  isRunning = $state(false);
  result = $state.raw<TrainedTranslator & { name: string }>();

  async chooseDirectory(): Promise<void> {
    const directory = await backend.chooseTrainingDirectory();
    if (!directory) return;
    if (!this.name || this.name === getFileName(this.directory?.path ?? '')) this.name = getFileName(directory.path);
    this.directory = directory;
    app.errors = [];
  }

  async startTraining(): Promise<void> {
    const name = this.name.trim();
    const { encoder, from, keepNames } = this;
    const spec = { name, signLanguage: this.signLanguage.trim(), encoder, from, keepNames };
    app.errors = [];
    this.isRunning = true;
    const trained = await app
      .trackModelChange(backend.trainTranslator(spec))
      .catch((error: Error) => void app.showError(error.message, 'trainTranslator'))
      .finally(() => (this.isRunning = false));
    if (!trained) return;
    this.result = { ...trained, name };
    // Opening the dialog automatically would steal focus from a user who is typing a caption.
    if (app.dialog !== 'trainTranslator') app.announce(`The translator “${name}” is ready. It is under Models.`);
  }
}

export const trainingState = new TrainingState();
