import type { BatchRow } from '../../src-shared/batch';
import { findCueToReview } from '../../src-shared/review';
import { backend } from '../backend';
import { app } from '../shell/app.svelte';
import type { BatchForm } from './batch-form.svelte';

/** Opens a video at the item that most needs review. Its landmarks are cached, so aligning it again is fast. */
export async function openBatchRow(
  { name, step, checking }: BatchRow,
  { methodForm, fields }: BatchForm,
): Promise<void> {
  const session = await backend.openBatchRow({ name, step });
  const { editor } = app;
  if (!editor || editor.project.session !== session) return;
  app.view = 'editor';
  const { blurState, player } = editor;
  if (blurState.isOpen) blurState.togglePanel();
  if (step === 'blur') {
    blurState.keepSigner = fields.keepSigner;
    blurState.togglePanel();
    return player.seek(checking?.worst?.start ?? 0);
  }
  if (step === 'align' && editor.document.state.method === undefined && !editor.alignment.isRunning) {
    // The batch ran on the command line, so the model's license terms have not been accepted in the app yet.
    if (methodForm.unacceptedTerms) return void (app.dialog = 'align');
    await editor.alignment.alignCues(methodForm.confirmMethod());
  }
  const leastConfident = findCueToReview(editor.cues);
  if (leastConfident) editor.goToCue(leastConfident);
}
