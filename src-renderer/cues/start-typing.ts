import type { Editor } from '../editor/editor.svelte';
import { getTextBox } from './text-box';

/** No text begins with these, so they stay the keys of the player and the timeline. */
const COMMAND_CHARACTERS = ' ,.=+';

/**
 * If `event` is a character and the current cue's text is empty, focuses the text box, which then receives the
 * character. Returns whether it did.
 */
export function startTyping(event: KeyboardEvent, editor: Editor): boolean {
  const { key, target } = event;
  const box = getTextBox(editor.captions.activeField);
  if (!box || box.value !== '' || editor.selection.ids.size > 1) return false;
  if (editor.escapedCueId === editor.selection.current?.id) return false;
  if ((target as Element).matches('textarea, input, select')) return false;
  const isShortcut = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
  const isCharacter = key === 'Dead' || key === 'Process' || (/^.$/u.test(key) && !COMMAND_CHARACTERS.includes(key));
  if (isShortcut || !isCharacter) return false;
  box.focus();
  return true;
}
