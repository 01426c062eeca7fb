import type { FineTuneResult } from '../../src-shared/fine-tuning';
import { backend } from '../backend';
import { app } from '../shell/app.svelte';

/** Outlives its dialog, since fine-tuning takes minutes. */
class FineTuneState {
  isRunning = $state(false);
  result = $state.raw<FineTuneResult>();

  async startFineTuning(paths: string[]): Promise<void> {
    this.isRunning = true;
    this.result = await app
      .trackModelChange(backend.fineTuneAligner(paths))
      .catch((error: Error) => void app.showError(error.message, 'learn'))
      .finally(() => (this.isRunning = false));
    if (this.result) app.dialog ??= 'learn';
  }
}

export const fineTuneState = new FineTuneState();
