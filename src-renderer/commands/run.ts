import { COMMANDS, type CommandId } from '../../src-shared/commands';
import type { CommandStates } from '../../src-shared/ipc-api';
import { app } from '../shell/app.svelte';
import type { CommandAction } from './action';
import { appActions } from './app-actions';
import { draftActions } from './draft-actions';
import { editActions } from './edit-actions';
import { playerActions } from './player-actions';
import { reviewActions } from './review-actions';
import { textActions } from './text-actions';
import { timingActions } from './timing-actions';

const ACTIONS: Record<CommandId, CommandAction> = {
  ...appActions,
  ...draftActions,
  ...editActions,
  ...reviewActions,
  ...textActions,
  ...timingActions,
  ...playerActions,
};

export const isCommandEnabled = (id: CommandId): boolean => ACTIONS[id].getHandler() !== undefined;

export const isCommandChecked = (id: CommandId): boolean | undefined => ACTIONS[id].isChecked?.();

export const getCommandStates = (): CommandStates =>
  Object.fromEntries(COMMANDS.map(({ id }) => [id, { enabled: isCommandEnabled(id), checked: isCommandChecked(id) }]));

export function runCommand(id: CommandId): void {
  if (!app.dialog && !app.prompt) ACTIONS[id].getHandler()?.();
}
