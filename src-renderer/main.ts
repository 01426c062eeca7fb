import '@fontsource-variable/inter/wght.css';
import './styles/tokens.css';
import './styles/base.css';
import './styles/controls.css';
import { mount } from 'svelte';
import { registerFrontendHandlers } from './backend';
import { batchFrontendHandlers } from './batch/batch-state.svelte';
import { runMenuCommand } from './commands/keys';
import { app } from './shell/app.svelte';
import App from './shell/App.svelte';
import { closeEditor, openEditor } from './shell/open-editor';

registerFrontendHandlers({
  showProject: (project) => (project ? openEditor(project) : closeEditor()),
  showRecents: (recents) => (app.recents = recents),
  showSaveState(session, state) {
    if (app.editor?.project.session === session) app.editor.saveState = state;
  },
  showJobs: (jobs) => (app.jobs = jobs),
  showDrafts: (job, drafts) => app.editor?.draftController.receiveDrafts(job, drafts) ?? false,
  showError: (message) => app.showError(message),
  runCommand: runMenuCommand,
  promptChoice: (question) => app.promptChoice(question),
  flushPendingMessages() {},
  ...batchFrontendHandlers,
});

// Rejected IPC calls are reported here, so callers need no error handling of their own.
window.addEventListener('unhandledrejection', ({ reason }) => app.showError(reason?.message ?? String(reason)));

// A canvas is not redrawn when a font finishes loading.
await Promise.all([app.initialize(), document.fonts.load('1em "Inter Variable"')]);
mount(App, { target: document.body });
