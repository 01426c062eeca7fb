import { backend } from '../backend';
import { announceAddedModel } from '../models/add-model';
import { app } from '../shell/app.svelte';
import { focusElement } from '../ui/focus';
import { createAction, hasVideo, createEditorAction, createProjectAction, type CommandActions } from './action';

export const appActions = {
  open: createAction(() => backend.openProject('anything')),
  openSample: createAction(() => backend.openProject('sample')),
  save: createProjectAction(() => backend.saveProject(false)),
  saveAs: createProjectAction(() => backend.saveProject(true)),
  close: createProjectAction(() => backend.closeProject()),
  openSubtitles: createProjectAction(() => backend.openProject('subtitles'), hasVideo),
  pasteScript: createProjectAction(() => (app.dialog = 'pasteScript'), hasVideo),
  chooseTrack: createProjectAction(() => backend.openProject('track'), hasVideo),
  chooseEncoding: createProjectAction(
    () => backend.chooseEncoding(),
    (editor) => editor.project.subtitles?.encoding,
  ),
  chooseProgrammeStart: createProjectAction(
    () => backend.openProject('programmeStart'),
    (editor) => hasVideo(editor) && editor.project.subtitles,
  ),
  relink: createProjectAction(() => backend.relinkVideo()),
  toggleConsent: {
    ...createProjectAction(async (editor) => {
      editor.consented = await backend.setConsent(!editor.consented);
      app.announce(`SignHiera sees the signer's face ${editor.consented ? 'in this video' : 'blurred'}.`);
    }, hasVideo),
    isChecked: () => app.editor?.consented ?? false,
  },
  export: createProjectAction(
    () => (app.dialog = 'export'),
    (editor) => editor.cues.length > 0,
  ),
  blur: {
    ...createEditorAction(({ blurState }) => {
      blurState.togglePanel();
      if (!blurState.isOpen) void focusElement('cue-list');
    }, hasVideo),
    isChecked: () => app.editor?.blurState.isOpen ?? false,
  },
  cache: createAction(() => (app.dialog = 'cache')),
  cancelJob: createAction(
    () => backend.cancelJob(app.jobs[app.jobs.length - 1].id),
    () => app.jobs.length > 0,
  ),
  learn: createAction(() => (app.dialog = 'learn')),
  addModel: createAction(() => announceAddedModel(backend.addModel('files'))),
  trainAligner: createAction(() => (app.dialog = 'trainAligner')),
  trainTranslator: createAction(() => (app.dialog = 'trainTranslator')),
  qualityRules: createAction(() => (app.dialog = 'quality')),
  settings: createAction(() => (app.dialog = 'settings')),
  commands: createAction(() => (app.dialog = 'commands')),
  keys: createAction(() => (app.dialog = 'keys')),
  showEditor: createAction(() => (app.view = 'editor')),
  showFolders: createAction(() => (app.view = 'folders')),
  showModels: createAction(() => (app.view = 'models')),
} satisfies CommandActions;
