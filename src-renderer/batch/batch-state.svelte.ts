import { replaceRow, type BatchProgress, type BatchRow, type BatchStatus } from '../../src-shared/batch';
import type { BatchFrontendApi, BatchViewModel } from '../../src-shared/batch-api';

/**
 * The last batch state received from the main process. It outlives the view, since a batch continues in the background.
 */
class BatchState {
  viewModel = $state.raw<BatchViewModel>();
  progress = $state.raw<BatchProgress>();
  /** After a pause the job counts only the videos that were left. */
  fractionBeforePause = $state(0);

  get completedFraction(): number {
    const { done = 0, total = 0 } = this.progress ?? {};
    return this.fractionBeforePause + ((1 - this.fractionBeforePause) * done) / (total || 1);
  }

  getRowsByStatus(status: BatchStatus): BatchRow[] {
    return this.viewModel?.rows.filter((row) => row.status === status) ?? [];
  }
}

export const batchState = new BatchState();

export const batchFrontendHandlers: BatchFrontendApi = {
  showBatch(viewModel) {
    batchState.viewModel = viewModel;
    if (viewModel?.stage === 'running') return;
    batchState.fractionBeforePause = viewModel?.stage === 'paused' ? batchState.completedFraction : 0;
    batchState.progress = undefined;
  },
  showBatchProgress(progress) {
    const { viewModel } = batchState;
    if (viewModel?.stage === 'running') batchState.progress = progress;
    if (viewModel && progress.finished)
      batchState.viewModel = { ...viewModel, rows: replaceRow(viewModel.rows, progress.finished) };
  },
};
