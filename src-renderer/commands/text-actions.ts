import { tick } from 'svelte';
import { getCuePosition } from '../../src-shared/cue-markup';
import {
  applyStyleChange,
  hasEmphasis,
  setCuePosition,
  setCueSpeaker,
  type StyleChange,
  type TextRange,
} from '../../src-shared/edits/styles';
import { updateCues } from '../../src-shared/edits/timing';
import { TIME_FORMATS } from '../../src-shared/settings';
import { toMarkupOffset, toPlainOffset } from '../../src-shared/style-tags';
import { getPositionColumn, getPositionRow, toNumpadPosition } from '../../src-shared/styled-text';
import { getTextBox } from '../cues/text-box';
import type { Editor } from '../editor/editor.svelte';
import { app } from '../shell/app.svelte';
import { focusElement } from '../ui/focus';
import { createCueAction, createEditorAction, type CommandAction, type CommandActions } from './action';

/** Returns the selected text of the active text box, if the focus is in it or in the style bar. */
function getSelectedRange({ captions }: Editor): TextRange | undefined {
  const box = getTextBox(captions.activeField);
  if (!box?.closest('.details')?.contains(document.activeElement)) return undefined;
  const [start, end] = [box.selectionStart, box.selectionEnd].map((offset) => toPlainOffset(box.value, offset));
  return start < end ? { start, end } : undefined;
}

/** Styles the selected text or, if there is none, the selected cues. */
export async function applyStyle(editor: Editor, change: StyleChange): Promise<void> {
  const { captions, selection } = editor;
  const field = captions.activeField;
  const range = getSelectedRange(editor);
  const targets = (range && selection.current ? [selection.current] : selection.cues).filter((cue) =>
    captions.hasMarkup(cue, field),
  );
  if (targets.length === 0)
    return app.announce('A draft cannot be styled until it is accepted, nor can text that shows tags.');
  const cues = updateCues(editor.cues, new Set(targets.map(({ id }) => id)), (cue) =>
    captions.replaceMarkup(cue, field, applyStyleChange(captions.getMarkup(cue, field), change, range)),
  );
  void editor.document.editCues('Style', cues);
  await tick();
  const box = getTextBox(field);
  if (range)
    box?.setSelectionRange(
      toMarkupOffset(box.value, range.start, 'start'),
      toMarkupOffset(box.value, range.end, 'end'),
    );
}

export function setPosition({ document, selection, captions }: Editor, position: number): void {
  const cues = updateCues(document.cues, selection.ids, (cue) =>
    setCuePosition(cue, position, captions.getSourceStyles(cue)),
  );
  void document.editCues('Position', cues);
}

export function setSpeaker({ document, selection, captions }: Editor, speaker: string): void {
  const cues = updateCues(document.cues, selection.ids, (cue) =>
    setCueSpeaker(cue, speaker, captions.getSourceStyles(cue)),
  );
  void document.editCues('Speaker', cues, `speaker ${selection.current?.id}`);
}

const createEmphasisAction = (emphasis: string): CommandAction =>
  createCueAction((editor, cue) => {
    const markup = editor.captions.getMarkup(cue, editor.captions.activeField);
    return applyStyle(editor, { emphasis, isEnabled: !hasEmphasis(markup, emphasis, getSelectedRange(editor)) });
  });

export const textActions = {
  italic: createEmphasisAction('i'),
  bold: createEmphasisAction('b'),
  underline: createEmphasisAction('u'),
  chooseColor: createCueAction(() => focusElement('cue-color')),
  editSpeaker: createCueAction(() => focusElement('cue-speaker')),
  toggleTop: createCueAction((editor, cue) => {
    const position = getCuePosition(cue, editor.captions.getSourceStyles(cue));
    setPosition(editor, toNumpadPosition(getPositionRow(position) === 2 ? 0 : 2, getPositionColumn(position)));
  }),
  checkSpelling: createCueAction(() => (app.dialog = 'spelling')),
  languages: createEditorAction(() => (app.dialog = 'languages')),
  nextTimeFormat: createEditorAction(() => {
    const timeFormat = TIME_FORMATS[(TIME_FORMATS.indexOf(app.settings.timeFormat) + 1) % TIME_FORMATS.length];
    app.announce(`Times are shown as ${timeFormat}.`);
    return app.updateSettings({ timeFormat });
  }),
} satisfies CommandActions;
