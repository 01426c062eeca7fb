import { z } from 'zod';

export const timedWordSchema = z.object({
  /** With its punctuation, and with a leading space where the language has one, so words join by concatenation. */
  text: z.string(),
  start: z.int(),
  end: z.int(),
});

/** A recognised word, with its speech time in milliseconds from the video's first frame. */
export type TimedWord = z.infer<typeof timedWordSchema>;

export interface Transcript {
  /** In time order, without overlaps. Empty if the audio has no speech. */
  words: TimedWord[];
  /** The code of the main spoken language, such as `es`. Absent if the audio has no speech. */
  language?: string;
}

export interface SpeechOptions {
  /** A name in the model library, or a file. */
  speechModel?: string;
  /** A track number, counted from 1, or a track's language. Without it, the video's default track. */
  audioTrack?: number | string;
  /** The code or the English name of the spoken language. Without it, the language is detected. */
  language?: string;
  toEnglish?: boolean;
}

export interface SpeechApi {
  /** The timed words of the open video. `speechModel` must be a name in the library. */
  getTranscript(options: SpeechOptions): Promise<Transcript | undefined>;
}

/** The codes of the languages that every size of Whisper knows. */
export const SPOKEN_LANGUAGES = (
  'af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo fr gl gu ha haw he hi hr ' +
  'ht hu hy id is it ja jw ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn mr ms mt my ne nl nn no oc ' +
  'pa pl ps pt ro ru sa sd si sk sl sn so sq sr su sv sw ta te tg th tk tl tr tt uk ur uz vi yi yo zh'
).split(' ');

/** A regular expression's class of the scripts that are written without spaces. */
export const UNSPACED_CHARACTER = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]`;

export const joinWords = (words: readonly TimedWord[]): string =>
  words
    .map(({ text }) => text)
    .join('')
    .trim();
