import type { ProjectViewModel } from '../../src-shared/ipc-api';
import { Editor } from '../editor/editor.svelte';
import { app } from './app.svelte';

export function closeEditor(): void {
  app.editor?.close();
  app.editor = undefined;
  app.dialog = undefined;
  app.message = '';
}

export function openEditor(project: ProjectViewModel): void {
  closeEditor();
  const editor = new Editor(project);
  const previousCue = editor.cues.find(({ id }) => id === project.currentCueId);
  if (previousCue) editor.goToCue(previousCue);
  app.editor = editor;
  app.view = 'editor';
  app.errors = [];
  void editor.alignment.startOnOpen();
}
