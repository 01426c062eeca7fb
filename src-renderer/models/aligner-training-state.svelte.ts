import type { TrainedAligner } from '../../src-shared/training-api';
import { backend } from '../backend';
import { app } from '../shell/app.svelte';
import { trainingState } from './training-state.svelte';

/** Outlives its dialog, since training takes minutes. The directory and the name are those of `trainingState`. */
class AlignerTrainingState {
  /** An empty name trains from scratch. */
  baseModel = $state('');
  isRunning = $state(false);
  result = $state.raw<TrainedAligner & { name: string }>();

  async startTraining(): Promise<void> {
    const name = trainingState.name.trim();
    app.errors = [];
    this.isRunning = true;
    const training = backend.trainAligner({ name, baseModel: this.baseModel || undefined });
    const trained = await app.trackModelChange(training).finally(() => (this.isRunning = false));
    if (!trained) return;
    this.result = { ...trained, name };
    if (app.dialog !== 'trainAligner') app.announce(`The aligner “${name}” is ready. It is under Models.`);
  }
}

export const alignerTrainingState = new AlignerTrainingState();
