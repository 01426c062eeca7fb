export interface TextStyle {
  italic?: boolean;
  bold?: boolean;
  underline?: boolean;
  strike?: boolean;
  /** `#rrggbb` */
  color?: string;
}

export interface TextRun {
  text: string;
  style: TextStyle;
}

/** The markup that is preserved in a conversion between formats. */
export interface StyledText {
  lines: TextRun[][];
  /** As on a number pad: 2 is the bottom centre, 7 the top left. */
  position?: number;
  speaker?: string;
}

/** The letters are those of both HTML's tags and ASS's overrides. */
export const EMPHASIS_BY_TAG = { i: 'italic', b: 'bold', u: 'underline', s: 'strike' } as const;
const EMPHASIS_KEYS = Object.values(EMPHASIS_BY_TAG);
export const PLAIN_STYLE: TextStyle = {};
export const BOTTOM_CENTER_POSITION = 2;

/** Rows count from the bottom and columns from the left, both from 0 to 2. */
export const toNumpadPosition = (row: number, column: number): number => 3 * row + column + 1;
export const getPositionRow = (position = BOTTOM_CENTER_POSITION): number => Math.floor((position - 1) / 3);
export const getPositionColumn = (position = BOTTOM_CENTER_POSITION): number => (position - 1) % 3;
/** Maps `yFraction` (0 at the top of the frame, 1 at the bottom) to a position row. */
export const quantizeRow = (yFraction: number): number => (yFraction < 0.35 ? 2 : yFraction < 0.6 ? 1 : 0);

const isSameStyle = (a: TextStyle, b: TextStyle): boolean =>
  a === b || (a.color === b.color && EMPHASIS_KEYS.every((key) => !a[key] === !b[key]));

// eslint-disable-next-line no-control-regex
const CONTROLS = /[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;
const MAY_COMPOSE = /[^\n -\u02ff]/;
const LOOSE_BREAK = /\r|\n(?:\s|(?<=\s\n))/;
const BREAK = /[\r\n]/;

const cleanCharacters = (text: string): string =>
  MAY_COMPOSE.test(text) ? text.replace(CONTROLS, '\ufffd').normalize() : text;

/** Removes blank lines, trims each line and composes accents (NFC). */
export function normalizeCueText(text: string): string {
  if (!LOOSE_BREAK.test(text)) return cleanCharacters(text.trim());
  const lines = text.split(BREAK).map((line) => line.trim());
  return cleanCharacters(lines.filter(Boolean).join('\n'));
}

function trimLine(line: TextRun[]): TextRun[] {
  while (line.length > 0 && line[line.length - 1].text.trim() === '') line.pop();
  if (line.length === 0) return line;
  const first = line.findIndex(({ text }) => text.trim() !== '');
  line[first].text = line[first].text.trimStart();
  line[line.length - 1].text = line[line.length - 1].text.trimEnd();
  for (const run of line) run.text = cleanCharacters(run.text);
  return first > 0 ? line.slice(first) : line;
}

/** Splits runs into lines, normalised as by `normalizeCueText`. */
export function splitRunsIntoLines(runs: TextRun[]): TextRun[][] {
  let line: TextRun[] = [];
  const lines = [line];
  for (const { text, style } of runs) {
    for (let from = 0, to; from <= text.length; from = to + 1) {
      const breakAt = text.slice(from).search(BREAK);
      to = breakAt < 0 ? text.length : from + breakAt;
      const last = line.at(-1);
      if (last && isSameStyle(last.style, style)) last.text += text.slice(from, to);
      else if (to > from) line.push({ text: text.slice(from, to), style });
      if (breakAt >= 0) lines.push((line = []));
    }
  }
  return lines.map(trimLine).filter((runs) => runs.length > 0);
}

/** `text` must already be normalised. */
export function fromPlainText(text: string, style = PLAIN_STYLE): StyledText {
  const lines: TextRun[][] = [];
  for (let from = 0, to; from < text.length; from = to) {
    to = text.indexOf('\n', from) + 1 || text.length + 1;
    lines.push([{ text: text.slice(from, to - 1), style }]);
  }
  return { lines, position: undefined, speaker: undefined };
}

export function writeRuns(line: TextRun[], writeRun: (run: TextRun) => string): string {
  let text = '';
  for (const run of line) text += writeRun(run);
  return text;
}

export const getLineText = (line: TextRun[]): string => writeRuns(line, (run) => run.text);

export const toPlainText = ({ lines }: StyledText): string => cleanCharacters(lines.map(getLineText).join('\n'));

/**
 * Applies the styles of `styled` to the edited `text`. The common prefix and suffix keep their styles, and inserted
 * text takes the style at the edit.
 */
export function transferStyles(styled: StyledText, text: string): StyledText {
  const runs = styled.lines.flatMap((line) => [...line, { text: ' ', style: line[line.length - 1].style }]);
  const old = runs.flatMap((run) => [...run.text].map((character) => ({ character, style: run.style }))).slice(0, -1);
  const oldText = old.map(({ character }) => character).join('');
  const flatText = text.replaceAll('\n', ' ');
  const flat = [...flatText];
  const found = oldText.indexOf(flatText);
  const skipped = found > 0 ? [...oldText.slice(0, found)].length : 0;
  let prefixLength = 0;
  let suffixLength = 0;
  while (prefixLength < flat.length && flat[prefixLength] === old[skipped + prefixLength]?.character) prefixLength++;
  while (
    prefixLength + suffixLength < Math.min(flat.length, old.length) &&
    flat.at(-1 - suffixLength) === old.at(-1 - suffixLength)?.character
  )
    suffixLength++;
  const getOldIndex = (index: number) =>
    index >= flat.length - suffixLength ? index + old.length - flat.length : skipped + Math.min(index, prefixLength);
  const getStyle = (index: number) => old[Math.min(getOldIndex(index), old.length - 1)]?.style ?? PLAIN_STYLE;
  return {
    ...styled,
    lines: splitRunsIntoLines([...text].map((character, index) => ({ text: character, style: getStyle(index) }))),
  };
}
