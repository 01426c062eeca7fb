import { UserError } from './errors';
import type { Span } from './span';

export const SUBTITLE_FORMATS = ['srt', 'vtt', 'ass', 'ssa', 'ttml', 'stl', 'sbv', 'scc', 'sami', 'eaf'] as const;

export type SubtitleFormat = (typeof SUBTITLE_FORMATS)[number];
export type ExportFormat = SubtitleFormat | 'csv' | 'json';

/** The first extension is the default. */
export const EXPORT_FORMATS: Record<ExportFormat, { name: string; extensions: string[] }> = {
  srt: { name: 'SubRip', extensions: ['srt'] },
  vtt: { name: 'WebVTT', extensions: ['vtt', 'webvtt'] },
  ass: { name: 'Advanced SubStation Alpha', extensions: ['ass'] },
  ssa: { name: 'SubStation Alpha', extensions: ['ssa'] },
  ttml: { name: 'TTML', extensions: ['ttml', 'dfxp', 'itt', 'xml'] },
  stl: { name: 'EBU STL', extensions: ['stl'] },
  sbv: { name: 'YouTube SBV', extensions: ['sbv'] },
  scc: { name: 'Scenarist SCC', extensions: ['scc'] },
  sami: { name: 'SAMI', extensions: ['smi', 'sami'] },
  eaf: { name: 'ELAN', extensions: ['eaf'] },
  csv: { name: 'CSV', extensions: ['csv'] },
  json: { name: 'JSON', extensions: ['json'] },
};

export const SUBTITLE_EXTENSIONS = SUBTITLE_FORMATS.flatMap((format) => EXPORT_FORMATS[format].extensions);

export const getExtension = (path: string): string => /\.([^./\\]+)$/.exec(path)?.[1].toLowerCase() ?? '';

export const getFormatFromPath = (path: string): ExportFormat | undefined =>
  (Object.keys(EXPORT_FORMATS) as ExportFormat[]).find((key) =>
    EXPORT_FORMATS[key].extensions.includes(getExtension(path)),
  );

export interface SelectOption {
  value: string;
  label: string;
}

/** The encodings that are detected, and that a menu offers. */
export const TEXT_ENCODINGS: SelectOption[] = Object.entries({
  'utf-8': 'Unicode (UTF-8)',
  'utf-16-le': 'Unicode (UTF-16 LE)',
  'utf-16-be': 'Unicode (UTF-16 BE)',
  'utf-32-le': 'Unicode (UTF-32 LE)',
  'utf-32-be': 'Unicode (UTF-32 BE)',
  'windows-1252': 'Western (Windows)',
  'iso8859-15': 'Western (ISO)',
  'windows-1250': 'Central European (Windows)',
  'iso-8859-2': 'Central European (ISO)',
  'windows-1251': 'Cyrillic (Windows)',
  'koi8-r': 'Cyrillic (KOI8-R)',
  'windows-1253': 'Greek',
  'windows-1254': 'Turkish',
  'windows-1255': 'Hebrew',
  'windows-1256': 'Arabic',
  'windows-1257': 'Baltic',
  'windows-1258': 'Vietnamese',
  cp874: 'Thai',
  cp932: 'Japanese (Shift JIS)',
  'euc-jp': 'Japanese (EUC)',
  gb18030: 'Chinese, simplified',
  big5: 'Chinese, traditional',
  cp949: 'Korean',
}).map(([value, label]) => ({ value, label }));

export interface TextCue extends Span {
  /** Plain text without markup, with a line feed between lines. */
  text: string;
}

export interface CueToExport extends TextCue {
  /** Which of the source's cues this one comes from. It keeps that cue's style and position. */
  sourceIndex?: number;
  /** `text` with the style tags that the user typed, if there are any. */
  taggedText?: string;
  /**
   * By default the tags add to the source cue's styles. With `replace`, they are the only styles. With `base`, for text
   * in another language, they add only to what the source file's style sheet gives the cue.
   */
  styleMode?: 'replace' | 'base';
  /** These override the source cue's. An empty speaker removes it. */
  position?: number;
  speaker?: string;
  /** No one has checked the text. If absent, the name of the source file decides. */
  isDraft?: boolean;
  /** For the tiers of an EAF file. */
  prior?: Span;
  predicted?: Span;
}

/** An ELAN tier that the editor shows, but does not edit. */
export interface ReferenceTier {
  name: string;
  annotations: TextCue[];
}

/** The cues of one caption language. */
export interface LanguageTrack {
  language: string;
  cues: CueToExport[];
}

/** Several subtitle files, tiers or tracks match, and there is no safe default. */
export class AmbiguousInputError extends UserError {
  constructor(
    message: string,
    readonly option: 'subtitles' | 'tier' | 'track',
    readonly choices: SelectOption[],
  ) {
    super(`${message} ${choices.map(({ label }) => label).join('; ')}.`, {
      hint: option === 'subtitles' ? 'Name one after the video.' : `Choose one with --${option}.`,
    });
  }
}
