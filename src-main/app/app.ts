import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { app, Menu, nativeTheme } from 'electron';
import { DROP_CHANNEL } from '../../src-shared/channels';
import { cleanUpStore } from '../store/clean-up';
import { getCachePath } from '../store/paths';
import { openSettings } from '../store/settings';
import { createAlignerHandlers } from './aligner-handlers';
import { showConfirmDialog } from './dialogs';
import { createConsentHandlers } from './consent-handlers';
import { createBatchHandlers } from './batch-handlers';
import { AppContext } from './app-context';
import { stopAllJobProcesses } from './job-process';
import { createMediaHandlers } from './media-handlers';
import { createModelHandlers } from './model-handlers';
import { ProjectOpener } from './project-opener';
import { createPrivacyHandlers } from './privacy-handlers';
import { createProjectHandlers } from './project-handlers';
import { registerAppScheme, registerProtocolHandler } from './protocol';
import { createShellHandlers } from './shell-handlers';
import { createSpeechHandlers } from './speech-handlers';
import { createTextHandlers } from './text-handlers';
import { createTrainingHandlers } from './training-handlers';
import { createTranslateHandlers } from './translate-handlers';
import { createWindow, getWindowPlacement } from './window';
import { Workspace } from './workspace';

const RECOVERY_NOTICE = 'Signcue did not close properly last time. Your work is back.';

/** In an unpackaged app, Electron's first argument is the app directory. */
const pendingFiles = process.argv
  .slice(1)
  .filter((argument) => !argument.startsWith('--'))
  .slice(app.isPackaged ? 0 : 1)
  .map((path) => resolve(path));
let openFiles = (paths: string[]): unknown => pendingFiles.push(...paths);

function registerCloseHandler(context: AppContext, workspace: Workspace): void {
  const { window, settings, jobs } = context;
  let isClosing = false;
  const confirmClose = async () => {
    const [job] = jobs.list.filter(({ progress, isBackground }) => progress && !isBackground);
    if (
      job &&
      !(await showConfirmDialog(window, `${job.title} is not finished`, 'Your edits are saved.', 'Stop and close'))
    )
      return false;
    return workspace.flushEdits();
  };
  window.on('close', async (event) => {
    event.preventDefault();
    if (isClosing) return;
    isClosing = true;
    if (!(await confirmClose())) return (isClosing = false);
    await Promise.allSettled([
      settings.update({ window: getWindowPlacement(window) }),
      context.recents.setOpenProject(undefined),
    ]);
    window.destroy();
  });
}

function startApp(): void {
  const settings = openSettings();
  nativeTheme.themeSource = settings.values.theme;
  registerProtocolHandler();
  const context = new AppContext(createWindow(settings.values.window), settings);
  const workspace = new Workspace(context);
  const opener = new ProjectOpener(context, workspace);

  const openFirstProject = () => {
    openFiles = (paths) => context.reportErrors(workspace.enqueue(() => opener.openFiles(paths)));
    void context.reportErrors(context.sharedWorker.run('preloadPlayback', []));
    const { unclosedPath } = context.recents;
    if (pendingFiles.length > 0) openFiles(pendingFiles);
    else if (unclosedPath && existsSync(unclosedPath))
      void context.reportErrors(workspace.enqueue(() => opener.openProject(unclosedPath, [RECOVERY_NOTICE])));
  };
  context.registerHandlers({
    ...createShellHandlers(context, workspace, openFirstProject),
    ...createProjectHandlers(context, workspace, opener),
    ...createMediaHandlers(context, workspace),
    ...createAlignerHandlers(context, workspace),
    ...createSpeechHandlers(context, workspace),
    ...createTranslateHandlers(context, workspace),
    ...createTextHandlers(context, workspace),
    ...createConsentHandlers(context, workspace),
    ...createPrivacyHandlers(context, workspace),
    ...createModelHandlers(context, workspace),
    ...createTrainingHandlers(context, workspace),
    ...createBatchHandlers(context, workspace, opener),
  });
  context.window.webContents.ipc.on(DROP_CHANNEL, (_event, paths: string[]) => openFiles(paths));
  app.on('second-instance', (_event, _arguments, _workingDirectory, paths) => {
    if (context.window.isMinimized()) context.window.restore();
    context.window.focus();
    openFiles(paths as string[]);
  });
  registerCloseHandler(context, workspace);
}

app.setPath('userData', getCachePath('window'));
// Without a runtime directory, GTK's settings client writes its state file into the user's home.
if (process.platform === 'linux') process.env.XDG_RUNTIME_DIR ||= getCachePath('window');
Menu.setApplicationMenu(null);
registerAppScheme();
app.on('open-file', (event, path) => {
  event.preventDefault();
  openFiles([path]);
});
app.on('window-all-closed', () => stopAllJobProcesses().finally(() => app.quit()));
// Two instances would overwrite each other's untitled projects.
if (app.requestSingleInstanceLock(pendingFiles)) void Promise.all([app.whenReady(), cleanUpStore()]).then(startApp);
else app.quit();
