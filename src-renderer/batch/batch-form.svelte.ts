import type { BatchSettings } from '../../src-shared/batch-api';
import type { ModelInfo } from '../../src-shared/models';
import { backend } from '../backend';
import { MethodForm } from '../models/method-form.svelte';
import { SpeechForm } from '../models/speech-form.svelte';
import { isModelUsable } from '../models/model-access';
import { app } from '../shell/app.svelte';

/** The settings of the Folders view. */
export class BatchForm {
  readonly methodForm = new MethodForm();
  readonly speechForm = new SpeechForm();
  readonly fields = $state({
    align: true,
    transcribe: false,
    translate: false,
    blur: false,
    keepSigner: false,
    audio: true,
    language: '',
    translator: '',
  });
  translators = $state.raw<ModelInfo[]>();

  constructor(initial?: BatchSettings) {
    if (initial) {
      const {
        method,
        language = '',
        translator = '',
        speechModel = '',
        spokenLanguage = '',
        toEnglish = false,
        ...flags
      } = initial;
      Object.assign(this.speechForm, { modelName: speechModel, language: spokenLanguage, toEnglish });
      this.methodForm.method = method;
      Object.assign(this.fields, flags, { language, translator });
    }
    $effect(() => {
      void app.modelChanges;
      void backend.listModels().then((models) => {
        this.translators = models.filter((model) => model.kind === 'translator' && isModelUsable(model));
        this.fields.translator =
          (this.translator ?? this.translators.find(({ inUse }) => inUse) ?? this.translators.at(0))?.name ?? '';
      });
    });
  }

  get translator(): ModelInfo | undefined {
    return this.translators?.find(({ name }) => name === this.fields.translator);
  }

  /** Phrase detection for translation also depends on the method. */
  get usesMethod(): boolean {
    return this.fields.align || this.fields.transcribe || this.fields.translate;
  }

  get isReady(): boolean {
    return this.translators !== undefined && this.methodForm.isReady;
  }

  get hasNewTerms(): boolean {
    return this.usesMethod && this.methodForm.unacceptedTerms !== undefined;
  }

  get settings(): BatchSettings {
    const { language, translator, ...flags } = this.fields;
    // The step takes effect once its model is installed.
    const transcribe = flags.transcribe && this.speechForm.model?.path !== undefined;
    const { speechModel, language: spokenLanguage, toEnglish } = transcribe ? this.speechForm.options : {};
    return {
      ...flags,
      transcribe,
      speechModel,
      spokenLanguage,
      toEnglish,
      method: this.methodForm.method,
      language: language.trim() || undefined,
      translator: translator || undefined,
    };
  }

  matchesSettings(other: BatchSettings): boolean {
    return Object.entries(this.settings).every(([name, value]) => other[name as keyof BatchSettings] === value);
  }

  confirmMethod(): void {
    if (this.usesMethod) this.methodForm.confirmMethod();
  }
}
