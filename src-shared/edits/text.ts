import { setCaption } from '../captions';
import { getCueText, isDraft, type Cue } from '../cue';
import { updateCues } from './timing';

/** Sets `text` as user-written, which overrides any draft. */
export function setUserText(cue: Cue, text: string): Cue {
  const { edited, draftFirst, ...sourceFields } = cue.text;
  return {
    ...cue,
    text:
      sourceFields.draft === undefined && text === sourceFields.prior
        ? sourceFields
        : { ...sourceFields, edited: text },
  };
}

/** For bulk changes that the user may not have read: a draft remains a draft. */
export const replaceDisplayedText = (cue: Cue, text: string): Cue =>
  isDraft(cue) ? { ...cue, text: { ...cue.text, draft: text } } : setUserText(cue, text);

export const setText = (cues: readonly Cue[], id: number, text: string): Cue[] =>
  updateCues(cues, new Set([id]), (cue) => setUserText(cue, text));

export interface TextSearchOptions {
  text: string;
  matchCase: boolean;
}

/** The search is plain text, except that a space also finds a line break. */
export const createSearchPattern = ({ text, matchCase }: TextSearchOptions): RegExp =>
  new RegExp(text.split(' ').map(RegExp.escape).join('\\s'), matchCase ? 'gu' : 'giu');

/** Replaces in the main text, and in the captions in `captionLanguage`. */
export function replaceText(
  cues: readonly Cue[],
  ids: ReadonlySet<number>,
  search: TextSearchOptions,
  replacement: string,
  captionLanguage?: string,
): Cue[] {
  const pattern = createSearchPattern(search);
  const replaceAll = (text: string): string => (search.text ? text.replace(pattern, () => replacement) : text);
  return updateCues(cues, ids, (cue) => {
    const replaced = replaceAll(getCueText(cue));
    const changed = replaced === getCueText(cue) ? cue : replaceDisplayedText(cue, replaced);
    const caption = captionLanguage && cue.captions?.[captionLanguage];
    return caption ? setCaption(changed, captionLanguage, { ...caption, text: replaceAll(caption.text) }) : changed;
  });
}
