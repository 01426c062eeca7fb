// The HTML-like markup that SRT, WebVTT and SBV files use, including non-standard tags.
import { decodeHTMLStrict } from 'entities/decode';
import { applyOverrides, type MarkupState } from './ass-markup';
import { parseColor } from '../../src-shared/colors';
import {
  EMPHASIS_BY_TAG,
  splitRunsIntoLines,
  PLAIN_STYLE,
  toPlainText,
  normalizeCueText,
} from '../../src-shared/styled-text';
import type { TextRun, TextStyle, StyledText } from '../../src-shared/styled-text';

type Emphasis = (typeof EMPHASIS_BY_TAG)[keyof typeof EMPHASIS_BY_TAG];

const EMPHASIS_TAGS: Record<string, Emphasis | undefined> = {
  ...EMPHASIS_BY_TAG,
  em: 'italic',
  italic: 'italic',
  strong: 'bold',
  bold: 'bold',
  underline: 'underline',
};

export const WORD_TIMESTAMP_PATTERN = /<((?:\d{1,4}:)?\d\d:\d\d\.\d{3})>/g;

// Only known tags match: `<Enter>` and `3 < 5` are text.
const TOKEN = new RegExp(
  [
    String.raw`<(/?)(${Object.keys(EMPHASIS_TAGS).join('|')}|br|ruby|rt)(?:\.[^\s<>]*)? ?/?>`,
    String.raw`<(/?)(font|span|c|v|lang)([ \t.][^<>\r\n]*)?>`,
    String.raw`\{(/?)([ibu])\}`,
    String.raw`\{\\[^{}\r\n]*\}`,
    WORD_TIMESTAMP_PATTERN.source,
  ].join('|'),
  'gi',
);
const MAY_HAVE_MARKUP = /[<{&]/;
const NO_CLASSES = new Map<string, string>();

function getTagColor(details: string, classColors: Map<string, string>): string | undefined {
  if (!details.startsWith('.')) return /(?<![-\w])color\s*[=:]\s*["']?([#\w]+)/i.exec(details)?.[1];
  const colors = details
    .trim()
    .split('.')
    .map((name) => classColors.get(name));
  return colors.findLast(Boolean);
}

export function readTags(markup: string, classColors = NO_CLASSES): StyledText {
  const state: MarkupState = { style: PLAIN_STYLE };
  const outerColors: TextStyle['color'][] = [];
  const speakers = new Set<string>();
  const runs: TextRun[] = [];
  const addRun = (text: string) => text && runs.push({ text: decodeHTMLStrict(text), style: state.style });
  let cursor = 0;
  for (const match of markup.matchAll(TOKEN)) {
    addRun(markup.slice(cursor, match.index));
    cursor = match.index + match[0].length;
    const isClosingTag = Boolean(match[1] ?? match[3] ?? match[6]);
    const name = (match[2] ?? match[4] ?? match[7] ?? '').toLowerCase();
    const details = match[5] ?? '';
    const emphasis = EMPHASIS_TAGS[name];
    if (emphasis) state.style = { ...state.style, [emphasis]: !isClosingTag };
    else if (name === 'br') addRun('\n');
    else if (name === 'v' && !isClosingTag) speakers.add(decodeHTMLStrict(details.replace(/^\S*/, '')).trim());
    else if (match[0].startsWith('{\\')) applyOverrides(match[0], state);
    else if (name === 'font' || name === 'span' || name === 'c') {
      const color = getTagColor(details, classColors);
      if (isClosingTag) state.style = { ...state.style, color: outerColors.pop() };
      else outerColors.push(state.style.color);
      if (color) state.style = { ...state.style, color: parseColor(color) };
    }
  }
  addRun(markup.slice(cursor));
  return {
    lines: splitRunsIntoLines(runs),
    position: state.position,
    speaker: speakers.size === 1 ? [...speakers][0] : undefined,
  };
}

export const hasTags = (markup: string): boolean => MAY_HAVE_MARKUP.test(markup);

export const stripTags = (markup: string): string =>
  hasTags(markup) ? toPlainText(readTags(markup)) : normalizeCueText(markup);

export const toCharacterReference = (character: string): string => `&#${character.codePointAt(0)};`;

/** Most SRT players show a character reference as it is, so this escapes only what would be taken for markup. */
export function escapeTags(text: string): string {
  if (!hasTags(text)) return text;
  const isReference = (candidate: string) => decodeHTMLStrict(candidate) !== candidate;
  const escaped = text.replace(/&#?\w+;/g, (found) => (isReference(found) ? `&amp;${found.slice(1)}` : found));
  return text.search(TOKEN) < 0 ? escaped : escaped.replaceAll('<', '&lt;').replaceAll('{', toCharacterReference);
}

export function wrapTextInEmphasis(text: string, style: TextStyle, letters: (keyof typeof EMPHASIS_BY_TAG)[]): string {
  if (style === PLAIN_STYLE) return text;
  return letters.reduce(
    (inner, letter) => (style[EMPHASIS_BY_TAG[letter]] ? `<${letter}>${inner}</${letter}>` : inner),
    text,
  );
}
