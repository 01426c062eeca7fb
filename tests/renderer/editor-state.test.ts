import { beforeEach, describe, expect, it } from 'vitest';
import { getCueSpan, getCueText } from '../../src-shared/cue';
import { setText } from '../../src-shared/edits/text';
import { setSpan } from '../../src-shared/edits/timing';
import { app, backend, createEditor, resetState } from './support';

beforeEach(resetState);

const getIds = (cues) => cues.map(({ id }) => id);

describe('EditorDocument', () => {
  it('undoes consecutive typing as one step, and sends each change to the main process', () => {
    const { document } = createEditor();
    for (const text of ['a', 'ab']) document.editCues('Typing', setText(document.cues, 1, text), 'type 1');
    expect(backend.applyDocumentPatch).toHaveBeenCalledTimes(2);
    expect(document.stepHistory('undo').id).toBe(1);
    expect(getCueText(document.cues[1])).toBe('Two');
    document.stepHistory('redo');
    expect(getCueText(document.cues[1])).toBe('ab');
  });

  it.each([
    [false, 6500],
    [true, 6000],
  ])('with undo before the realignment arrives = %s, starts the neighbour at %d', async (isUndone, expectedStart) => {
    const { document } = createEditor(undefined, { method: 'motion' });
    const { promise, resolve } = Promise.withResolvers();
    backend.realignAround.mockReturnValue(promise);
    const edit = document.editCues('Move', setSpan(document.cues, 1, { start: 3500, end: 5500 }));
    if (isUndone) document.stepHistory('undo');
    resolve({ predictions: new Map([[2, { start: 6500, end: 8500, confidence: 0.9 }]]), notices: [] });
    await edit;
    expect(getCueSpan(document.cues[2]).start).toBe(expectedStart);
  });

  it('never allocates the id of a deleted cue', () => {
    const { document } = createEditor();
    document.editCues('Delete', document.cues.slice(0, 2));
    expect(document.allocateId()).toBe(4);
  });
});

describe('CueSelection', () => {
  it('extends from its anchor in either direction, and toggles single cues', () => {
    const { selection, cues } = createEditor();
    selection.setIds([2]);
    selection.extendTo(0, cues);
    expect([getIds(selection.cues), selection.current.id]).toEqual([[0, 1, 2], 0]);
    selection.extendTo(3, cues);
    selection.toggleId(0);
    expect(getIds(selection.cues)).toEqual([0, 2, 3]);
  });

  it('excludes a deleted cue until the deletion is undone', () => {
    const { selection, document } = createEditor();
    selection.setIds([3]);
    document.editCues('Delete', document.cues.slice(0, 3));
    expect([selection.ids.size, selection.current]).toEqual([0, undefined]);
    document.stepHistory('undo');
    expect(selection.current.id).toBe(3);
  });
});

describe('CueFilter', () => {
  it('combines the search text with the kind, and follows edits', () => {
    const editor = createEditor(['a cat', 'A CAT', 'a dog']);
    editor.filter.text = 'cat';
    expect(getIds(editor.filteredCues)).toEqual([0, 1]);
    editor.filter.kind = 'With warnings';
    expect(editor.filteredCues).toEqual([]);
    editor.document.editCues('Move', setSpan(editor.cues, 1, { start: 3000, end: 7000 }));
    expect(getIds(editor.filteredCues)).toEqual([1]);
    editor.filter.clear();
    expect(editor.filteredCues).toBe(editor.cues);
  });
});

describe('TimelineViewport and Player', () => {
  it('zoom keeps the anchor at its position, and the range inside the video', () => {
    const { viewport } = createEditor();
    const x = viewport.timeToX(9000);
    viewport.zoomBy(3, 9000);
    expect(viewport.timeToX(9000)).toBeCloseTo(x);
    viewport.setRange(99_000);
    expect(viewport.end).toBe(100_000);
    viewport.zoomBy(0.001, 0);
    expect([viewport.start, viewport.length]).toEqual([0, 100_000]);
  });

  it('the playhead steps by frames and stays inside the video', () => {
    const { player } = createEditor();
    player.stepFrames(3);
    expect(player.time).toBe(120);
    player.seek(200_000);
    expect(player.time).toBe(100_000);
    player.stepSpeed(-100);
    expect(player.speed).toBe(0.25);
  });
});

describe('SigningState', () => {
  it('requests evidence only for the first and the latest of several cues', async () => {
    const { signing } = createEditor();
    backend.getCueEvidence.mockImplementation(async () => ({ words: [] }));
    await Promise.all([0, 1, 2, 3].map((id) => signing.loadEvidence(id)));
    expect(backend.getCueEvidence.mock.calls).toEqual([[0], [3]]);
    expect(signing.evidence.id).toBe(3);
  });
});

describe('DraftController', () => {
  it('leaves no undo step for a job without drafts, and refuses drafts of an unknown job', async () => {
    const { draftController, document } = createEditor();
    const { history } = document;
    await draftController.translateScope({ avoid: [] }, { method: 'motion' });
    expect(document.history).toEqual(history);
    expect(draftController.receiveDrafts(-1, [])).toBe(false);
  });
});

describe('timing commands', () => {
  it('refuse an end before the start, and say why', async () => {
    const { setCueEdge } = await import('../../src-renderer/commands/timing-actions');
    const editor = createEditor();
    const { cues } = editor;
    setCueEdge(editor, cues[2], 'end', 1000);
    expect(editor.cues).toBe(cues);
    expect(app.message).toContain('must come after the start');
  });
});
