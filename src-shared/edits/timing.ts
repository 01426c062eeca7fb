import { getCueSpan, isConfirmed, type Cue } from '../cue';
import { clamp, lowerBound } from '../numbers';
import { shiftSpan, type Span } from '../span';

export type SpanEdge = 'start' | 'end';

/** What is moved: one edge or the whole span. */
export type DragHandle = SpanEdge | 'both';

export type CueIdSet = ReadonlySet<number>;

/** No edit makes a span shorter than this. */
export const MIN_CUE_DURATION_MS = 100;

export const updateCues = (cues: readonly Cue[], ids: CueIdSet, change: (cue: Cue) => Cue): Cue[] =>
  cues.map((cue) => (ids.has(cue.id) ? change(cue) : cue));

export function setConfirmedSpan({ unchecked, ...cue }: Cue, { start, end }: Span): Cue {
  return { ...cue, edited: { start, end } };
}

/** Sets a span without saying that it matches the signing. */
export const setUnconfirmedSpan = (cue: Cue, span: Span): Cue => ({ ...setConfirmedSpan(cue, span), unchecked: true });

/** Sets the span and preserves whether the cue is confirmed. For readability fixes. */
export const adjustSpan = (cue: Cue, span: Span): Cue =>
  (isConfirmed(cue) ? setConfirmedSpan : setUnconfirmedSpan)(cue, span);

/** Moves an edge or the whole span by `deltaMs`, clamped to the video's duration. */
export function moveSpan({ start, end }: Span, handle: DragHandle, deltaMs: number, durationMs: number): Span {
  if (handle === 'start') return { start: Math.max(0, Math.min(start + deltaMs, end - MIN_CUE_DURATION_MS)), end };
  if (handle === 'end')
    return { start, end: Math.max(start + MIN_CUE_DURATION_MS, Math.min(end + deltaMs, durationMs)) };
  return shiftSpan({ start, end }, clampShift([{ start, end }], deltaMs, durationMs));
}

/** Clamps `deltaMs` so that `spans` stay within the video. Spans that are already outside may not move further out. */
function clampShift(spans: Span[], deltaMs: number, durationMs: number): number {
  const first = spans.reduce((min, span) => Math.min(min, span.start), Infinity);
  const last = spans.reduce((max, span) => Math.max(max, span.end), -Infinity);
  return clamp(deltaMs, Math.min(0, -first), Math.max(0, durationMs - last));
}

/** Moves `edge` to `time`. A start that crosses the end shifts the whole span, and an end stops short of the start. */
export function setEdge(span: Span, edge: SpanEdge, time: number, durationMs: number): Span {
  if (edge === 'end' || time <= span.end - MIN_CUE_DURATION_MS)
    return moveSpan(span, edge, time - span[edge], durationMs);
  const { start, end } = shiftSpan(span, time - span[edge]);
  const first = clamp(start, 0, Math.max(0, durationMs - MIN_CUE_DURATION_MS));
  return { start: first, end: Math.max(first + MIN_CUE_DURATION_MS, Math.min(end, durationMs)) };
}

/**
 * The aligner is monotonic, so edited cues must be sorted by start time. Each cue in `moved` goes to the nearest list
 * position that keeps that order.
 */
export function reorderMovedCues(cues: readonly Cue[], moved: CueIdSet): Cue[] {
  const anchors = cues.flatMap((cue, position) =>
    cue.edited && !moved.has(cue.id) ? [{ position, start: cue.edited.start }] : [],
  );
  const starts = anchors.map((anchor) => anchor.start);
  const positioned = cues.map((cue, position) => ({ cue, position }));
  const movedEntries = positioned.filter(({ cue }) => cue.edited && moved.has(cue.id));
  let previousPosition = -1;
  for (const movedEntry of movedEntries.sort((a, b) => getCueSpan(a.cue).start - getCueSpan(b.cue).start)) {
    const { start } = getCueSpan(movedEntry.cue);
    const after = anchors[lowerBound(starts, start) - 1]?.position ?? -1;
    const before = anchors[lowerBound(starts, start + 1)]?.position ?? cues.length;
    const step = 0.25 / movedEntries.length;
    movedEntry.position = previousPosition = Math.max(
      clamp(movedEntry.position, after + 0.5, before - 0.5),
      previousPosition + step,
    );
  }
  return positioned.sort((a, b) => a.position - b.position).map(({ cue }) => cue);
}

/** Subtitle files can contain cues of zero or negative duration. */
export const ensurePositiveDuration = ({ start, end }: Span): Span => ({
  start,
  end: end > start ? end : start + MIN_CUE_DURATION_MS,
});

const retimeCues = (cues: readonly Cue[], ids: CueIdSet, change: (cue: Cue) => Cue): Cue[] =>
  reorderMovedCues(updateCues(cues, ids, change), ids);

export const setSpan = (cues: readonly Cue[], id: number, span: Span): Cue[] =>
  retimeCues(cues, new Set([id]), (cue) => setConfirmedSpan(cue, span));

export const acceptCues = (cues: readonly Cue[], ids: CueIdSet): Cue[] =>
  retimeCues(cues, ids, (cue) =>
    cue.signed === false ? cue : setConfirmedSpan(cue, ensurePositiveDuration(getCueSpan(cue))),
  );

/** Shifts the cues in `ids` by `deltaMs`, clamped so that all stay within the video. */
export function shiftCues(cues: readonly Cue[], ids: CueIdSet, deltaMs: number, durationMs: number): Cue[] {
  const clampedDeltaMs = clampShift(cues.filter((cue) => ids.has(cue.id)).map(getCueSpan), deltaMs, durationMs);
  if (clampedDeltaMs === 0) return [...cues];
  return retimeCues(cues, ids, (cue) =>
    setUnconfirmedSpan(cue, shiftSpan(ensurePositiveDuration(getCueSpan(cue)), clampedDeltaMs)),
  );
}

/** The cues that a ripple moves: the first of the given ones and all after it. */
export function getRippleIds(cues: readonly Cue[], ids: CueIdSet): Set<number> {
  const first = cues.findIndex((cue) => ids.has(cue.id));
  return new Set(first < 0 ? [] : cues.slice(first).map((cue) => cue.id));
}

export const resetToPrior = (cues: readonly Cue[], ids: CueIdSet): Cue[] =>
  retimeCues(cues, ids, (cue) => (cue.prior ? setUnconfirmedSpan(cue, ensurePositiveDuration(cue.prior)) : cue));

export const resetToPrediction = (cues: readonly Cue[], ids: CueIdSet): Cue[] =>
  updateCues(cues, ids, (cue) => {
    const { edited, unchecked, ...uneditedCue } = cue;
    return edited && (uneditedCue.predicted ?? uneditedCue.prior) ? uneditedCue : cue;
  });

export const markSigned = (cues: readonly Cue[], ids: CueIdSet, signed: boolean): Cue[] =>
  updateCues(cues, ids, (cue) => ({ ...cue, signed }));
