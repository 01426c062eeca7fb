import { nativeTheme } from 'electron';
import type { ShellApi } from '../../src-shared/ipc-api';
import type { AppContext } from './app-context';
import { MenuManager } from './menu';
import type { Workspace } from './workspace';

/** `onFirstStart` runs once the renderer can display prompts and errors. */
export function createShellHandlers(context: AppContext, workspace: Workspace, onFirstStart: () => void): ShellApi {
  const { settings } = context;
  const menus = new MenuManager(settings.values.keys, (id) => void context.renderer?.runCommand(id));
  let hasStarted = false;
  return {
    async startRenderer() {
      // Deferred until after the reply, so that the renderer has its settings first.
      setImmediate(() => {
        void context.renderer?.showJobs(context.jobs.list);
        void context.reportErrors(workspace.showRecents());
        if (workspace.current) void context.renderer?.showProject(workspace.current.viewModel);
        if (!hasStarted) onFirstStart();
        hasStarted = true;
      });
      return { settings: settings.values, isMac: process.platform === 'darwin' };
    },
    async changeSettings(changes) {
      const writing = settings.update(changes);
      nativeTheme.themeSource = settings.values.theme;
      menus.setKeys(settings.values.keys);
      // Worker processes read `paidWork` from the file, and then reload their models.
      await writing.finally(() => 'paidWork' in changes && context.modelChanges++);
    },
    showCommandStates: async (states) => menus.setStates(states),
    showCueMenu: async () => menus.showCueMenu(),
    cancelJob: async (id) => context.jobs.cancelJob(id),
  };
}
