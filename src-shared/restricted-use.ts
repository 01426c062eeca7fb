import { DEFAULT_MODEL, isRestrictedModel, RESTRICTED_LABEL, type ModelCard } from './models';
import type { Project } from './project';

/** Returns `recordedNames` plus the names of the restricted models among `usedModels`. */
export function mergeRestrictedModels(usedModels: (ModelCard | undefined)[], recordedNames: string[] = []): string[] {
  const names = usedModels.flatMap((card) => (card && isRestrictedModel(card) ? card.name : []));
  return [...new Set([...recordedNames, ...names])];
}

/** The label for an export of `project`, or undefined if no restricted model contributed to it. */
export function getRestrictedUseNotice({ restrictedModels, method }: Project): string | undefined {
  if (restrictedModels?.length)
    return `${RESTRICTED_LABEL}: this was made with the model “${restrictedModels.join('”, “')}”.`;
  // A project of 0.2.0 or earlier records its method, but not its model.
  if (restrictedModels || !method || method === 'motion') return undefined;
  return `${RESTRICTED_LABEL}, if this was aligned with the model “${DEFAULT_MODEL}” or one trained from it.`;
}
