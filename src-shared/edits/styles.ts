import { isDraft, type Cue } from '../cue';
import { canHaveStyleTags, getCueMarkup, hasInlineStyles } from '../cue-markup';
import { formatStyleTags, hasStyleTags, parseStyleTags, sliceRuns, type TaggedRun } from '../style-tags';
import { BOTTOM_CENTER_POSITION, type StyledText } from '../styled-text';
import { setUserText } from './text';

/** Offsets in the plain text. */
export interface TextRange {
  start: number;
  end: number;
}

/** An undefined `color` removes the colour. */
export type StyleChange = { emphasis: string; isEnabled: boolean } | { color: string | undefined };

const FULL_RANGE: TextRange = { start: 0, end: Infinity };

/** Whether all visible characters of `markup` in `range` have the emphasis with this tag letter. */
export function hasEmphasis(markup: string, emphasis: string, { start, end } = FULL_RANGE): boolean {
  const runs = sliceRuns(parseStyleTags(markup), start, end).filter(({ text }) => text.trim());
  return runs.length > 0 && runs.every(({ emphases }) => emphases.has(emphasis));
}

export function applyStyleChange(markup: string, change: StyleChange, { start, end } = FULL_RANGE): string {
  const changeRun = (run: TaggedRun): TaggedRun => {
    if ('color' in change) return { ...run, color: change.color };
    const changed = new Set([change.emphasis]);
    return { ...run, emphases: change.isEnabled ? run.emphases.union(changed) : run.emphases.difference(changed) };
  };
  const runs = parseStyleTags(markup);
  return formatStyleTags([
    ...sliceRuns(runs, 0, start),
    ...sliceRuns(runs, start, end).map(changeRun),
    ...sliceRuns(runs, end),
  ]);
}

/** The inverse of `getCueMarkup`: `markup` becomes the user's text, and its tags the cue's only styles. */
export function setCueMarkup(cue: Cue, markup: string, source?: StyledText): Cue {
  const edited = setUserText(cue, markup);
  return hasInlineStyles(source) && canHaveStyleTags(cue) ? { ...edited, replacesStyles: true } : edited;
}

/** Writes the source's styles into the cue's text as balanced tags, so that a split or a merge keeps them. */
export function inlineSourceStyles(cue: Cue, source?: StyledText): Cue {
  const markup = getCueMarkup(cue, source);
  return isDraft(cue) || !canHaveStyleTags(cue) || !hasStyleTags(markup) ? cue : setCueMarkup(cue, markup, source);
}

/** A value that equals the source's is not stored. */
export const setCuePosition = (cue: Cue, position: number, source?: StyledText): Cue => ({
  ...cue,
  position: position === (source?.position ?? BOTTOM_CENTER_POSITION) ? undefined : position,
});

export const setCueSpeaker = (cue: Cue, speaker: string, source?: StyledText): Cue => ({
  ...cue,
  speaker: speaker === (source?.speaker ?? '') ? undefined : speaker,
});

/** Replaces a plain-text range of `markup`. The new text takes the style of the range's first character. */
export function replaceStyledRange(markup: string, { start, end }: TextRange, text: string): string {
  const runs = parseStyleTags(markup);
  const [first] = sliceRuns(runs, start, end);
  return formatStyleTags([...sliceRuns(runs, 0, start), { ...first, text }, ...sliceRuns(runs, end)]);
}
