import { z } from 'zod';
import { toCaptionCue } from './captions';
import { getCueSpan, getPlainText, type Cue } from './cue';
import { findOverlaps } from './overlaps';
import { getSpanDuration } from './span';

/** A limit of 0 is switched off. */
export const qualityRulesSchema = z.object({
  charactersPerSecond: z.number().nonnegative(),
  lineLength: z.int().nonnegative(),
  lines: z.int().nonnegative(),
  shortestMs: z.int().nonnegative(),
  longestMs: z.int().nonnegative(),
  gapFrames: z.int().nonnegative(),
});

export type QualityRules = z.infer<typeof qualityRulesSchema>;

const createPreset = (...[charactersPerSecond, lineLength, lines, shortestMs, longestMs, gapFrames]: number[]) => ({
  charactersPerSecond,
  lineLength,
  lines,
  shortestMs,
  longestMs,
  gapFrames,
});

export const QUALITY_PRESETS = {
  // A signed sentence often runs past 7 s, and the next may follow with no pause.
  Signing: createPreset(25, 42, 2, 833, 0, 0),
  'Netflix English': createPreset(20, 42, 2, 833, 7000, 2),
  Amazon: createPreset(17, 42, 2, 1000, 7000, 2),
  Arte: createPreset(20, 40, 2, 1000, 10_000, 5),
  'Overlaps only': createPreset(0, 0, 0, 0, 0, 0),
} satisfies Record<string, QualityRules>;

export type QualityViolation = 'overlap' | 'order' | 'gap' | 'short' | 'fast' | 'long' | 'lines';

export interface QualityWarning {
  violation: QualityViolation;
  message: string;
}

export interface QualityContext {
  rules: QualityRules;
  frameMs: number;
  durationMs: number;
  /** The language of the main text, for line breaks. */
  language?: string;
}

const graphemes = new Intl.Segmenter();

/** Counts grapheme clusters, spaces included. */
export const countCharacters = (text: string): number =>
  /^[ -˿]*$/.test(text) ? text.length : [...graphemes.segment(text)].length;

const lineLengthCache = new WeakMap<Cue['text'], number[]>();

export function getLineLengths(cue: Cue): number[] {
  let lengths = lineLengthCache.get(cue.text);
  if (!lengths) lineLengthCache.set(cue.text, (lengths = getPlainText(cue).split('\n').map(countCharacters)));
  return lengths;
}

export const countCueCharacters = (cue: Cue): number =>
  getLineLengths(cue).reduce((total, length) => total + length, 0);

/** Characters per second, rounded up. */
export const getReadingSpeed = (cue: Cue): number =>
  Math.ceil((1000 * countCueCharacters(cue)) / Math.max(1, getSpanDuration(getCueSpan(cue))));

export const getMinGapMs = ({ rules, frameMs }: QualityContext): number => Math.floor(rules.gapFrames * frameMs);

export const getReadingTimeMs = (cue: Cue, { charactersPerSecond }: QualityRules): number =>
  charactersPerSecond && Math.ceil((1000 * countCueCharacters(cue)) / charactersPerSecond);

export function getLayoutWarning(cue: Cue, rules: QualityRules): string | undefined {
  const lengths = getLineLengths(cue);
  const maxLineLength = lengths.reduce((max, length) => Math.max(max, length));
  if (rules.lineLength && maxLineLength > rules.lineLength)
    return `Line too long: ${maxLineLength} of ${rules.lineLength}`;
  if (rules.lines && lengths.length > rules.lines) return `Too many lines: ${lengths.length} of ${rules.lines}`;
  return undefined;
}

/** Returns the first warning of `check` for the cue's main text, or else for one of its captions, with the language tag. */
export function findTextWarning(cue: Cue, check: (cue: Cue) => string | undefined): string | undefined {
  const mainWarning = check(cue);
  if (mainWarning) return mainWarning;
  for (const language in cue.captions) {
    const warning = check(toCaptionCue(cue, language));
    if (warning) return `${warning} (${language})`;
  }
  return undefined;
}

/** The warnings that depend only on the cue and the next one. A fix of the cue can remove these. */
export function getLocalWarnings(cues: readonly Cue[], index: number, context: QualityContext): QualityWarning[] {
  const { rules } = context;
  const cue = cues[index];
  const length = getSpanDuration(getCueSpan(cue));
  const gap = index + 1 < cues.length ? getCueSpan(cues[index + 1]).start - getCueSpan(cue).end : Infinity;
  const warnings: QualityWarning[] = [];
  const addWarning = (violation: QualityViolation, message: string) => warnings.push({ violation, message });

  if (gap < 0 && getCueSpan(cues[index + 1]).end <= getCueSpan(cue).start && length > 0)
    addWarning('order', 'Comes after the next cue');
  else if (gap < 0) addWarning('overlap', 'Overlaps the next cue');
  else if (gap < getMinGapMs(context)) addWarning('gap', 'Too close to the next cue');
  if (length < Math.max(rules.shortestMs, 1)) addWarning('short', 'Too short');
  else {
    const speed = findTextWarning(cue, (text) =>
      length < getReadingTimeMs(text, rules) ? `Too fast: ${getReadingSpeed(text)} characters a second` : undefined,
    );
    if (speed) addWarning('fast', speed);
  }
  if (rules.longestMs && length > rules.longestMs) addWarning('long', 'Too long');
  const layout = findTextWarning(cue, (text) => getLayoutWarning(text, rules));
  if (layout) addWarning('lines', layout);
  return warnings;
}

/** An overlap is reported on every cue that takes part in it, and a short gap on the earlier cue. */
export function getCueWarnings(cues: readonly Cue[], index: number, context: QualityContext): QualityWarning[] {
  const warnings = getLocalWarnings(cues, index, context);
  const otherIndex = findOverlaps(cues).get(index);
  if (otherIndex === undefined || warnings.some(({ violation }) => violation === 'overlap')) return warnings;
  const message = otherIndex === index - 1 ? 'Overlaps the previous cue' : `Overlaps cue ${otherIndex + 1}`;
  return [{ violation: 'overlap', message }, ...warnings];
}
