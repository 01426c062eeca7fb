import type { ModelInfo } from '../../src-shared/models';
import { app } from '../shell/app.svelte';

/** Awaits a download or an import and announces the result, since the model's card may be off screen. */
export async function announceAddedModel(call: Promise<ModelInfo | undefined>): Promise<void> {
  const added = await app.trackModelChange(call);
  if (added) app.announce(`Added ${added.name}${added.inUse ? ', which is now in use' : ''}.`);
}
