import { isBlank, isDraft, type Cue } from '../../src-shared/cue';
import { discardDrafts, selectHypothesis } from '../../src-shared/edits/drafts';
import type { Editor } from '../editor/editor.svelte';
import { app } from '../shell/app.svelte';
import { hasVideo, createEditorAction, createSelectionTest, createCueAction, type CommandActions } from './action';

/** Returns the index of the hypothesis that the cue displays, if any. */
export const getDisplayedRank = (cue: Cue): number | undefined =>
  isDraft(cue) && !isBlank(cue) ? (cue.translation?.picked ?? 0) : undefined;

export const selectAlternative = ({ document }: Editor, { id }: Cue, rank: number) =>
  document.editCues('Pick an alternative', selectHypothesis(document.cues, id, rank), `pick ${id}`);

const getHypotheses = (cue: Cue) => cue.translation?.choices ?? [];

const createCycleAction = (direction: 1 | -1) =>
  createCueAction(
    (editor, cue) => {
      const [hypotheses, displayedRank] = [getHypotheses(cue), getDisplayedRank(cue)];
      const rank =
        displayedRank === undefined ? 0 : (displayedRank + direction + hypotheses.length) % hypotheses.length;
      void selectAlternative(editor, cue, rank);
      app.announce(`Choice ${rank + 1} of ${hypotheses.length}: ${hypotheses[rank]}`);
    },
    (_editor, cue) => getHypotheses(cue).length > (getDisplayedRank(cue) === undefined ? 0 : 1),
  );

export const draftActions = {
  transcribe: createEditorAction(
    () => (app.dialog = 'transcribe'),
    (editor) => hasVideo(editor) && !editor.speechController.isRunning,
  ),
  translate: createEditorAction(
    () => (app.dialog = 'translate'),
    (editor) => hasVideo(editor) && !editor.draftController.isRunning,
  ),
  translateCues: createCueAction(
    ({ draftController, selection }) => draftController.retranslateCues(selection.cues),
    hasVideo,
  ),
  nextAlternative: createCycleAction(1),
  previousAlternative: createCycleAction(-1),
  discardDraft: createCueAction(
    ({ document, selection }) => document.editCues('Discard draft', discardDrafts(document.cues, selection.ids)),
    createSelectionTest((cue) => isDraft(cue) && !isBlank(cue)),
  ),
} satisfies CommandActions;
