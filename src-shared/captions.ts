// The text of cues in a project's extra languages. It is stored on the cue, so it shares the cue's times.
import { getCueText, type Caption, type Cue } from './cue';

export const getCaptionText = (cue: Cue, language: string): string => cue.captions?.[language]?.text ?? '';

export const isCaptionDraft = (cue: Cue, language: string): boolean => cue.captions?.[language]?.draft === true;

/** The cue has text in the main language, and none in `language`. */
export const lacksCaption = (cue: Cue, language: string): boolean =>
  getCaptionText(cue, language).trim() === '' && getCueText(cue) !== '';

/** An undefined or empty `caption` removes the language from the cue. */
export function setCaption(cue: Cue, language: string, caption: Caption | undefined): Cue {
  const { [language]: previous, ...others } = cue.captions ?? {};
  if (!previous && !caption?.text) return cue;
  const captions = caption?.text ? { ...others, [language]: caption } : others;
  return { ...cue, captions: Object.keys(captions).length > 0 ? captions : undefined };
}

export const acceptCaption = (cue: Cue, language: string): Cue =>
  isCaptionDraft(cue, language) ? setCaption(cue, language, { text: getCaptionText(cue, language) }) : cue;

/** Returns a cue whose main text is the caption in `language`, for functions that only read a cue. */
export const toCaptionCue = (cue: Cue, language: string): Cue => ({
  ...cue,
  text: { edited: getCaptionText(cue, language) },
  replacesStyles: true,
});
