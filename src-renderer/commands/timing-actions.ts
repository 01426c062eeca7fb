import { getCueSpan, type Cue } from '../../src-shared/cue';
import {
  moveSpan,
  getRippleIds,
  setEdge,
  setSpan,
  shiftCues,
  ensurePositiveDuration,
  type SpanEdge,
  type DragHandle,
} from '../../src-shared/edits/timing';
import type { Editor } from '../editor/editor.svelte';
import { app } from '../shell/app.svelte';
import { pluralize, formatSeconds } from '../ui/format';
import { createToggleAction, createCueAction, type CommandActions } from './action';

export function setCueEdge({ document, project }: Editor, cue: Cue, edge: SpanEdge, time: number): void {
  if (edge === 'end' && time <= getCueSpan(cue).start)
    return app.announce('The end must come after the start. Set the start first.');
  const span = setEdge(
    ensurePositiveDuration(getCueSpan(cue)),
    edge,
    Math.min(time, project.durationMs),
    project.durationMs,
  );
  void document.editCues(`Set ${edge}`, setSpan(document.cues, cue.id, span));
}

/** Moves one edge of `cue`, or the whole cue together with any other selected cues. */
export function moveCue(
  { document, selection, project }: Editor,
  cue: Cue,
  handle: DragHandle,
  deltaMs: number,
  coalesceKey?: string,
) {
  const cues =
    handle === 'both' && selection.ids.size > 1
      ? shiftCues(document.cues, selection.ids, deltaMs, project.durationMs)
      : setSpan(
          document.cues,
          cue.id,
          moveSpan(ensurePositiveDuration(getCueSpan(cue)), handle, deltaMs, project.durationMs),
        );
  return document.editCues(handle === 'both' ? 'Move' : `Move ${handle}`, cues, coalesceKey);
}

/** The player seeks to the moved edge, so that the user sees that frame. */
const createNudgeAction = (handle: DragHandle, frames: number) =>
  createCueAction((editor, cue) => {
    const { player, selection } = editor;
    const edge = handle === 'end' ? 'end' : 'start';
    const from = getCueSpan(cue)[edge];
    void moveCue(editor, cue, handle, player.frames.stepFrames(from, frames) - from, `nudge ${handle} ${cue.id}`);
    if (!player.isPlaying) player.seek(getCueSpan(selection.current as Cue)[edge]);
  });

export const timingActions = {
  setStart: createCueAction((editor, cue) => setCueEdge(editor, cue, 'start', editor.player.time)),
  setEnd: createCueAction((editor, cue) => setCueEdge(editor, cue, 'end', editor.player.time)),
  startEarlier: createNudgeAction('start', -1),
  startLater: createNudgeAction('start', 1),
  endEarlier: createNudgeAction('end', -1),
  endLater: createNudgeAction('end', 1),
  moveEarlier: createNudgeAction('both', -1),
  moveLater: createNudgeAction('both', 1),
  shift: createCueAction(() => (app.dialog = 'shift')),
  ripple: createCueAction((editor, cue) => {
    const ids = getRippleIds(editor.cues, new Set([cue.id]));
    shiftCuesAndAnnounce(editor, ids, editor.player.time - getCueSpan(cue).start);
  }),
  toggleSnap: createToggleAction('snap'),
} satisfies CommandActions;

export function shiftCuesAndAnnounce({ document, project }: Editor, ids: ReadonlySet<number>, deltaMs: number): void {
  const [id] = ids;
  const getFirstStart = () => getCueSpan(document.cues[document.indexOf(id)]).start;
  const from = getFirstStart();
  void document.editCues('Shift', shiftCues(document.cues, ids, deltaMs, project.durationMs));
  const movedMs = getFirstStart() - from;
  app.announce(
    `Shifted ${pluralize(ids.size, 'cue')} by ${formatSeconds(movedMs, 2)}${movedMs === deltaMs ? '' : ', as far as the video goes'}.`,
  );
}
