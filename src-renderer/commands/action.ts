import type { CommandId } from '../../src-shared/commands';
import type { Cue } from '../../src-shared/cue';
import type { Editor } from '../editor/editor.svelte';
import { app } from '../shell/app.svelte';

export interface CommandAction {
  /** Returns the command's handler, or undefined if the command is currently disabled. */
  getHandler: () => (() => unknown) | undefined;
  isChecked?: () => boolean;
}

export type CommandActions = Partial<Record<CommandId, CommandAction>>;

export const createAction = (run: () => unknown, isEnabled = () => true): CommandAction => ({
  getHandler: () => (isEnabled() ? run : undefined),
});

export const createProjectAction = (
  run: (editor: Editor) => unknown,
  isEnabled?: (editor: Editor) => unknown,
): CommandAction => ({
  getHandler() {
    const { editor } = app;
    return editor && (!isEnabled || isEnabled(editor)) ? () => run(editor) : undefined;
  },
});

export const createEditorAction: typeof createProjectAction = (run, isEnabled) =>
  createProjectAction(run, (editor) => app.view === 'editor' && (!isEnabled || isEnabled(editor)));

export const createCueAction = (
  run: (editor: Editor, cue: Cue) => unknown,
  isEnabled?: (editor: Editor, cue: Cue) => unknown,
) =>
  createEditorAction(
    (editor) => run(editor, editor.selection.current as Cue),
    (editor) => editor.selection.current && (!isEnabled || isEnabled(editor, editor.selection.current)),
  );

export const createToggleAction = (
  setting: 'loop' | 'snap' | 'sound' | 'zoomToSigner' | 'landmarks',
  isEnabled?: (editor: Editor) => unknown,
): CommandAction => ({
  ...createEditorAction(() => app.updateSettings({ [setting]: !app.settings[setting] }), isEnabled),
  isChecked: () => app.settings[setting],
});

export const hasVideo = (editor: Editor): boolean => !editor.project.videoIsMissing;

export const createSelectionTest = (predicate: (cue: Cue) => unknown) => (editor: Editor) =>
  editor.selection.cues.some(predicate);
