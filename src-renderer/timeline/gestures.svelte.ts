import { getCueSpan, type Cue, type SpanLane } from '../../src-shared/cue';
import { snapMove } from '../../src-shared/edits/snap';
import {
  updateCues,
  setConfirmedSpan,
  moveSpan,
  shiftCues,
  MIN_CUE_DURATION_MS,
  ensurePositiveDuration,
  type DragHandle,
} from '../../src-shared/edits/timing';
import { clamp } from '../../src-shared/numbers';
import { getSpanDuration, type Span } from '../../src-shared/span';
import { insertCue } from '../commands/edit-actions';
import { moveCue } from '../commands/timing-actions';
import type { Editor } from '../editor/editor.svelte';
import { app } from '../shell/app.svelte';
import { getLaneSpan } from './draw-lanes';

const EDGE_PIXELS = 7;
const SNAP_PIXELS = 6;
const DRAG_THRESHOLD_PIXELS = 3;

export interface TimelinePoint {
  x: number;
  /** Undefined outside the three lanes. */
  lane?: SpanLane;
}

interface HitResult {
  cue: Cue;
  /** Undefined for a superseded span, which cannot be dragged. */
  handle?: DragHandle;
}

interface Gesture {
  move(time: number, disableSnap: boolean): void;
  finish?(): void;
}

/** Pointer gestures on the timeline. A drag changes the document only when it ends, so it is one undo step. */
export class TimelineGestures {
  /** The cues as they would be if the drag ended now. */
  preview = $state.raw<Cue[]>();
  snapPoint = $state<number>();
  marquee = $state.raw<Span>();
  private active?: { gesture: Gesture; fromX: number; hasMoved: boolean; click?: () => void };

  constructor(private readonly editor: Editor) {}

  hitTest({ x, lane }: TimelinePoint): HitResult | undefined {
    const { viewport, cues, selection } = this.editor;
    const [time, toleranceMs] = [viewport.xToTime(x), EDGE_PIXELS * viewport.msPerPixel];
    let best: (HitResult & { cost: number }) | undefined;
    for (const cue of lane ? cues : []) {
      const span = getLaneSpan(cue, lane as SpanLane);
      if (!span || time < span.start - toleranceMs || time > span.end + toleranceMs) continue;
      const outside = Math.max(span.start - time, time - span.end, 0);
      const inner = Math.min(toleranceMs, getSpanDuration(span) / 3);
      const handle = time < span.start + inner ? 'start' : time > span.end - inner ? 'end' : 'both';
      // Where two cues meet, the selected cue's edge takes precedence.
      const cost = selection.ids.has(cue.id) && outside < toleranceMs / 2 ? -1 : outside;
      if (!best || cost <= best.cost) best = { cue, handle: span === getCueSpan(cue) ? handle : undefined, cost };
    }
    return best;
  }

  handlePointerDown(point: TimelinePoint, { shiftKey, ctrlKey, metaKey }: MouseEvent): void {
    const { selection, player, viewport, cues } = this.editor;
    const time = viewport.xToTime(point.x);
    const hit = this.hitTest(point);
    const seek = (to: number) => player.seek(player.frames.snapToFrame(to));
    const beginGesture = (gesture: Gesture, click?: () => void): void => {
      this.active = { gesture, fromX: point.x, hasMoved: false, click };
      this.editor.alignment.setPaused(true);
    };

    if (hit && shiftKey) return selection.extendTo(hit.cue.id, cues);
    if (hit && (ctrlKey || metaKey)) return selection.toggleId(hit.cue.id);
    if (hit) {
      selection.setIds(selection.ids.has(hit.cue.id) ? [...selection.ids] : [hit.cue.id], hit.cue.id);
      beginGesture(hit.handle ? this.createDragGesture(hit.cue, hit.handle, time) : { move: seek }, () => {
        selection.setIds([hit.cue.id]);
        seek(time);
      });
    } else if (point.lane) beginGesture(this.createMarqueeGesture(point.lane, time), () => seek(time));
    else {
      seek(time);
      beginGesture({ move: seek });
    }
  }

  /** Returns false if no gesture is active. */
  handlePointerMove(x: number, disableSnap: boolean): boolean {
    if (!this.active) return false;
    const { viewport } = this.editor;
    this.active.hasMoved ||= Math.abs(x - this.active.fromX) >= DRAG_THRESHOLD_PIXELS;
    if (!this.active.hasMoved) return true;
    const overshoot = x - clamp(x, 0, viewport.width);
    if (overshoot !== 0) viewport.setRange(viewport.start + 0.2 * overshoot * viewport.msPerPixel);
    this.active.gesture.move(viewport.xToTime(x - overshoot), disableSnap);
    return true;
  }

  handlePointerUp(): void {
    if (this.active?.hasMoved) this.active.gesture.finish?.();
    else this.active?.click?.();
    this.cancelGesture();
  }

  cancelGesture(): void {
    this.active = this.preview = this.snapPoint = this.marquee = undefined;
    this.editor.alignment.setPaused(false);
  }

  private createDragGesture(cue: Cue, handle: DragHandle, dragStartTime: number): Gesture {
    const { editor } = this;
    const { player, viewport, signing, selection, project } = editor;
    const ids = handle === 'both' ? selection.ids : new Set([cue.id]);
    const span = ensurePositiveDuration(getCueSpan(cue));
    const edges = handle === 'both' ? [span.start, span.end] : [span[handle]];
    const neighbours = editor.cues
      .filter(({ id }) => !ids.has(id))
      .flatMap((other) => [getCueSpan(other).start, getCueSpan(other).end]);
    const snapPoints = [Int32Array.from([...neighbours, player.time]).sort(), signing.analysis?.signBoundaries ?? []];
    let deltaMs = 0;
    return {
      move: (time, disableSnap) => {
        const targets = {
          frames: player.frames,
          snapPoints: app.settings.snap && !disableSnap ? snapPoints : [],
          toleranceMs: SNAP_PIXELS * viewport.msPerPixel,
        };
        ({ deltaMs, snapPoint: this.snapPoint } = snapMove(edges, time - dragStartTime, targets));
        const moved = moveSpan(span, handle, deltaMs, project.durationMs);
        this.preview =
          ids.size > 1
            ? shiftCues(editor.cues, ids, deltaMs, project.durationMs)
            : updateCues(editor.cues, ids, (draggedCue) => setConfirmedSpan(draggedCue, moved));
        if (!player.isPlaying) player.seek(handle === 'end' ? moved.end : moved.start);
      },
      finish: () => void moveCue(editor, cue, handle, deltaMs),
    };
  }

  /**
   * A drag across empty space selects the cues that it overlaps, or in the edited lane creates a cue if there are none.
   */
  private createMarqueeGesture(lane: SpanLane, from: number): Gesture {
    const { editor } = this;
    const { frames } = editor.player;
    return {
      move: (time) =>
        (this.marquee = {
          start: frames.snapToFrame(Math.min(from, time)),
          end: frames.snapToFrame(Math.max(from, time)),
        }),
      finish: () => {
        const marqueeSpan = this.marquee as Span;
        const overlapsMarquee = (span?: Span) => span && span.end > marqueeSpan.start && span.start < marqueeSpan.end;
        const ids = editor.cues.filter((cue) => overlapsMarquee(getLaneSpan(cue, lane))).map(({ id }) => id);
        if (ids.length > 0) editor.selection.setIds(ids);
        else if (lane === 'edited' && getSpanDuration(marqueeSpan) >= MIN_CUE_DURATION_MS)
          insertCue(editor, marqueeSpan);
      },
    };
  }
}
