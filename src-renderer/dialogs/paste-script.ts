import { app } from '../shell/app.svelte';

let pastedText = '';

/** Opens the script dialog for a paste that no text field or other dialog takes. */
export function handlePaste(event: ClipboardEvent): void {
  const { target, clipboardData } = event;
  const text = clipboardData?.getData('text/plain') ?? '';
  const isInField = target instanceof Element && target.closest('input, textarea');
  if (isInField || !text.trim() || app.dialog || app.prompt || app.view !== 'editor') return;
  if (!app.editor || app.editor.project.videoIsMissing)
    return app.announce('Open a video first, then paste its script.');
  // The default action would paste it again, into the field that the dialog focuses.
  event.preventDefault();
  pastedText = text;
  app.dialog = 'pasteScript';
}

/** Returns the text of the paste that opened the dialog, once. */
export function takePastedText(): string {
  const text = pastedText;
  pastedText = '';
  return text;
}
