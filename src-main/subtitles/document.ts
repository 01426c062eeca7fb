import type { LanguageTrack, ReferenceTier, SelectOption, CueToExport, TextCue } from '../../src-shared/subtitles';
import type { StyledText } from '../../src-shared/styled-text';
import type { FrameRate } from '../../src-shared/timecode';

/** A cue in the file's time base. */
export interface FileCue extends TextCue {
  /** Start offset in the file: in characters, or in bytes for a binary format. */
  from: number;
}

export interface StyledCue extends CueToExport {
  styled: StyledText;
}

export interface SubtitleReadContext {
  name: string;
  tier?: string;
  videoName?: string;
  /** Both name the line that holds `offset`. */
  warn(offset: number, message: string): void;
  error(offset: number, message: string): Error;
}

export interface SubtitleWriteContext {
  output: string;
  video?: string;
  forPlayer?: boolean;
  /** The video's frame rate, for a new iTT file. */
  fps?: number;
  /** The language tag of the cues, for TTML. */
  language?: string;
  /** Further languages, for EAF: a tier each. */
  extraTracks?: LanguageTrack[];
  /** Reports an edited cue whose karaoke tags or word timestamps could not be kept. */
  onWordTimesLost?(cue: CueToExport): void;
  warn(message: string): void;
}

/** A parsed subtitle file that can be serialised again with edited cues. */
export interface SubtitleDocument {
  cues: FileCue[];
  getStyledText(index: number): StyledText;
  /** Changes only what differs from `cues`. */
  rewrite(cues: CueToExport[], context: SubtitleWriteContext): string | Uint8Array;
  /** From the file's header, in milliseconds. */
  programmeStart?: number;
  frameRate?: FrameRate;
  /** The file's times are timecodes that count frames at `frameRate`. */
  usesTimecodes?: boolean;
  tiers?: SelectOption[];
  tier?: string;
  /** The EAF tiers that `cues` was not read from, and that Signcue did not derive from it. */
  getOtherTiers?(): ReferenceTier[];
}

export const quoteExcerpt = (text: string): string => JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
