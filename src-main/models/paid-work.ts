import { UserError } from '../../src-shared/errors';
import { isRestrictedModel, PAID_WORK_SETTING_LABEL, type ModelCard } from '../../src-shared/models';
import { openSettings } from '../store/settings';

/** Reads the settings file on each call, so that a long-lived worker process sees a change at once. */
export const isPaidWorkEnabled = (): boolean => openSettings().values.paidWork;

export const isModelPermitted = (card: Pick<ModelCard, 'terms'>): boolean =>
  !isRestrictedModel(card) || !isPaidWorkEnabled();

/** Throws for a restricted model while the `paidWork` setting is on. */
export function assertModelPermitted(card: Pick<ModelCard, 'name' | 'terms'>): void {
  if (isModelPermitted(card)) return;
  throw new UserError(`The model ${card.name} is not for paid work, and “${PAID_WORK_SETTING_LABEL}” is on.`, {
    hint: 'Use --method motion, or a model trained with --from-scratch. For unpaid work, run: signcue models paid-work off',
  });
}
