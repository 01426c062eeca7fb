import { BASIC_COLORS, parseColor } from '../../src-shared/colors';
import {
  BOTTOM_CENTER_POSITION,
  EMPHASIS_BY_TAG,
  splitRunsIntoLines,
  PLAIN_STYLE,
  toPlainText,
  writeRuns,
  type TextRun,
  type TextStyle,
  type StyledText,
} from '../../src-shared/styled-text';
import { TIME_ANCHOR, type WordTimes } from './word-times';

export interface MarkupState {
  style: TextStyle;
  position?: number;
  /** What follows is a vector drawing, not words. */
  drawing?: boolean;
}

const OVERRIDE = /\\(?:([ibusp]|an|a)(\d*)(?![a-z])|1?c(?![a-z])([^\\}]*)|(r)[^\\}]*)/g;
const KARAOKE = /\\(?:k[fot]?|K)\d+(?:\.\d+)?/g;
const TOKEN = /\\\u2060|\\[{}Nnh]|\{[^{}]*\}/g;
const ESCAPES: Record<string, string> = { '\\N': '\n', '\\h': '\u00a0', '\\{': '{', '\\}': '}', '\\\u2060': '\\' };

const swapRedAndBlue = (digits: string): string => digits.slice(4) + digits.slice(2, 4) + digits.slice(0, 2);

/** Reads `&HBBGGRR&`, or SSA's decimal. */
export function parseAssColor(text: string): string | undefined {
  const value = /^\s*&?H/i.test(text) ? parseInt(text.replace(/&?H/i, ''), 16) : parseInt(text, 10);
  if (Number.isNaN(value)) return undefined;
  return parseColor(swapRedAndBlue((value & 0xffffff).toString(16).padStart(6, '0')));
}

/** SSA counts 1 to 3 along the bottom, 5 to 7 along the top and 9 to 11 in the middle. */
const SSA_ALIGNMENTS = [0, 1, 2, 3, 9, 10, 11, 5, 6, 7];

export function parseAlignment(value: number, isSsa: boolean): number | undefined {
  const position = isSsa ? SSA_ALIGNMENTS.indexOf(value) : value;
  return position >= 1 && position <= 9 ? position : undefined;
}

const formatAlignment = (position: number, isSsa: boolean): string =>
  isSsa ? `{\\a${SSA_ALIGNMENTS[position]}}` : `{\\an${position}}`;

export const formatPositionOverride = (position = BOTTOM_CENTER_POSITION, isSsa = false): string =>
  position === BOTTOM_CENTER_POSITION ? '' : formatAlignment(position, isSsa);

export function applyOverrides(block: string, state: MarkupState, base = PLAIN_STYLE): void {
  // `matchAll` copies its pattern on every call, which costs more than the search.
  for (let match; (match = OVERRIDE.exec(block));) {
    const [, name, value, color, reset] = match;
    if (reset) state.style = base;
    else if (color !== undefined) state.style = { ...state.style, color: color ? parseAssColor(color) : base.color };
    else if (name === 'p') state.drawing = Number(value) > 0;
    else if (name === 'an' || name === 'a') state.position = parseAlignment(Number(value), name === 'a');
    else {
      const key = EMPHASIS_BY_TAG[name as keyof typeof EMPHASIS_BY_TAG];
      // Bold may be a font weight.
      state.style = { ...state.style, [key]: value ? value === '1' || Number(value) >= 600 : base[key] };
    }
  }
}

export function readAssMarkup(markup: string, base: MarkupState, softBreak: string): StyledText {
  const state = { ...base };
  const runs: TextRun[] = [];
  const addRun = (text: string) => state.drawing || runs.push({ text, style: state.style });
  let cursor = 0;
  for (let match; (match = TOKEN.exec(markup));) {
    const { 0: token, index } = match;
    addRun(markup.slice(cursor, index));
    if (token[0] === '{') applyOverrides(token, state, base.style);
    else addRun(ESCAPES[token] ?? softBreak);
    cursor = index + token.length;
  }
  addRun(markup.slice(cursor));
  return { lines: splitRunsIntoLines(runs), position: state.position };
}

/** Undefined if `markup` has no karaoke tag. */
export function readKaraoke(markup: string, softBreak: string): WordTimes | undefined {
  const tags: string[] = [];
  const anchored = markup.replace(TOKEN, (token) => {
    const match = token.match(KARAOKE) ?? [];
    for (const tag of match) tags.push(`{${tag}}`);
    return token + TIME_ANCHOR.repeat(match.length);
  });
  if (tags.length === 0) return undefined;
  return { anchoredText: toPlainText(readAssMarkup(anchored, { style: PLAIN_STYLE }, softBreak)), tags };
}

/**
 * Returns what an edited line must keep that `writeAssMarkup` does not write: leading position, font and fade
 * overrides, and comments.
 */
export function extractOverridesAndComments(markup: string): string {
  const opening = /^(?:\{[^{}]*\})*/.exec(markup)?.[0] ?? '';
  const comments =
    markup
      .slice(opening.length)
      .match(TOKEN)
      ?.filter((token) => !token.includes('\\')) ?? [];
  const overrides = opening.replace(OVERRIDE, (override, name) => (name?.[0] === 'a' ? override : ''));
  // Karaoke tags are written with the text, or not at all.
  return overrides.replace(KARAOKE, '').replaceAll('{}', '') + comments.join('');
}

/** Replaces the alignment and any absolute position in `markup`. The override is explicit, since the style has its own. */
export function replacePositionOverride(markup: string, position: number, isSsa: boolean): string {
  const unpositioned = markup.replace(/\{[^{}]*\}/g, (block) =>
    block.replace(/\\(?:an?\d+|(?:pos|move)\([^)]*\))/g, '').replace('{}', ''),
  );
  return formatAlignment(position, isSsa) + unpositioned;
}

function formatStyleChange(from: TextStyle, to: TextStyle, base: TextStyle): string {
  if (from === to) return '';
  let overrides = '';
  for (const [letter, key] of Object.entries(EMPHASIS_BY_TAG)) {
    if (!from[key] !== !to[key]) overrides += `\\${letter}${to[key] ? 1 : 0}`;
  }
  const { color = BASIC_COLORS.white } = to;
  if (from.color !== to.color)
    overrides += to.color === base.color ? '\\c' : `\\c&H${swapRedAndBlue(color.slice(1)).toUpperCase()}&`;
  return overrides && `{${overrides}}`;
}

// ASS has no escape for a backslash. An invisible word joiner (U+2060) separates it from the next character.
const escapeText = (text: string): string =>
  /[\\{}]/.test(text) ? text.replace(/\\(?=[Nnh{}\u2060]|$)/g, '\\\u2060').replace(/[{}]/g, '\\$&') : text;

/** Overrides are written where a run differs from `base`. */
export function writeAssMarkup({ lines }: StyledText, base = PLAIN_STYLE): string {
  let current = base;
  const writeRun = ({ text, style }: TextRun) => {
    const change = formatStyleChange(current, style, base);
    current = style;
    return change + escapeText(text);
  };
  return lines.map((line) => writeRuns(line, writeRun)).join('\\N') + formatStyleChange(current, base, base);
}
