import { sum } from './numbers';
import type { Span } from './span';
import { getExtension } from './subtitles';
import { stripSoundLabels } from './unsigned';

export const SCRIPT_EXTENSIONS = ['txt', 'docx'];
/** The reader rejects these with advice. */
export const UNSUPPORTED_SCRIPT_EXTENSIONS = ['doc', 'rtf', 'odt', 'pdf', 'pages'];

export const isScriptName = (name: string): boolean =>
  [...SCRIPT_EXTENSIONS, ...UNSUPPORTED_SCRIPT_EXTENSIONS].includes(getExtension(name));

export interface ScriptCue {
  text: string;
  /** False for a heading, or a part of a stage direction. Otherwise it is inferred from `text`. */
  signed?: false;
}

/** Untimed text, split into cues. */
export interface Script {
  /** The file's base name. */
  name: string;
  /** A hash of the file's content. */
  fingerprint: string;
  cues: ScriptCue[];
}

export const isScript = (captions: { cues: unknown[] }): captions is Script => 'fingerprint' in captions;

const NAME_WORD = String.raw`[\p{Lu}\p{Lo}][\p{L}\p{M}\p{N}.'’-]{0,24}`;

/** Up to four capitalised words or numbers, then an optional remark such as `(V.O.)`. */
export const SPEAKER_NAME = String.raw`${NAME_WORD}(?:[ /](?:${NAME_WORD}|#?\d{1,2}|&)){0,3}(?: ?\([^()]{1,30}\))?`;

const SPEAKER_LABEL = new RegExp(String.raw`^${SPEAKER_NAME} ?(?::\s+|：\s*)(?=\S)`, 'u');

export const hasSpeakerLabel = (text: string): boolean => SPEAKER_LABEL.test(text);

/** The words that are spoken and signed: `text` on one line, without its speaker label and stage directions. */
export const getSpokenText = (text: string): string =>
  stripSoundLabels(text.replace(SPEAKER_LABEL, '')).replaceAll(/\s+/g, ' ');

/** Divides the video by text length. These spans stand in until the script is aligned. */
export function createPlaceholderSpans(cues: readonly ScriptCue[], durationMs: number): Span[] {
  const totalLength = sum(cues.map(({ text }) => text.length));
  let length = 0;
  return cues.map(({ text }) => {
    const start = Math.floor((durationMs * length) / totalLength);
    length += text.length;
    return { start, end: Math.max(start + 1, Math.floor((durationMs * length) / totalLength)) };
  });
}
