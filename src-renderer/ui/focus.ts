import { tick } from 'svelte';

type FocusTargetId =
  'cue-color' | 'cue-speaker' | 'cue-search' | 'cue-replacement' | 'cue-list' | 'blur-panel' | 'add-blur-box' | 'box-x';

export async function focusElement(id: FocusTargetId): Promise<void> {
  await tick();
  const element = document.getElementById(id);
  element?.focus();
  if (element instanceof HTMLInputElement) element.select();
}

/** Synchronous, so that a field being edited commits its value to its cue before another cue is selected. */
export function focusCueList(): void {
  (document.activeElement as HTMLElement | null)?.blur();
  document.getElementById('cue-list')?.focus();
}

/** For `onmousedown`. A button that took the focus would take Space and Enter from the player and the list. */
export function preventFocusChange(event: MouseEvent): void {
  event.preventDefault();
  if (document.activeElement?.matches('input.time')) focusCueList();
}

/** Returns focus to the cue list after an option of `menu` is chosen with the pointer. */
export function returnFocusOnChange(menu: HTMLSelectElement): void {
  let byPointer = false;
  menu.addEventListener('pointerdown', () => (byPointer = true));
  menu.addEventListener('keydown', () => (byPointer = false));
  menu.addEventListener('change', () => byPointer && focusElement('cue-list'));
}
