import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { createAlignerHandlers } from '../../src-main/app/aligner-handlers';

// An end-to-end test cannot remove a model at the instant that it loads.
function createHandlersWithFailingFirstCall({ isRemovingModel, terms = 'terms' }) {
  const context = {
    modelChanges: 0,
    settings: { values: { acceptedTerms: ['terms'] } },
    sharedWorker: { run: async () => [{ name: 'in-use', kind: 'aligner', inUse: true, terms }] },
    jobs: { runJob: (_title, job) => job({}) },
  };
  if (isRemovingModel) context.modelRemoval = nextTurn().then(() => context.modelChanges++);
  const run = vi.fn(async (_job, [episode]) => episode.modelChanges).mockRejectedValueOnce(new Error('no such file'));
  const current = {
    aligner: { run, isStarted: true },
    file: { project: { method: 'best' } },
    abortController: new AbortController(),
    ignoreErrorIfClosed: (promise) => promise,
  };
  return createAlignerHandlers(context, { current, analysis: { completedCount: 0 } });
}

it('retries with the next model when the one that was loading is removed', async () => {
  expect(await createHandlersWithFailingFirstCall({ isRemovingModel: true }).getSigningAnalysis()).toBe(1);
});

it('reports a failure when no model changed', async () => {
  await expect(createHandlersWithFailingFirstCall({ isRemovingModel: false }).getSigningAnalysis()).rejects.toThrow(
    'no such file',
  );
});

it('does not retry a user-requested alignment with another model', async () => {
  await expect(createHandlersWithFailingFirstCall({ isRemovingModel: true }).alignCues('best')).rejects.toThrow(
    'no such file',
  );
});

it("does not use a model when only another model's terms were accepted", async () => {
  const handlers = createHandlersWithFailingFirstCall({ isRemovingModel: false, terms: 'other terms' });
  expect(await handlers.getSigningAnalysis()).toBeUndefined();
  await expect(handlers.alignCues('best')).rejects.toThrow('“in-use” have not been accepted');
});
