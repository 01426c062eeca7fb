import { isRestrictedModel, type ModelInfo } from '../../src-shared/models';
import { backend } from '../backend';
import { app } from '../shell/app.svelte';

/** True if `model` is installed, readable and not excluded by the `paidWork` setting. */
export const isModelUsable = (model: ModelInfo): boolean =>
  model.origin !== 'catalogue' && !model.fault && !(app.settings.paidWork && isRestrictedModel(model));

export const findActiveAligner = async (): Promise<ModelInfo | undefined> =>
  (await backend.listModels()).find(({ inUse, aligns }) => inUse && aligns);

/** The terms of `model`, if it has any that the user has not agreed to. */
export const getUnacceptedTerms = (model?: ModelInfo): string | undefined =>
  model?.terms && !app.settings.acceptedTerms.includes(model.terms) ? model.terms : undefined;
