import { DEFAULT_SPEECH_MODEL, type ModelInfo } from '../../src-shared/models';
import type { SpeechOptions } from '../../src-shared/speech';
import { backend } from '../backend';
import { app } from '../shell/app.svelte';

/** The selected speech model, spoken language and audio track. */
export class SpeechForm {
  models = $state.raw<ModelInfo[]>([]);
  modelName = $state('');
  /** Empty to detect it. */
  language = $state('');
  toEnglish = $state(false);
  audioTrack = $state<number>();
  isDownloading = $state(false);

  constructor() {
    void this.loadModels();
  }

  get model(): ModelInfo | undefined {
    return this.models.find(({ name }) => name === this.modelName);
  }

  get options(): SpeechOptions {
    const { modelName, language, toEnglish, audioTrack } = this;
    return { speechModel: modelName, language: language || undefined, toEnglish, audioTrack };
  }

  /** Downloads the selected model if it is not installed. Returns false if the user cancels that. */
  async installModel(): Promise<boolean> {
    if (!this.model?.download) return true;
    this.isDownloading = true;
    const download = backend.downloadModel(this.modelName).finally(() => (this.isDownloading = false));
    const added = await app.trackModelChange(download);
    await this.loadModels();
    return added !== undefined;
  }

  private async loadModels(): Promise<void> {
    this.models = (await backend.listModels()).filter(({ kind }) => kind === 'speech');
    this.modelName ||= this.models.find(({ inUse }) => inUse)?.name ?? DEFAULT_SPEECH_MODEL;
  }
}
