import type { ChoicePrompt, RecentProject, RunningJob } from '../../src-shared/ipc-api';
import type { Settings } from '../../src-shared/settings';
import { backend } from '../backend';
import type { DialogName } from '../dialogs/dialogs';
import type { Editor } from '../editor/editor.svelte';
import type { ViewName } from './views';

const MESSAGE_MS = 5000;

/** State shared by the whole window. */
class AppState {
  /** Set by `initialize`, before the first render. */
  settings = $state.raw({} as Settings);
  isMac = false;
  view = $state<ViewName>('editor');
  editor = $state.raw<Editor>();
  dialog = $state<DialogName>();
  prompt = $state.raw<ChoicePrompt & { answer: (choice?: number) => void }>();
  recents = $state.raw<RecentProject[]>([]);
  jobs = $state.raw<RunningJob[]>([]);
  errors = $state.raw<string[]>([]);
  message = $state('');
  /** Counts changes to the library of models, so that lists of it are fetched again. */
  modelChanges = $state(0);
  private readonly errorDialogs = new Map<string, DialogName | undefined>();
  private messageTimer?: number;

  async initialize(): Promise<void> {
    const { settings, isMac } = await backend.startRenderer();
    this.settings = settings;
    this.isMac = isMac;
  }

  updateSettings(changes: Partial<Settings>): Promise<void> {
    this.settings = { ...this.settings, ...changes };
    return backend.changeSettings(changes);
  }

  /** Shows a transient status message, which screen readers also announce. */
  announce(message: string): void {
    this.message = message;
    clearTimeout(this.messageTimer);
    this.messageTimer = window.setTimeout(() => (this.message = ''), MESSAGE_MS);
  }

  /** The errors that belong to the open dialog. */
  get dialogErrors(): string[] {
    return this.errors.filter((message) => this.dialog && this.errorDialogs.get(message) === this.dialog);
  }

  /** Shows an error until it is dismissed, and also in `dialog`. A job that outlives its dialog must name it. */
  showError(message: string, dialog = this.dialog): void {
    this.errorDialogs.set(message, dialog);
    this.errors = [...this.errors.filter((existing) => existing !== message), message].slice(-3);
  }

  trackModelChange<Result>(call: Promise<Result>): Promise<Result> {
    return call.finally(() => this.modelChanges++);
  }

  promptChoice(request: ChoicePrompt): Promise<number | undefined> {
    this.prompt?.answer();
    return new Promise((resolve) => {
      const answer = (choice?: number) => {
        this.prompt = undefined;
        resolve(choice);
      };
      this.prompt = { ...request, answer };
    });
  }
}

export const app = new AppState();
