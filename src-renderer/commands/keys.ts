import { COMMANDS, getCommandKeys, type Command, type CommandId } from '../../src-shared/commands';
import { startTyping } from '../cues/start-typing';
import { isTextBox } from '../cues/text-box';
import { app } from '../shell/app.svelte';
import { runCommand } from './run';

const MODIFIERS = ['Control', 'Shift', 'Alt', 'AltGraph', 'Meta'];
/** Key repeat triggers only these commands, so that a held key cannot accept or delete many cues. */
const REPEATABLE_COMMANDS = /^(undo|redo|(previous|next)Cue|extend|frame|second|zoom(In|Out)|\w+(Earlier|Later))/;

/** Returns the shortcut string for `event`, such as `Mod+Shift+Z`. */
export function getEventShortcut(event: KeyboardEvent): string | undefined {
  if (MODIFIERS.includes(event.key) || event.isComposing || event.getModifierState('AltGraph')) return undefined;
  // On a non-Latin layout, a letter key is identified by its physical position (`event.code`).
  const physicalKey = /^[^ -~]$/.test(event.key) && /^Key(.)$/.exec(event.code)?.[1];
  const name = physicalKey || (event.key === ' ' ? 'Space' : event.key.replace('Arrow', ''));
  const isSymbol = /^[^a-z]$/i.test(name);
  return [
    (app.isMac ? event.metaKey : event.ctrlKey) && 'Mod',
    app.isMac && event.ctrlKey && 'Ctrl',
    event.altKey && 'Alt',
    event.shiftKey && !isSymbol && 'Shift',
    name.length === 1 ? name.toUpperCase() : name,
  ]
    .filter(Boolean)
    .join('+');
}

export const formatShortcut = (key: string): string =>
  app.isMac
    ? key.replace('Mod+', '⌘').replace('Alt+', '⌥').replace('Shift+', '⇧').replace('Ctrl+', '⌃')
    : key.replace('Mod', 'Ctrl');

export const getCommand = (id: CommandId): Command => COMMANDS.find((command) => command.id === id) as Command;

export const getShortcutLabel = (id: CommandId, index = 0): string =>
  formatShortcut(getCommandKeys(getCommand(id), app.settings.keys).at(index) ?? '');

const TEXT_FIELDS = 'textarea, input:not([type=checkbox], [type=radio])';

/** The cue's text is part of the project, so undo there is the project's. */
const isTextFieldCommand = (target: Element, id: CommandId) =>
  target.matches(TEXT_FIELDS) && (id === 'selectAll' || ((id === 'undo' || id === 'redo') && !isTextBox(target)));

/** On a Mac, the keys for undo and select all reach a text field only by way of the menu. */
export function runMenuCommand(id: CommandId): void {
  if (isTextFieldCommand(document.activeElement ?? document.body, id)) document.execCommand(id);
  else runCommand(id);
}

/** Whether the focused control has its own use for a key. */
function isHandledByControl(target: Element, key: string, id: CommandId): boolean {
  if (target.matches(TEXT_FIELDS)) return isTextFieldCommand(target, id) || !/^(Mod|Ctrl|Alt)\+|(^|\+)F\d/.test(key);
  if (target.matches('select, [role=separator], [type=radio]'))
    return /^(Up|Down|Left|Right|Home|End|Enter|Space)$/.test(key);
  return target.matches('button, input, summary') && /^(Enter|Space)$/.test(key);
}

export function handleKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || app.dialog || app.prompt) return;
  const key = getEventShortcut(event);
  if ((app.editor && startTyping(event, app.editor)) || !key) return;
  const matchesKey = (bound: string) => (app.isMac ? bound : bound.replace('Ctrl', 'Mod')) === key;
  const command = COMMANDS.find((candidate) => getCommandKeys(candidate, app.settings.keys).some(matchesKey));
  if (!command || isHandledByControl(event.target as Element, key, command.id)) return;
  event.preventDefault();
  if (!event.repeat || REPEATABLE_COMMANDS.test(command.id)) runCommand(command.id);
}
