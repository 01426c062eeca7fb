import { UserError } from '../../../src-shared/errors';
import type { ScriptLine } from './lines';

/** The fields of mammoth's document tree that are read. */
interface DocxElement {
  type: string;
  children?: DocxElement[];
  value?: string;
  styleName?: string | null;
  isStrikethrough?: boolean;
  colSpan?: number;
}

const HEADING_STYLE = /^(title|subtitle|heading \d)$/i;
const CONTENTS_STYLE = /^toc /i;
/** Column headers of production scripts. */
const SPOKEN_COLUMN =
  /^(audio|dialog(ue)?|di[aá]logo|text[eo]?|script|gui[oó]n|narration|narraci[oó]n|voice.?over|v\.?o\.?|speech|transcript|captions?|subtitles?|lines?|sound)\b/i;
const SPEAKER_COLUMN = /^(speaker|character|name|who|role|personaje|locutor)\b/i;
const MAX_HEADER_LENGTH = 30;
const MAX_SPEAKER_LENGTH = 30;

function getText({ type, children = [], value = '', isStrikethrough }: DocxElement): string {
  if (type === 'tab') return '\t';
  if (type === 'break') return '\n';
  return isStrikethrough ? '' : value + children.map(getText).join(type === 'tableCell' ? '\n' : '');
}

/** Returns the indices of the columns that hold the speaker and the spoken text, or -1. */
function findColumns(rows: string[][]): { speaker: number; spoken: number; hasHeader: boolean } {
  const [header = []] = rows;
  const isHeaderSized = header.length > 1 && header.every((cell) => cell.length <= MAX_HEADER_LENGTH);
  // "Line" may head the line numbers, so of several candidates the column with the most text wins.
  const getLength = (column: number): number => rows.reduce((total, row) => total + (row[column]?.length ?? 0), 0);
  const spoken = [...header.keys()]
    .filter((column) => isHeaderSized && SPOKEN_COLUMN.test(header[column]))
    .sort((a, b) => getLength(b) - getLength(a))
    .at(0);
  if (spoken !== undefined)
    return { speaker: header.findIndex((cell) => SPEAKER_COLUMN.test(cell)), spoken, hasHeader: true };
  const hasSpeakerColumn =
    rows.every(
      (row) => row.length === 2 && /^([^\d.!?][^!?]*)?$/.test(row[0]) && row[0].length <= MAX_SPEAKER_LENGTH,
    ) && getLength(0) < getLength(1);
  return hasSpeakerColumn ? { speaker: 0, spoken: 1, hasHeader: false } : { speaker: -1, spoken: -1, hasHeader: false };
}

function readTable({ children: rows = [] }: DocxElement, warn: (message: string) => void): ScriptLine[] {
  const cellRows = rows.map(({ children = [] }) =>
    children.flatMap((cell) => [cell, ...Array<undefined>((cell.colSpan ?? 1) - 1)]),
  );
  const texts = cellRows.map((cells) => cells.map((cell) => (cell ? getText(cell).trim() : '')));
  const { speaker, spoken, hasHeader } = findColumns(texts);
  const readCell = (cell?: DocxElement): ScriptLine[] => (cell ? readBlocks(cell, warn) : []);
  if (spoken < 0) {
    // A cell without letters holds a shot number or a time.
    return cellRows.flatMap((cells, row) => cells.filter((_, i) => /\p{L}/u.test(texts[row][i])).flatMap(readCell));
  }
  if (hasHeader && texts[0].length > (speaker < 0 ? 1 : 2))
    warn(`of a table's columns, only “${texts[0][spoken]}” is read as captions`);
  return cellRows.flatMap((cells, row) => {
    if (hasHeader && row === 0) return [];
    const lines = readCell(cells[spoken]).filter(({ text }) => text.trim());
    const name = texts[row][speaker]?.replace(/\s*:$/, '');
    return name && lines.length > 0 ? lines.with(0, { text: `${name}: ${lines[0].text}` }) : lines;
  });
}

function readBlocks(element: DocxElement, warn: (message: string) => void): ScriptLine[] {
  if (element.type === 'table') return readTable(element, warn);
  if (element.type !== 'paragraph') return (element.children ?? []).flatMap((child) => readBlocks(child, warn));
  const styleName = element.styleName ?? '';
  if (CONTENTS_STYLE.test(styleName)) return [];
  return getText(element)
    .split('\n')
    .map((text) => ({ text, isHeading: HEADING_STYLE.test(styleName) }));
}

/** Reads the body as if tracked changes were accepted, without comments, footnotes and struck-out text. */
export async function readDocxLines(
  buffer: Buffer,
  name: string,
  warn: (message: string) => void,
): Promise<ScriptLine[]> {
  const { default: mammoth } = await import('mammoth');
  let body: DocxElement = { type: 'document' };
  const transformDocument = (document: DocxElement): DocxElement => {
    body = document;
    // Only the tree is needed, so nothing is left to convert.
    return { ...document, children: [] };
  };
  await mammoth.convertToHtml({ buffer }, { transformDocument }).catch((cause: unknown) => {
    throw new UserError(`Cannot read ${name}: it is damaged, or is not a Word document.`, { cause });
  });
  return readBlocks(body, warn);
}
