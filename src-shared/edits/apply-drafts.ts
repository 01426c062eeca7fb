import { LOW_CONFIDENCE_THRESHOLD } from '../alignment';
import { getCueSpan, isBlank, getUserText, type Cue } from '../cue';
import { lowerBound } from '../numbers';
import type { QualityRules } from '../quality';
import type { Span } from '../span';
import type { DraftedSpan, DraftScope } from '../translation';
import { segmentCaption, wrapDraft } from './segment-caption';

function getHypotheses({ translation }: DraftedSpan): string[] {
  const texts = translation?.text.trim() ? [translation.text, ...translation.alternatives] : [];
  return [...new Set(texts.map((text) => text.replace(/\s+/g, ' ').trim()))].filter(Boolean);
}

const isLowConfidence = ({ translation }: DraftedSpan) => (translation?.confidence ?? 1) < LOW_CONFIDENCE_THRESHOLD;

/** With no `choices`, the cue becomes blank. */
function applyDraft({ translation, hints, ...cue }: Cue, drafted: DraftedSpan, choices: string[]): Cue {
  const { edited, draftFirst, ...others } = cue.text;
  const confidence = drafted.translation?.confidence ?? 0;
  return {
    ...cue,
    text: { ...(edited ? cue.text : others), draft: choices[0] ?? '' },
    ...(choices[0] && { translation: { choices, confidence } }),
    ...(drafted.hints.length > 0 && { hints: drafted.hints }),
  };
}

function createPhraseCues(drafted: DraftedSpan, rules: QualityRules, allocateId: () => number): Cue[] {
  if (!drafted.found) return [];
  const { latestEnd } = drafted.found;
  const [text = '', ...alternatives] = getHypotheses(drafted);
  const phrase = { ...drafted, latestEnd, choices: [text, ...alternatives], isLowConfidence: isLowConfidence(drafted) };
  return segmentCaption(phrase, rules).map(({ choices, ...span }, partIndex) =>
    applyDraft(
      { id: (partIndex === 0 ? drafted.id : undefined) ?? allocateId(), predicted: span, text: {} },
      drafted,
      choices,
    ),
  );
}

/** A draft file may have been edited in another program, so its text is retained as the last hypothesis. */
const getDraftFileText = ({ sourceIndex, text, translation }: Cue): string | undefined =>
  sourceIndex !== undefined && text.prior === undefined ? (translation?.choices.at(-1) ?? text.draft) : undefined;

/** Replaces the cue's draft, or removes it if the signer is idle during the cue. */
function updateDraft(cue: Cue, drafted: DraftedSpan, rules: QualityRules): Cue {
  const draftFileText = getDraftFileText(cue);
  if (drafted.isIdle) {
    const { draft, draftFirst, ...text } = cue.text;
    const { translation, hints, ...rest } = cue;
    return draft === undefined || draftFileText ? cue : { ...rest, text };
  }
  const choices = getHypotheses(drafted).map((choice) => wrapDraft(choice, rules, isLowConfidence(drafted)));
  if (choices.length === 0 && (getUserText(cue) || cue.text.draft)) return cue;
  return applyDraft(
    cue,
    drafted,
    draftFileText && choices.at(-1) !== draftFileText ? [...choices, draftFileText] : choices,
  );
}

export function createOverlapTest(occupied: readonly Span[]): (span: Span) => boolean {
  const spans = occupied.toSorted((a, b) => a.start - b.start);
  const starts = spans.map(({ start }) => start);
  let maxEnd = -Infinity;
  const prefixMaxEnds = spans.map(({ end }) => (maxEnd = Math.max(maxEnd, end)));
  return ({ start, end }) => prefixMaxEnds[lowerBound(starts, end) - 1] > start;
}

/** Inserts `newCues`, which are in time order, into `cues`, which keep their order. */
export function interleaveCues(cues: readonly Cue[], newCues: Cue[], getSpan: (cue: Cue) => Span): Cue[] {
  const merged: Cue[] = [];
  let nextIndex = 0;
  for (const cue of cues) {
    while (nextIndex < newCues.length && getSpan(newCues[nextIndex]).start < getSpan(cue).start)
      merged.push(newCues[nextIndex++]);
    merged.push(cue);
  }
  return merged.concat(newCues.slice(nextIndex));
}

/** A detected phrase that the user has not edited, so it may be split to fit its text. */
const isUneditedPhrase = (cue: Cue): boolean => isBlank(cue) && !cue.prior && !cue.edited;

export const createDraftScope = (cues: readonly Cue[]): DraftScope => ({
  cues: cues.map((cue) => {
    const { start, end } = getCueSpan(cue);
    const found = cue.predicted && isUneditedPhrase(cue) && { latestEnd: end };
    return { id: cue.id, start, end, ...(found && { found }) };
  }),
});

/**
 * Returns a function that merges `drafts` into a cue list. It never changes user text or spans, and skips a phrase that
 * now overlaps a cue. Applied to several history states of one project, it adds the same cues to each.
 */
export function createDraftApplier(
  drafts: readonly DraftedSpan[],
  rules: QualityRules,
  allocateId: () => number,
): (cues: readonly Cue[]) => Cue[] {
  const segmented = drafts.map((drafted) => ({ drafted, parts: createPhraseCues(drafted, rules, allocateId) }));
  const phrases = segmented.filter(({ drafted }) => drafted.id === undefined).map(({ parts }) => parts);
  const byId = new Map(segmented.map((entry) => [entry.drafted.id, entry]));
  const changed = new Map<Cue, Cue>();

  function updateCue(cue: Cue): Cue | Cue[] {
    const { drafted, parts = [] } = byId.get(cue.id) ?? {};
    // Ignore a stale draft: the cue's span has changed since it was requested.
    if (!drafted || getCueSpan(cue).start !== drafted.start || getCueSpan(cue).end !== drafted.end) return cue;
    if (parts.length > 1 && isUneditedPhrase(cue)) return parts;
    if (!changed.has(cue)) changed.set(cue, updateDraft(cue, drafted, rules));
    return changed.get(cue) as Cue;
  }

  return (cues) => {
    if (phrases.length === 0) return cues.flatMap(updateCue);
    const overlapsExistingCue = createOverlapTest(cues.map(getCueSpan));
    const newCues = phrases.filter((parts) => !parts.map(getCueSpan).some(overlapsExistingCue)).flat();
    return interleaveCues(cues.flatMap(updateCue), newCues, getCueSpan);
  };
}
