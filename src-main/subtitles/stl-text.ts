// The text field of EBU Tech 3264: teletext control codes, and ISO 6937 or one of four ISO 8859 tables.
import { BASIC_COLORS, parseColor } from '../../src-shared/colors';
import { decodeBytes } from './encoding';
import {
  splitRunsIntoLines,
  PLAIN_STYLE,
  type TextRun,
  type TextStyle,
  type StyledText,
} from '../../src-shared/styled-text';

export const PADDING_BYTE = 0x8f;
const [END_BOX, START_BOX, DOUBLE_HEIGHT, SPACE, NEW_ROW] = [0x0a, 0x0b, 0x0d, 0x20, 0x8a];
const EMPHASIS_CODES = { italic: 0x80, underline: 0x82 } as const;
// Backgrounds do not carry over, and black would not show without its own.
const COLORS = Object.values(BASIC_COLORS).map((color, code) => (code > 0 ? parseColor(color) : undefined));
const FIRST_ACCENT = 0xc1;
const LAST_ACCENT = 0xcf;

// From 0xA0. Row C holds the accents, which come before their letter. A space stands for an unused code.
const ISO_6937 = [
  '\u00a0¡¢£$¥#§¤‘“«←↑→↓',
  '°±²³×µ¶·÷’”»¼½¾¿',
  ' \u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308 \u030a\u0327\u0332\u030b\u0328\u030c',
  '―¹®©™♪¬¦    ⅛⅜⅝⅞',
  'ΩÆĐªĦ ĲĿŁØŒºÞŦŊŉ',
  'ĸæđðħıĳŀłøœßþŧŋ\u00ad',
].join('');
const OTHER_TABLES = ['iso-8859-5', 'iso-8859-6', 'iso-8859-7', 'iso-8859-8'];
const FALLBACK_CHARACTERS = new Map(
  Object.entries({
    '…': '...',
    '–': '-',
    '—': '-',
    '‘': "'",
    '’': "'",
    '“': '"',
    '”': '"',
    '„': '"',
    '♫': '♪',
    '€': 'EUR',
    '\t': ' ',
    Ð: 'Đ',
  }),
);

export const CHARACTER_TABLE_COUNT = 1 + OTHER_TABLES.length;

export interface CharacterTable {
  characters: string;
  codes: Map<string, number>;
  hasAccents: boolean;
}

/** `number` is the header's: 0 for Latin, then Cyrillic, Arabic, Greek and Hebrew. */
export function createCharacterTable(
  number: number,
  encoding: string | undefined = OTHER_TABLES[number - 1],
): CharacterTable {
  const bytes = Uint8Array.from({ length: 256 }, (_, code) => code);
  const getLatinCharacters = () => String.fromCharCode(...bytes.subarray(0, 0xa0)) + ISO_6937.replaceAll(' ', '\ufffd');
  const characters = encoding ? decodeBytes(bytes, encoding) : getLatinCharacters();
  const printable = [...characters].map((character, code) => [character, code] as const);
  const codes = new Map(printable.filter(([character, code]) => (code & 0x7f) >= SPACE && character !== '\ufffd'));
  // The number sign and the dollar sign have two codes each. These are the ones of ASCII and of later ISO 6937.
  return { characters, codes: codes.set('#', 0x23).set('$', 0x24), hasAccents: !encoding };
}

export function readStlText(bytes: Uint8Array, { characters, hasAccents }: CharacterTable): TextRun[][] {
  const runs: TextRun[] = [];
  let [style, text, accent, afterSpace] = [PLAIN_STYLE, '', '', true];
  const applyStyle = (change: TextStyle) => {
    runs.push({ text, style });
    [style, text] = [{ ...style, ...change }, ''];
  };
  for (const code of bytes) {
    if (code <= SPACE) {
      // A control code occupies one cell, and spaces pad a row to its position.
      if (!afterSpace) text += ' ';
      afterSpace = true;
      if (code < COLORS.length) applyStyle({ color: COLORS[code] });
    } else if (code === NEW_ROW) {
      text += '\n';
      if (style.color) applyStyle({ color: undefined });
    } else if (code >= 0x7f && code < 0xa0) {
      if (code >> 1 === EMPHASIS_CODES.italic >> 1) applyStyle({ italic: code % 2 === 0 });
      if (code >> 1 === EMPHASIS_CODES.underline >> 1) applyStyle({ underline: code % 2 === 0 });
    } else if (hasAccents && code >= FIRST_ACCENT && code <= LAST_ACCENT) {
      accent = characters[code];
    } else {
      text += characters[code] + accent;
      [accent, afterSpace] = ['', false];
    }
  }
  return splitRunsIntoLines([...runs, { text, style }]);
}

function encodeCharacter(character: string, table: CharacterTable): number[] | undefined {
  const code = table.codes.get(character);
  if (code !== undefined) return table.hasAccents && code >= FIRST_ACCENT && code <= LAST_ACCENT ? undefined : [code];
  const fallback = FALLBACK_CHARACTERS.get(character);
  if (fallback) return [...fallback].map((part) => table.codes.get(part) ?? '#'.charCodeAt(0));
  const parts = [...character.normalize('NFD')].map((part) => table.codes.get(part));
  return table.hasAccents && parts.length === 2 && parts[0] && parts[1] ? [parts[1], parts[0]] : undefined;
}

export const findUnsupportedCharacter = (text: string, table: CharacterTable): string | undefined =>
  [...text].find((character) => character !== '\n' && !encodeCharacter(character, table));

function getNearestColorCode(color = BASIC_COLORS.white): number {
  const isBright = (offset: number) => Number(parseInt(color.slice(offset, offset + 2), 16) >= 0x80);
  return isBright(1) + 2 * isBright(3) + 4 * isBright(5) || getNearestColorCode();
}

function writeRow(line: TextRun[], table: CharacterTable, isTeletext: boolean, followsColor: boolean): number[] {
  let colorCode = getNearestColorCode(line[0].style.color);
  const codes = [
    ...(line[0].style.color || followsColor ? [colorCode] : []),
    ...(isTeletext ? [START_BOX, START_BOX] : []),
  ];
  for (const { text, style } of line) {
    const run = [...text].flatMap((character) => encodeCharacter(character, table) ?? []);
    // A colour code displays as a space, so it can only replace one.
    const targetColorCode = getNearestColorCode(style.color);
    if (targetColorCode !== colorCode && run[0] === SPACE) run[0] = colorCode = targetColorCode;
    if (targetColorCode !== colorCode && codes.at(-1) === SPACE) codes[codes.length - 1] = colorCode = targetColorCode;
    const emphases = Object.entries(EMPHASIS_CODES).flatMap(([name, on]) =>
      style[name as keyof TextStyle] ? [on] : [],
    );
    for (const code of [...emphases, ...run, ...emphases.map((on) => on + 1)]) codes.push(code);
  }
  return isTeletext ? [DOUBLE_HEIGHT, ...codes, END_BOX, END_BOX] : codes;
}

export function writeStlText({ lines }: StyledText, table: CharacterTable, isTeletext: boolean): Uint8Array {
  const rowBreak = isTeletext ? [NEW_ROW, NEW_ROW] : [NEW_ROW];
  // Teletext starts each row in white, but open subtitles carry a colour on.
  const followsColor = (index: number) => !isTeletext && Boolean(lines[index - 1]?.some(({ style }) => style.color));
  const rows = lines.map((line, index) => writeRow(line, table, isTeletext, followsColor(index)));
  return Uint8Array.from(rows.flatMap((row, index) => (index > 0 ? [...rowBreak, ...row] : row)));
}
