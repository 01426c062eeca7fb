import { createBirpc } from 'birpc';
import type { BrowserWindow } from 'electron';
import { BRIDGE_CHANNEL } from '../../src-shared/channels';
import type { BackendApi, FrontendApi } from '../../src-shared/ipc-api';
import { UserError } from '../../src-shared/errors';
import type { Settings } from '../../src-shared/settings';
import { RecentProjects } from '../store/recent-projects';
import type { JsonStore } from '../store/settings';
import { JobProcess } from './job-process';
import { RunningJobs } from './running-jobs';

/** The window and the state shared by all IPC handlers. */
export class AppContext {
  /** RPC proxy. Undefined until the renderer has loaded, and replaced when it reloads after a crash. */
  renderer?: ReturnType<typeof createBirpc<FrontendApi, BackendApi>>;
  readonly recents = new RecentProjects();
  /** For short jobs. */
  readonly sharedWorker = new JobProcess();
  modelChanges = 0;
  /** Settles once the latest removal of a model is counted in `modelChanges`. */
  modelRemoval?: Promise<unknown>;

  readonly jobs = new RunningJobs((jobs) => {
    if (this.window.isDestroyed()) return;
    const progress = jobs.findLast((job) => job.progress)?.progress;
    this.window.setProgressBar(progress ? progress.done / (progress.total || 1) : -1);
    void this.renderer?.showJobs(jobs);
  });

  constructor(
    readonly window: BrowserWindow,
    readonly settings: JsonStore<Settings>,
  ) {}

  registerHandlers(backend: BackendApi): void {
    const { webContents } = this.window;
    webContents.on('render-process-gone', () => {
      this.renderer?.$close(new UserError('The window stopped working, and was opened again.'));
      this.renderer = undefined;
    });
    webContents.ipc.on(BRIDGE_CHANNEL, ({ ports: [port] }) => {
      this.renderer = createBirpc<FrontendApi, BackendApi>(backend, {
        post: (message) => port.postMessage(message),
        on: (listener) => port.on('message', ({ data }) => listener(data)),
        eventNames: ['showRecents', 'showSaveState', 'showJobs', 'showError', 'runCommand'],
        timeout: -1,
      });
      port.start();
    });
  }

  /** Shows the error of a background operation that the renderer does not await. */
  reportErrors(promise: Promise<unknown>): Promise<unknown> {
    return promise.catch((error: Error) => this.renderer?.showError(error.message));
  }

  /** Returns undefined if the user cancels. */
  async promptChoice<Item extends { label: string }>(
    title: string,
    items: Item[],
    defaultItem?: Item,
  ): Promise<Item | undefined> {
    const choices = items.map(({ label }) => label);
    const index = await this.renderer?.promptChoice({
      title,
      choices,
      defaultIndex: defaultItem && items.indexOf(defaultItem),
    });
    return index === undefined ? undefined : items[index];
  }
}
