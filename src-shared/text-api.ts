import type { StyledText } from './styled-text';
import type { ReferenceTier, TextCue } from './subtitles';

/** What the source subtitles hold besides times and plain text. */
export interface SourceDetails {
  /** By source index. A cue with no style, position or speaker is absent. */
  styles: Map<number, StyledText>;
  tiers: ReferenceTier[];
}

/** Its text may contain style tags. */
export interface TimedCaption extends TextCue {
  isDraft?: boolean;
}

/** Subtitles give `captions`, and a script gives `lines`. */
export type CaptionFile = { name: string; detectedLanguage?: string; warnings: string[] } & (
  { captions: TimedCaption[] } | { lines: string[] }
);

export interface CaptionApi {
  getSourceDetails(): Promise<SourceDetails | undefined>;
  /** Returns undefined if `text` is too short to tell. */
  detectLanguage(text: string): Promise<string | undefined>;
  /** Prompts for subtitles or a script. */
  readCaptionFile(): Promise<CaptionFile | undefined>;
}

export interface SpellingApi {
  /** Returns undefined if there is no dictionary for `language`. */
  findMisspelledWords(language: string, words: string[]): Promise<string[] | undefined>;
  getSpellingSuggestions(language: string, word: string): Promise<string[]>;
  /** Prompts for a Hunspell dictionary. Returns whether one was imported. */
  importDictionary(language: string): Promise<boolean>;
}
