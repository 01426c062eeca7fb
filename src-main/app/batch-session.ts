import { join } from 'node:path';
import { powerSaveBlocker } from 'electron';
import {
  mergeVideoRows,
  replaceRow,
  type BatchProgress,
  type BatchRow,
  type BatchRowState,
} from '../../src-shared/batch';
import type { DeviceOption } from '../../src-shared/device';
import type { BatchViewModel } from '../../src-shared/batch-api';
import type { JobControl, ProgressUpdate } from '../../src-shared/progress';
import type { OutputLocation } from '../jobs/batch/delivery';
import type { BatchOptions } from '../jobs/batch/options';
import { getModelPath } from '../store/model-library';
import type { AppContext } from './app-context';
import { runInDedicatedProcess } from './job-process';

const RUNNING_TITLE = 'Working through the folder';
const WATCHING_TITLE = 'Watching the folder';

export type BatchSetup = Pick<BatchViewModel, 'directory' | 'output' | 'settings'>;

/** Copies fields explicitly, since the renderer must not be able to pass paths or `overwrite`. */
function toBatchOptions({ directory, output, settings }: BatchSetup, device: DeviceOption): BatchOptions {
  const { align, translate, blur, method, language, translator, keepSigner, audio } = settings;
  const { transcribe, speechModel, spokenLanguage, toEnglish } = settings;
  const model = translator && getModelPath(translator);
  return {
    inputDirectory: directory,
    output,
    device,
    align,
    transcribe,
    speechModel: speechModel && getModelPath(speechModel),
    spokenLanguage,
    toEnglish,
    translate,
    blur,
    method,
    language,
    keepSigner,
    audio,
    translator: model,
  };
}

/** The batch in the Folders view. It runs one operation at a time: a new one cancels the previous one. */
export class BatchSession {
  viewModel?: BatchViewModel;
  private abortController = new AbortController();

  constructor(private readonly context: AppContext) {}

  /** Returns false if it was cancelled. */
  async scanDirectory({ directory, output, settings }: BatchSetup): Promise<boolean> {
    const viewModel: BatchViewModel = { directory, output, settings, stage: 'looking', rows: [] };
    return this.runExclusive(viewModel, 'Looking through the folder', async (control, options) => {
      viewModel.rows = await runInDedicatedProcess('planBatchJob', [options], control);
    });
  }

  /** With `isWatching`, the promise resolves only after `stopBatch`. */
  async runBatch(isWatching = false): Promise<void> {
    if (!this.viewModel) return;
    const viewModel: BatchViewModel = { ...this.viewModel, stage: 'running', isWatching };
    const powerSaveBlockerId = powerSaveBlocker.start('prevent-app-suspension');
    await this.runExclusive(viewModel, isWatching ? WATCHING_TITLE : RUNNING_TITLE, (control, options) => {
      const onProgress = (reported: ProgressUpdate) => {
        const progress = reported as BatchProgress;
        if (progress.finished) viewModel.rows = replaceRow(viewModel.rows, progress.finished);
        const stage = isWatching && progress.done >= progress.total ? WATCHING_TITLE : RUNNING_TITLE;
        control.onProgress?.({ stage, done: progress.done, total: progress.total });
        if (this.viewModel === viewModel) void this.context.renderer?.showBatchProgress(progress);
      };
      const onPartialResult = (rows: unknown) => {
        viewModel.rows = mergeVideoRows(viewModel.rows, rows as BatchRow[]);
        this.publishState();
      };
      const streamingControl = { ...control, onProgress, onPartialResult };
      return isWatching
        ? runInDedicatedProcess('watchBatchJob', [options], streamingControl)
        : runInDedicatedProcess('runBatchJob', [options, viewModel.rows], streamingControl);
    }).finally(() => powerSaveBlocker.stop(powerSaveBlockerId));
  }

  /** A pause also ends the job. Each video's analysis is cached, so the next run resumes from it. */
  stopBatch(stage: 'paused' | 'idle'): void {
    this.abortController.abort();
    if (this.viewModel) Object.assign(this.viewModel, { stage, isWatching: false });
    this.publishState();
  }

  /** Applies `state` to the row of the output at `location`, if it is displayed. */
  updateRow(location: OutputLocation, state: BatchRowState): void {
    if (!this.viewModel) return;
    const { directory, output = directory, rows } = this.viewModel;
    const target = join(location.outputDirectory, location.name);
    const row = rows.find(({ name, step }) => step === location.step && join(output, name) === target);
    if (!row) return;
    this.viewModel.rows = replaceRow(rows, { ...row, ...state });
    this.publishState();
  }

  publishState(): void {
    if (!this.context.window.isDestroyed()) void this.context.renderer?.showBatch(this.viewModel);
  }

  private async runExclusive(
    viewModel: BatchViewModel,
    title: string,
    job: (control: JobControl, options: BatchOptions) => Promise<void>,
  ): Promise<boolean> {
    this.abortController.abort();
    const { signal } = (this.abortController = new AbortController());
    this.viewModel = viewModel;
    const options = toBatchOptions(viewModel, this.context.settings.values.device);
    this.publishState();
    try {
      return (
        (await this.context.jobs.runJob(title, (control) => job(control, options).then(() => true), signal)) ?? false
      );
    } finally {
      if (!signal.aborted) this.stopBatch('idle');
    }
  }
}
