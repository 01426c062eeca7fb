import { acceptCaption, isCaptionDraft } from '../../src-shared/captions';
import { isUnsigned, type Cue } from '../../src-shared/cue';
import { acceptDrafts } from '../../src-shared/edits/drafts';
import { fixWarnings } from '../../src-shared/edits/fixes';
import { acceptCues, markSigned, resetToPrediction, resetToPrior, updateCues } from '../../src-shared/edits/timing';
import { findCueToReview, findNextUncheckedCue } from '../../src-shared/review';
import type { Editor } from '../editor/editor.svelte';
import { app } from '../shell/app.svelte';
import { pluralize } from '../ui/format';
import { hasVideo, createEditorAction, createSelectionTest, createCueAction, type CommandActions } from './action';

/** The first realignment of a long video can take many seconds, which the review must not wait for. */
const REALIGN_TIMEOUT_MS = 500;

function findNextCaptionDraft({ cues, selection, captions: { shownLanguage } }: Editor): Cue | undefined {
  const isDraft = (cue: Cue): boolean => shownLanguage !== undefined && isCaptionDraft(cue, shownLanguage);
  return cues.slice(selection.index + 1).find(isDraft) ?? cues.find(isDraft);
}

function reviewCue(editor: Editor, uncheckedCue: Cue | undefined): void {
  const cue = uncheckedCue ?? findNextCaptionDraft(editor);
  if (!cue) {
    editor.player.pause();
    return app.announce('Every cue is checked.');
  }
  if (editor.alignment.isRunning && editor.waitingIds.has(cue.id)) {
    editor.player.pause();
    return app.announce('The next cues are not aligned yet. Please wait a moment.');
  }
  editor.goToCue(cue);
  editor.playCue(cue);
}

function reviewLeastConfidentCue(editor: Editor): void {
  const alignedCues = editor.cues.filter(({ id }) => !editor.waitingIds.has(id));
  const cue = findCueToReview(alignedCues, new Set(editor.skippedIds)) ?? findNextUncheckedCue(editor.cues, -1);
  if (cue) editor.skippedIds = editor.skippedIds.includes(cue.id) ? [cue.id] : [...editor.skippedIds, cue.id];
  reviewCue(editor, cue);
}

export const reviewActions = {
  align: createEditorAction(
    () => (app.dialog = 'align'),
    (editor) => hasVideo(editor) && editor.cues.length > 0,
  ),
  nextDoubtful: createEditorAction(reviewLeastConfidentCue, (editor) => editor.hasPredictions),
  accept: createCueAction(async (editor, cue) => {
    // Accepting changes the neighbours' confidence, which may change the cue that comes next.
    const { ids } = editor.selection;
    const { shownLanguage } = editor.captions;
    const cues = shownLanguage
      ? updateCues(editor.cues, ids, (selected) => acceptCaption(selected, shownLanguage))
      : editor.cues;
    const realignment = editor.document.editCues('Accept', acceptCues(acceptDrafts(cues, ids), ids));
    await Promise.race([realignment, new Promise((resolve) => setTimeout(resolve, REALIGN_TIMEOUT_MS))]);
    if (editor.selection.current?.id !== cue.id) return;
    if (app.settings.reviewOrder === 'doubt' && editor.document.state.method) reviewLeastConfidentCue(editor);
    else reviewCue(editor, findNextUncheckedCue(editor.cues, editor.selection.index));
  }),
  toggleSigned: createCueAction(({ document, selection }, cue) => {
    const signed = isUnsigned(cue);
    return document.editCues(
      signed ? 'Mark as signed' : 'Mark as not signed',
      markSigned(document.cues, selection.ids, signed),
    );
  }),
  resetToPrediction: createCueAction(
    ({ document, selection }) =>
      document.editCues('Reset to prediction', resetToPrediction(document.cues, selection.ids)),
    createSelectionTest((cue) => cue.edited && (cue.predicted ?? cue.prior)),
  ),
  resetToPrior: createCueAction(
    ({ document, selection }) => document.editCues('Reset to prior', resetToPrior(document.cues, selection.ids)),
    createSelectionTest((cue) => cue.prior),
  ),
  nextWarning: createEditorAction((editor) => {
    const cuesWithWarnings = editor.cues.filter((_cue, index) => editor.getWarnings(index).length > 0);
    const next =
      cuesWithWarnings.find((cue) => editor.document.indexOf(cue.id) > editor.selection.index) ?? cuesWithWarnings[0];
    if (next) editor.goToCue(next);
    else app.announce('There are no warnings.');
  }),
  fixWarnings: createCueAction((editor) => {
    const { document, selection } = editor;
    void document.editCues(
      'Fix warnings',
      fixWarnings(editor.captions.inlineStyles(selection.ids), selection.ids, editor.qualityContext),
    );
    const remainingCount = [...selection.ids].filter(
      (id) => editor.getWarnings(document.indexOf(id)).length > 0,
    ).length;
    app.announce(
      remainingCount > 0
        ? `There is no room to fix ${pluralize(remainingCount, 'cue')}.`
        : 'No warnings are left in the selection.',
    );
  }),
  searchSign: createEditorAction(() => (app.dialog = 'signSearch'), hasVideo),
  signerBox: {
    ...createEditorAction((editor) => (editor.isEditingSignerBox = !editor.isEditingSignerBox), hasVideo),
    isChecked: () => app.editor?.isEditingSignerBox ?? false,
  },
} satisfies CommandActions;
