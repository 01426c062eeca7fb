import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { getRowKey, type BatchRowId, type BatchStepRow } from '../../src-shared/batch';
import type { BatchApi, BatchViewModel } from '../../src-shared/batch-api';
import { BatchRecordStore } from '../store/batch-record';
import { readCaptions } from './choose-subtitles';
import { showSaveDialog, showDirectoryDialog } from './dialogs';
import { BatchSession, type BatchSetup } from './batch-session';
import type { AppContext } from './app-context';
import type { ProjectOpener } from './project-opener';
import type { Workspace } from './workspace';

const REPORT_FILTER = { name: 'CSV or JSON', extensions: ['csv', 'json'] };

export function createBatchHandlers(context: AppContext, workspace: Workspace, opener: ProjectOpener): BatchApi {
  const session = new BatchSession(context);

  const { outputSync } = workspace;
  outputSync.onRowChange = (location, state) => session.updateRow(location, state);

  async function scanDirectory(setup: BatchSetup): Promise<boolean> {
    await Promise.all([outputSync.recentBatches.add(setup), outputSync.flushSync()]);
    return session.scanDirectory(setup);
  }

  const findRow = (id: BatchRowId) => session.viewModel?.rows.find((row) => getRowKey(row) === getRowKey(id));

  const chooseDirectory = (title: string) => showDirectoryDialog(context.window, title, session.viewModel?.directory);

  function openRow(video: string, { directory, output = directory }: BatchViewModel, row: BatchStepRow): Promise<void> {
    if (row.step === 'translate' || row.step === 'transcribe')
      return opener.openDrafts(video, new BatchRecordStore(output, row).projectPath);
    if (row.step === 'blur') return opener.openFiles([video]);
    const subtitles = row.subtitles && join(directory, row.subtitles);
    return opener.openWithSubtitles(video, () => readCaptions(context, { video, subtitles, track: row.track }), false);
  }

  return {
    requestBatchState: async () => session.publishState(),
    async chooseBatchDirectory(settings) {
      const directory = await chooseDirectory('Choose a folder of videos');
      if (directory) await scanDirectory({ directory, settings });
    },
    listRecentBatchDirectories: async () =>
      [...new Set(outputSync.recentBatches.list().map(({ directory }) => directory))].filter(existsSync),
    async openRecentBatch(directory, settings) {
      const recent = outputSync.recentBatches.list().find((batch) => batch.directory === directory);
      if (recent) await scanDirectory({ ...recent, settings });
    },
    async chooseBatchOutput(useInputDirectory) {
      const output = useInputDirectory ? undefined : await chooseDirectory('Choose a folder for the new files');
      if (session.viewModel && (useInputDirectory || output)) await scanDirectory({ ...session.viewModel, output });
    },
    async rescanBatch(settings) {
      if (session.viewModel) await scanDirectory({ ...session.viewModel, settings });
    },
    async runBatch(retry) {
      if (!retry || (session.viewModel && (await scanDirectory(session.viewModel)))) await session.runBatch();
    },
    watchBatch: () => session.runBatch(true),
    async setBatchRowDelivered(id, isDelivered) {
      const row = findRow(id);
      if (!session.viewModel || !row?.step) return;
      const { directory, output = directory } = session.viewModel;
      const location = { outputDirectory: output, name: row.name, step: row.step };
      await outputSync.flushSync();
      session.updateRow(location, await context.sharedWorker.run('setBatchOutputDelivered', [location, isDelivered]));
    },
    stopBatch: async (mode) => session.stopBatch(mode === 'pause' ? 'paused' : 'idle'),
    async saveBatchReport() {
      if (!session.viewModel) return undefined;
      const { directory, output = directory, rows } = session.viewModel;
      const target = await showSaveDialog(context.window, 'Save report', REPORT_FILTER, join(output, 'report.csv'));
      if (target) await context.sharedWorker.run('saveBatchReport', [rows, target.path, target.overwrite]);
      return target?.path;
    },
    async openBatchRow(id) {
      const row = findRow(id);
      if (!session.viewModel || !row?.step) return undefined;
      const video = join(session.viewModel.directory, row.name);
      const { viewModel } = session;
      await workspace.enqueue(() => openRow(video, viewModel, row as BatchStepRow));
      return workspace.current?.video === video ? workspace.current.id : undefined;
    },
  };
}
