import { getCueText, isBlank, isDraft, getUserText, type Cue } from '../cue';
import { setUserText } from './text';
import { updateCues, type CueIdSet } from './timing';

export const acceptDrafts = (cues: readonly Cue[], ids: CueIdSet): Cue[] =>
  updateCues(cues, ids, (cue) => (isDraft(cue) && !isBlank(cue) ? setUserText(cue, getCueText(cue)) : cue));

/** Displays hypothesis `rank` as the draft. The user's text is retained until the draft is accepted. */
export const selectHypothesis = (cues: readonly Cue[], id: number, rank: number): Cue[] =>
  updateCues(cues, new Set([id]), (cue) => {
    const draft = cue.translation?.choices[rank];
    if (!cue.translation || draft === undefined) return cue;
    return {
      ...cue,
      text: { ...cue.text, draft, ...(cue.text.edited !== undefined && { draftFirst: true }) },
      translation: { ...cue.translation, picked: rank || undefined },
    };
  });

/** Restores each cue's previous text. A cue that had none becomes blank. */
export const discardDrafts = (cues: readonly Cue[], ids: CueIdSet): Cue[] =>
  updateCues(cues, ids, (cue) => {
    if (!isDraft(cue)) return cue;
    const userText = getUserText(cue);
    return userText ? setUserText(cue, userText) : { ...cue, text: { prior: cue.text.prior, draft: '' } };
  });
