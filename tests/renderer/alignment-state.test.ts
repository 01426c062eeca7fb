import { setImmediate as nextTurn } from 'node:timers/promises';
import { beforeEach, expect, it } from 'vitest';
import { setSpan } from '../../src-shared/edits/timing';
import { app, backend, createEditor, resetState } from './support';

/** Predictions for the first `count` cues, which start `lagMs` after their priors. */
const createResult = (count, lagMs) => ({
  predictions: new Map(
    Array.from({ length: count }, (_, id) => [id, { start: 3000 * id + lagMs, end: 3000 * id + 2000 + lagMs }]),
  ),
  notices: [],
});

const getLags = ({ cues }) => cues.map(({ prior, predicted }) => predicted && predicted.start - prior.start);

let analysis, change;

/** Changes the state of the analysis in the main process, and lets the editor react. */
async function reportAnalysis(changes) {
  analysis = { ...analysis, ...changes };
  change.resolve();
  change = Promise.withResolvers();
  await nextTurn();
}

beforeEach(() => {
  resetState();
  [analysis, change] = [{ stage: 'running', prefixMs: 0 }, Promise.withResolvers()];
  backend.waitForAnalysis.mockImplementation(async (minPrefixMs = Infinity) => {
    while (analysis.stage === 'running' && analysis.prefixMs < minPrefixMs) await change.promise;
    return analysis;
  });
  backend.alignPrefix.mockImplementation(async () => (analysis.prefixMs > 0 ? createResult(2, 100) : undefined));
  backend.alignCues.mockResolvedValue(createResult(4, 200));
});

async function startAligning() {
  const editor = createEditor();
  void editor.alignment.alignCues('motion');
  await nextTurn();
  return editor;
}

it('keeps all results in one undo step, and never moves an edited cue', async () => {
  const editor = await startAligning();
  const { document } = editor;
  await reportAnalysis({ prefixMs: 10_000 });
  expect([...editor.waitingIds]).toEqual([2, 3]);
  await document.editCues('Move', setSpan(editor.cues, 1, { start: 3500, end: 5500 }));
  await reportAnalysis({ stage: 'complete' });
  expect([getLags(editor), editor.cues[1].edited.start]).toEqual([[200, 100, 200, 200], 3500]);
  expect(document.history.past.map(({ label }) => label)).toEqual(['Align', 'Move']);

  document.stepHistory('undo');
  expect(getLags(editor)).toEqual([200, 200, 200, 200]);
  document.stepHistory('undo');
  expect([getLags(editor), document.state.method]).toEqual([Array(4).fill(undefined), undefined]);
  editor.close();
});

it('aligns prefixes at growing intervals', async () => {
  await startAligning();
  for (let prefixMs = 1000; prefixMs < 100_000; prefixMs += 1000) await reportAnalysis({ prefixMs });
  expect(backend.alignPrefix.mock.calls.length).toBeLessThan(13);
});

it('holds a result back during a drag', async () => {
  const editor = await startAligning();
  editor.alignment.setPaused(true);
  await reportAnalysis({ prefixMs: 10_000 });
  expect(editor.waitingIds.size).toBe(4);
  editor.alignment.setPaused(false);
  await nextTurn();
  expect(editor.waitingIds.size).toBe(2);
});

it('leaves no trace if it is stopped before its first result', async () => {
  const { document, alignment } = await startAligning();
  await reportAnalysis({ stage: 'stopped' });
  expect([document.state.method, document.history.past, alignment.isRunning]).toEqual([undefined, [], false]);
});

it('ends when its step is undone', async () => {
  const editor = await startAligning();
  editor.document.stepHistory('undo');
  await reportAnalysis({ prefixMs: 10_000 });
  await reportAnalysis({ stage: 'complete' });
  expect([getLags(editor), editor.alignment.isRunning]).toEqual([Array(4).fill(undefined), false]);
});

it('drops the predictions under a new signer box until they are replaced', async () => {
  const editor = await startAligning();
  await reportAnalysis({ stage: 'complete' });
  await reportAnalysis({ stage: 'running' });
  void editor.alignment.alignCues('motion', { staleSpan: { start: 6000, end: 100_000 } });
  expect([...editor.waitingIds]).toEqual([2, 3]);
});

it('only tracks the signer of a project that it did not just create', async () => {
  const editor = createEditor();
  void editor.alignment.startOnOpen();
  await nextTurn();
  await reportAnalysis({ stage: 'complete' });
  expect(backend.startAnalysis).toHaveBeenCalledExactlyOnceWith(true);
  expect(backend.applyDocumentPatch).not.toHaveBeenCalled();
});

it.each([
  [[], 'motion'],
  [['terms'], 'best'],
])('with the accepted terms %j, aligns new subtitles by %s', async (acceptedTerms, expectedMethod) => {
  app.settings = { ...app.settings, acceptedTerms };
  backend.listModels.mockResolvedValue([{ inUse: true, aligns: true, terms: 'terms' }]);
  const editor = createEditor();
  editor.project.needsAlignment = true;
  void editor.alignment.startOnOpen();
  await nextTurn();
  expect(editor.document.state.method).toBe(expectedMethod);
});
