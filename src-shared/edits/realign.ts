import type { SpanPrediction } from '../alignment';
import { applyPredictions, getCueSpan, getFixedSpan, type Cue } from '../cue';
import type { Span } from '../span';

/**
 * Returns the ids of the cues that an edit fixed, unfixed, moved or created, and of the neighbours of removed cues.
 * Text changes are ignored.
 */
export function findRealignmentAnchors(before: readonly Cue[], after: readonly Cue[]): number[] {
  const previousById = new Map(before.map((cue) => [cue.id, cue]));
  const ids = new Set<number>();
  for (const cue of after) {
    const previous = previousById.get(cue.id);
    if (
      !previous ||
      getFixedSpan(previous) !== getFixedSpan(cue) ||
      previous.prior !== cue.prior ||
      previous.signed !== cue.signed
    )
      ids.add(cue.id);
    previousById.delete(cue.id);
  }
  before.forEach((cue, index) => {
    if (!previousById.has(cue.id)) return;
    const neighbour = [before[index - 1], before[index + 1]].find((other) => other && !previousById.has(other.id));
    if (neighbour) ids.add(neighbour.id);
  });
  return [...ids];
}

/**
 * Applies `predictions`, which were made for `alignedCues`, to an earlier or later state of the cues. A cue that has
 * another prior there, as after a split or a merge, is left as it is.
 */
export function applyLatePredictions(
  cues: readonly Cue[],
  predictions: ReadonlyMap<number, SpanPrediction>,
  alignedCues: readonly Cue[],
): Cue[] {
  const priorById = new Map(alignedCues.map(({ id, prior }) => [id, prior]));
  const matchingIds = new Set(cues.filter(({ id, prior }) => priorById.get(id) === prior).map(({ id }) => id));
  return applyPredictions(cues, new Map([...predictions].filter(([id]) => matchingIds.has(id))));
}

/** Returns the unedited cues that overlap `span` to their priors. */
export const clearPredictions = (cues: readonly Cue[], span: Span): Cue[] =>
  cues.map((cue) => {
    const { predicted, ...unalignedCue } = cue;
    const { start, end } = getCueSpan(cue);
    return cue.prior && !cue.edited && start < span.end && end > span.start ? unalignedCue : cue;
  });
