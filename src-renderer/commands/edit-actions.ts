import { getCueSpan, type Cue } from '../../src-shared/cue';
import {
  canSplitCue,
  insertEmptyCue,
  canSplitSpan,
  mergeCues,
  removeCues,
  findFreeSpan,
  splitCueById,
  swapWithNext,
  getNextCueId,
} from '../../src-shared/edits/structure';
import type { Span } from '../../src-shared/span';
import { focusTextBox, getTextBoxCaret } from '../cues/text-box';
import type { Editor } from '../editor/editor.svelte';
import { app } from '../shell/app.svelte';
import { focusElement } from '../ui/focus';
import { pluralize } from '../ui/format';
import { createEditorAction, createCueAction, type CommandActions } from './action';

const createHistoryAction = (direction: 'undo' | 'redo', steps: 'past' | 'future') =>
  createEditorAction(
    ({ document, selection, viewport }) => {
      app.announce(`${direction === 'undo' ? 'Undone' : 'Redone'}: ${document.history[steps].at(-1)?.label}`);
      const changed = document.stepHistory(direction);
      if (!changed) return;
      if (!selection.ids.has(changed.id)) selection.setIds([changed.id]);
      viewport.revealSpan(getCueSpan(changed));
    },
    ({ document }) => document.history[steps].length > 0,
  );

/** Returns the adjacent cue in the filtered list, even if the current cue no longer matches the filter. */
function findAdjacentFilteredCue({ filteredCues, selection, document }: Editor, direction: 1 | -1): Cue | undefined {
  const isBeyond = (cue: Cue) => direction * (document.indexOf(cue.id) - selection.index) > 0;
  return direction > 0 ? filteredCues.find(isBeyond) : filteredCues.findLast(isBeyond);
}

const createStepAction = (direction: 1 | -1) =>
  createEditorAction((editor) => {
    const cue = findAdjacentFilteredCue(editor, direction);
    if (cue) editor.goToCue(cue);
  });

const createExtendAction = (direction: 1 | -1) =>
  createCueAction((editor) => {
    const cue = findAdjacentFilteredCue(editor, direction);
    if (cue) editor.selection.extendTo(cue.id, editor.filteredCues);
  });

export function insertCue({ document, selection, filter }: Editor, span: Span): void {
  const id = getNextCueId(document.cues);
  void document.editCues('New cue', insertEmptyCue(document.cues, id, span));
  filter.clear();
  selection.setIds([id]);
  void focusTextBox(undefined);
}

/** A single selected cue is merged with the next. Returns undefined if the selection is not contiguous. */
function getMergeIds({ cues, selection, document }: Editor): Set<number> | undefined {
  const indices = [...selection.ids].map((id) => document.indexOf(id)).sort((a, b) => a - b);
  if (indices.length === 1) indices.push(indices[0] + 1);
  const areNeighbours = indices.every((cueIndex, n) => cueIndex === indices[0] + n && cueIndex < cues.length);
  return areNeighbours ? new Set(indices.map((cueIndex) => cues[cueIndex].id)) : undefined;
}

export const editActions = {
  undo: createHistoryAction('undo', 'past'),
  redo: createHistoryAction('redo', 'future'),
  editText: createCueAction(({ captions }) => focusTextBox(captions.activeField)),
  split: createCueAction(
    ({ document, player, captions }, cue) => {
      const time = canSplitSpan(getCueSpan(cue), player.time) ? player.time : undefined;
      const caret = getTextBoxCaret();
      const { activeField, mainLanguage } = captions;
      const character = caret && caret < captions.getMarkup(cue, activeField).length ? caret : undefined;
      const position = { time, character, captionLanguage: activeField, language: mainLanguage };
      return document.editCues('Split', splitCueById(captions.inlineStyles(new Set([cue.id])), cue.id, position));
    },
    (_editor, cue) => canSplitCue(cue),
  ),
  merge: createCueAction((editor) => {
    const ids = getMergeIds(editor) as Set<number>;
    void editor.document.editCues('Merge', mergeCues(editor.captions.inlineStyles(ids), ids));
    editor.selection.setIds([...ids].slice(0, 1));
  }, getMergeIds),
  insert: createEditorAction((editor) =>
    insertCue(editor, findFreeSpan(editor.cues, editor.player.time, editor.project.durationMs)),
  ),
  remove: createCueAction(({ document, selection }) => {
    const { ids, index } = selection;
    const next = document.cues.find((cue, cueIndex) => cueIndex > index && !ids.has(cue.id));
    void document.editCues('Delete', removeCues(document.cues, ids));
    selection.setIds((next ? [next] : document.cues.slice(-1)).map((cue) => cue.id));
    app.announce(`Deleted ${pluralize(ids.size, 'cue')}.`);
  }),
  swap: createCueAction(
    ({ document }, cue) => document.editCues('Swap', swapWithNext(document.cues, cue.id)),
    ({ cues }, cue) => cue !== cues.at(-1),
  ),
  previousCue: createStepAction(-1),
  nextCue: createStepAction(1),
  extendUp: createExtendAction(-1),
  extendDown: createExtendAction(1),
  selectAll: createEditorAction(({ selection, filteredCues }) => selection.setIds(filteredCues.map((cue) => cue.id))),
  find: createEditorAction(() => focusElement('cue-search')),
  replace: createEditorAction(({ filter }) => {
    filter.isReplacing = !filter.isReplacing;
    return focusElement(filter.isReplacing && filter.text ? 'cue-replacement' : 'cue-search');
  }),
} satisfies CommandActions;
