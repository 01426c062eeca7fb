import type { ModelInfo } from '../../src-shared/models';
import { mergeRestrictedModels } from '../../src-shared/restricted-use';
import type { AppContext } from './app-context';
import type { ProjectSession } from './workspace';

export async function getActiveAlignerInfo(host: AppContext): Promise<ModelInfo | undefined> {
  return (await host.sharedWorker.run('listModels', [])).find(({ kind, inUse }) => kind === 'aligner' && inUse);
}

/** A model that is missing or unreadable has no terms to accept. Loading it reports the error. */
export const hasAcceptedTerms = (host: AppContext, model: ModelInfo | undefined): boolean =>
  !model?.terms || host.settings.values.acceptedTerms.includes(model.terms);

/** Records in the project which of `usedModels` are restricted, so that its exports are labelled. */
export function recordModelUse({ file }: ProjectSession, usedModels: (ModelInfo | undefined)[]): void {
  if (!usedModels.some(Boolean)) return;
  const restrictedModels = mergeRestrictedModels(usedModels, file.project.restrictedModels);
  if (restrictedModels.length !== file.project.restrictedModels?.length) file.update({ restrictedModels });
}
