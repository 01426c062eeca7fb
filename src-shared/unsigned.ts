import type { CueToAlign } from './alignment';

const SOUND_LABELS = /\[[^[\]]*\]|\([^()]*\)|（[^（）]*）|【[^【】]*】|\*[^*]*\*/g;
const LYRICS_PATTERN = /^[\s-]*[♪♫♬♩]|[♪♫♬♩]\s*$|^#\s/u;
const CREDIT_PATTERN = /^(subtitles|subtitled|subtitling|captions|captioned|captioning) (by|provided by)\b/i;

/** The words that an interpreter would sign: the text without labels such as `[music]` and `(laughs)`. */
export const stripSoundLabels = (text: string): string => text.replace(SOUND_LABELS, ' ').trim();

/** Returns `signed` if it is set. Otherwise sound labels, song lyrics, credits and empty cues are not signed. */
export function isSigned({ text, signed }: Pick<CueToAlign, 'text' | 'signed'>): boolean {
  return (
    signed ?? (/[\p{L}\p{N}]/u.test(stripSoundLabels(text)) && !LYRICS_PATTERN.test(text) && !CREDIT_PATTERN.test(text))
  );
}
