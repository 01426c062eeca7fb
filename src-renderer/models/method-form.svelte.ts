import type { AlignMethod } from '../../src-shared/alignment';
import type { ModelInfo } from '../../src-shared/models';
import { app } from '../shell/app.svelte';
import { findActiveAligner, getUnacceptedTerms } from './model-access';

/** The selected alignment method. It takes effect only after its model's license terms have been shown. */
export class MethodForm {
  method = $state<AlignMethod>(app.settings.method);
  model = $state.raw<ModelInfo>();
  private isLoaded = $state(false);

  constructor() {
    $effect(() => {
      void app.modelChanges;
      void findActiveAligner().then((model) => {
        this.model = model;
        this.isLoaded = true;
        if (!this.model) this.method = 'motion';
      });
    });
  }

  get hasNoModel(): boolean {
    return this.isLoaded && !this.model;
  }

  get isReady(): boolean {
    return this.method === 'motion' || this.model !== undefined;
  }

  /** The model's terms, if the method needs the model and the user has not agreed to them yet. */
  get unacceptedTerms(): string | undefined {
    return this.method === 'motion' ? undefined : getUnacceptedTerms(this.model);
  }

  /** Saves the method and the acceptance of its license terms in the settings. */
  confirmMethod(): AlignMethod {
    const { method, model } = this;
    const terms = method === 'motion' || !model ? [] : [model.terms];
    void app.updateSettings({ method, acceptedTerms: [...new Set([...app.settings.acceptedTerms, ...terms])] });
    return method;
  }
}
