// Encodes the text of one cue as a pop-on caption of CEA-608.
import {
  getPositionColumn,
  getPositionRow,
  type StyledText,
  type TextRun,
  type TextStyle,
} from '../../src-shared/styled-text';
import {
  BASIC_CHARACTERS,
  COLUMN_COUNT,
  COMMANDS,
  EXTENDED_CHARACTERS,
  INDENT_FLAG,
  isControlCode,
  ITALIC_STYLE_INDEX,
  MID_ROW_BASE,
  PREAMBLE_BASES,
  ROW_COUNT,
  SPECIAL_CHARACTERS,
  STYLE_COLORS,
  TAB_OFFSET_BASE,
} from './cea608-codes';

interface Cell {
  character: string;
  styleIndex: number;
}

const MAX_CAPTION_ROWS = 4;
const SUBSTITUTES: Record<string, string | undefined> = {
  '…': '...',
  '–': '-',
  '’': "'",
  '„': '"',
  '♫': '♪',
  '€': 'EUR',
};
const CODES_BY_CHARACTER = new Map(
  [...EXTENDED_CHARACTERS, ...SPECIAL_CHARACTERS, ...BASIC_CHARACTERS].map(([code, character]) => [character, code]),
);

const encodeStyle = ({ italic, underline, color }: TextStyle): number =>
  (italic ? ITALIC_STYLE_INDEX : 2 * Math.max(0, STYLE_COLORS.indexOf(color))) + (underline ? 1 : 0);

const toCells = (line: TextRun[]): Cell[] =>
  line.flatMap(({ text, style }) =>
    [...text.replace(/\s/g, ' ').replace(/[^ -~]/g, (character) => SUBSTITUTES[character] ?? character)].map(
      (character) => ({ character, styleIndex: encodeStyle(style) }),
    ),
  );

/** Breaks at the spaces that give the fewest rows, of similar length. */
function wrapCells(cells: Cell[]): Cell[][] {
  const rows: Cell[][] = [];
  let start = 0;
  while (cells.length - start > COLUMN_COUNT) {
    const window = cells.slice(start, start + COLUMN_COUNT + 1).map(({ character }) => character);
    const remainingLength = cells.length - start;
    const balanced = remainingLength <= 2 * COLUMN_COUNT ? window.indexOf(' ', Math.floor(remainingLength / 2)) : -1;
    const spaceIndex = balanced > 0 ? balanced : window.lastIndexOf(' ');
    rows.push(cells.slice(start, start + (spaceIndex > 0 ? spaceIndex : COLUMN_COUNT)));
    start += spaceIndex > 0 ? spaceIndex + 1 : COLUMN_COUNT;
  }
  return [...rows, cells.slice(start)];
}

function layOutRows(lines: Cell[][]): Cell[][] {
  const rows = lines.flatMap(wrapCells);
  if (rows.length <= MAX_CAPTION_ROWS && !(lines.length === 2 && rows.length === 4)) return rows;
  const isDialogue = lines.slice(1).some(([first]) => first.character === '-' || first.character === '>');
  if (rows.length <= MAX_CAPTION_ROWS && isDialogue) return rows;
  return wrapCells(lines.flatMap((line) => [{ character: ' ', styleIndex: 0 }, ...line]).slice(1));
}

/** Returns control codes and single bytes. A style can change only in place of a space. */
function encodeRow(cells: Cell[], row: number, positionColumn: number): number[] {
  let styleIndex = cells[0].styleIndex;
  const column = Math.floor(((COLUMN_COUNT - cells.length) * positionColumn) / 2);
  const needsMidRowCode = styleIndex > 0 && column > 0;
  const indent = needsMidRowCode ? column - 1 : column;
  const codes = [
    PREAMBLE_BASES[row] + (column === 0 ? styleIndex : INDENT_FLAG + 2 * Math.floor(indent / 4)),
    ...(indent % 4 > 0 ? [TAB_OFFSET_BASE + (indent % 4)] : []),
    ...(needsMidRowCode ? [MID_ROW_BASE + styleIndex] : []),
  ];
  cells.forEach(({ character }, index) => {
    const code = CODES_BY_CHARACTER.get(character) ?? 0;
    const nextStyleIndex = cells[index + 1]?.styleIndex ?? styleIndex;
    if (character === ' ' && nextStyleIndex !== styleIndex) codes.push(MID_ROW_BASE + (styleIndex = nextStyleIndex));
    else if (!EXTENDED_CHARACTERS.has(code)) codes.push(code);
    else codes.push((/^[a-z]/i.exec(character.normalize('NFD'))?.[0] ?? '-').charCodeAt(0), code);
  });
  return codes;
}

/**
 * Returns the codes that load `styled` into the non-displayed memory, in groups that must be sent in consecutive
 * frames. `createError` receives the reason why the text cannot be encoded.
 */
export function encodeCaption({ lines, position }: StyledText, createError: (reason: string) => Error): number[][] {
  const cellLines = lines.map(toCells);
  const unsupported = cellLines.flat().find(({ character }) => !CODES_BY_CHARACTER.has(character));
  if (unsupported) throw createError(`has the character "${unsupported.character}", which CEA-608 lacks`);
  const rows = layOutRows(cellLines);
  if (rows.length > MAX_CAPTION_ROWS)
    throw createError(`does not fit in ${MAX_CAPTION_ROWS} rows of ${COLUMN_COUNT} characters. Split it`);
  const firstRow = Math.floor(((2 - getPositionRow(position)) * (ROW_COUNT - rows.length)) / 2);
  const groups: number[][] = [];
  let unpaired: number[] | undefined;
  for (const code of [
    COMMANDS.eraseNonDisplayedMemory,
    COMMANDS.resumeCaptionLoading,
    ...rows.flatMap((cells, index) => encodeRow(cells, firstRow + index, getPositionColumn(position))),
  ]) {
    if (isControlCode(code)) {
      groups.push([code, code]);
      unpaired = undefined;
    } else if (unpaired) {
      unpaired[0] |= code;
      unpaired = undefined;
    } else {
      groups.push((unpaired = [code << 8]));
    }
  }
  return groups;
}
