import { getCueSpan } from '../../src-shared/cue';
import type { SpanEdge } from '../../src-shared/edits/timing';
import { getSpanDuration } from '../../src-shared/span';
import { hasVideo, createEditorAction, createToggleAction, createCueAction, type CommandActions } from './action';

const ZOOM_STEP = 1.6;

const createSeekAction = (ms: number) =>
  createEditorAction(({ player }) => player.seek(player.frames.snapToFrame(player.time + ms)));

const createGoToEdgeAction = (edge: SpanEdge) =>
  createCueAction(({ player }, cue) => {
    player.pause();
    player.seek(getCueSpan(cue)[edge]);
  });

export const playerActions = {
  playPause: createEditorAction(({ player }) => (player.isPlaying ? player.pause() : player.play()), hasVideo),
  playCue: createCueAction((editor, cue) => editor.playCue(cue), hasVideo),
  toggleLoop: createToggleAction('loop'),
  frameBack: createEditorAction(({ player }) => player.stepFrames(-1)),
  frameForward: createEditorAction(({ player }) => player.stepFrames(1)),
  secondBack: createSeekAction(-1000),
  secondForward: createSeekAction(1000),
  goToStart: createGoToEdgeAction('start'),
  goToEnd: createGoToEdgeAction('end'),
  slower: createEditorAction(({ player }) => player.stepSpeed(-1)),
  faster: createEditorAction(({ player }) => player.stepSpeed(1)),
  toggleSound: createToggleAction('sound', ({ player }) => player.videoInfo?.hasAudio),
  zoomIn: createEditorAction(({ viewport, player }) => viewport.zoomBy(ZOOM_STEP, player.time)),
  zoomOut: createEditorAction(({ viewport, player }) => viewport.zoomBy(1 / ZOOM_STEP, player.time)),
  zoomToCue: createCueAction(({ viewport }, cue) => {
    const marginMs = Math.max(2000, getSpanDuration(getCueSpan(cue)) / 2);
    viewport.setRange(getCueSpan(cue).start - marginMs, getSpanDuration(getCueSpan(cue)) + 2 * marginMs);
  }),
  zoomToFit: createEditorAction(({ viewport }) => viewport.setRange(0, viewport.durationMs)),
  toggleSignerZoom: createToggleAction('zoomToSigner', ({ signing }) => signing.analysis),
  toggleLandmarks: createToggleAction('landmarks', ({ signing }) => signing.analysis),
} satisfies CommandActions;
