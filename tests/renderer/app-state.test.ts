import { beforeEach, describe, expect, it } from 'vitest';
import { app, backend, createEditor, resetState } from './support';

const { fineTuneState } = await import('../../src-renderer/models/fine-tune-state.svelte');
const { batchState, batchFrontendHandlers } = await import('../../src-renderer/batch/batch-state.svelte');

beforeEach(resetState);

describe('AppState', () => {
  it('shows the error of a background job only in the dialog that started it', async () => {
    backend.fineTuneAligner.mockRejectedValue(new Error('Too few cues.'));
    app.dialog = 'learn';
    const job = fineTuneState.startFineTuning([]);
    app.dialog = 'trainTranslator';
    await job;
    expect([app.errors, app.dialogErrors]).toEqual([['Too few cues.'], []]);
    app.dialog = 'learn';
    expect(app.dialogErrors).toEqual(['Too few cues.']);
  });

  it('cancels a prompt that another one replaces', async () => {
    const prompts = ['First', 'Second'].map((title) => app.promptChoice({ title, choices: ['a', 'b'] }));
    app.prompt.answer(1);
    expect(await Promise.all(prompts)).toEqual([undefined, 1]);
  });
});

describe('BatchState', () => {
  it('continues the progress after a pause, and replaces a finished row', () => {
    const row = { name: 'a.mp4', step: 'align', status: 'waiting' };
    const showStage = (stage) => batchFrontendHandlers.showBatch({ directory: '/videos', stage, rows: [row] });
    showStage('running');
    batchFrontendHandlers.showBatchProgress({ done: 1, total: 2, running: [] });
    showStage('paused');
    showStage('running');
    batchFrontendHandlers.showBatchProgress({
      done: 1,
      total: 2,
      running: [],
      finished: { ...row, status: 'aligned' },
    });
    expect(batchState.completedFraction).toBe(0.75);
    expect(batchState.getRowsByStatus('aligned')).toHaveLength(1);
  });
});

describe('BlurState', () => {
  it('never shows the result of an outdated request', async () => {
    const { blurState } = createEditor();
    backend.findFaces.mockImplementation(async (keepSigner) => ({ keepSigner }));
    blurState.keepSigner = true;
    const outdatedRequest = blurState.findFaces();
    await Promise.resolve();
    blurState.keepSigner = false;
    await Promise.all([outdatedRequest, blurState.findFaces()]);
    expect([blurState.faceResult, blurState.isBusy]).toEqual([{ keepSigner: false }, false]);
  });
});
