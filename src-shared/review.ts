import { LOW_CONFIDENCE_THRESHOLD, LOW_SPAN_CONFIDENCE_THRESHOLD } from './alignment';
import { getDraftConfidence, isBlank, isChecked, isConfirmed, isDraft, isUnsigned, type Cue } from './cue';
import type { DocumentState } from './project';

export const REVIEW_ORDERS = ['doubt', 'time'] as const;

/** The draft's confidence if the cue displays one, otherwise that of its unconfirmed predicted span. */
export const getCueConfidence = (cue: Cue): number | undefined =>
  getDraftConfidence(cue) ?? (isConfirmed(cue) || isBlank(cue) ? undefined : cue.predicted?.confidence);

/** The confidence below which `getCueConfidence` marks `cue` as doubtful. */
export const getConfidenceThreshold = (cue: Cue): number =>
  getDraftConfidence(cue) === undefined ? LOW_SPAN_CONFIDENCE_THRESHOLD : LOW_CONFIDENCE_THRESHOLD;

export const isLowConfidenceCue = (cue: Cue): boolean =>
  !isChecked(cue) && (getCueConfidence(cue) ?? 1) < getConfidenceThreshold(cue);

/** The cue has only the times of the speech. */
export const isUnalignedCue = ({ prior, predicted, edited, signed }: Cue): boolean =>
  prior !== undefined && !predicted && !edited && signed !== false;

/** The cues that an alignment has not reached. There are none before an alignment starts, or after it ends. */
export const findWaitingCues = ({ cues, method }: Pick<DocumentState, 'cues' | 'method'>): Cue[] =>
  method ? cues.filter(isUnalignedCue) : [];

/** Returns the unchecked cue with the lowest confidence. Cues in `skipped` rank after all others. */
export function findCueToReview(cues: readonly Cue[], skipped: ReadonlySet<number> = new Set()): Cue | undefined {
  const getRank = (cue: Cue) => (getCueConfidence(cue) ?? (isUnsigned(cue) ? 1 : 0)) + (skipped.has(cue.id) ? 2 : 0);
  let leastConfident: Cue | undefined;
  for (const cue of cues)
    if (!isChecked(cue) && (!leastConfident || getRank(cue) < getRank(leastConfident))) leastConfident = cue;
  return leastConfident;
}

/** Returns the first unchecked cue after `afterIndex`, wrapping around at the end. */
export function findNextUncheckedCue(cues: readonly Cue[], afterIndex: number): Cue | undefined {
  return cues.find((cue, index) => index > afterIndex && !isChecked(cue)) ?? cues.find((cue) => !isChecked(cue));
}

export const getReviewCounts = (cues: readonly Cue[]) => ({
  total: cues.length,
  checked: cues.filter(isChecked).length,
  lowConfidence: cues.filter(isLowConfidenceCue).length,
  drafts: cues.filter((cue) => isDraft(cue) && !isBlank(cue)).length,
  blank: cues.filter(isBlank).length,
});
