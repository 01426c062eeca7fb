import { tick } from 'svelte';
import type { TextField } from './caption-state.svelte';

export const getTextBoxId = (field: TextField): string => (field ? 'cue-caption' : 'cue-text');

export const getTextBox = (field: TextField): HTMLTextAreaElement | null =>
  document.querySelector(`#${getTextBoxId(field)}`);

export const isTextBox = (element: Element | null): element is HTMLTextAreaElement =>
  element?.matches('#cue-text, #cue-caption') ?? false;

export async function focusTextBox(field: TextField): Promise<void> {
  await tick();
  getTextBox(field)?.focus();
}

/** Undefined unless the user is typing in one of the cue's texts. */
export const getTextBoxCaret = (): number | undefined =>
  isTextBox(document.activeElement) ? document.activeElement.selectionStart : undefined;
