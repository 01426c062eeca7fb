import type { Component } from 'svelte';
import type { CommandId } from '../../src-shared/commands';
import BatchView from '../batch/BatchView.svelte';
import ModelsView from '../models/ModelsView.svelte';
import EditorOrStart from './EditorOrStart.svelte';

export type ViewName = 'editor' | 'folders' | 'models';

/** The tabs at the top of the window. */
export const VIEWS: Record<ViewName, { label: string; command: CommandId; component: Component }> = {
  editor: { label: 'Editor', command: 'showEditor', component: EditorOrStart },
  folders: { label: 'Folders', command: 'showFolders', component: BatchView },
  models: { label: 'Models', command: 'showModels', component: ModelsView },
};
