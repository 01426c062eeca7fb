import { UserError } from '../../src-shared/errors';
import type { CueToExport } from '../../src-shared/subtitles';
import { padTwoDigits } from './timestamps';
import { isTextUnchanged, styleEditedCue } from '../../src-shared/cue-styles';
import type { FileCue, SubtitleReadContext, StyledCue, SubtitleDocument, SubtitleWriteContext } from './document';
import { checkLimit } from './limits';
import { assignCuesToSlots, hasSameStructure, type PlacedCue } from './splice';
import {
  BLOCK_FIELD_OFFSETS,
  STL_BLOCK_BYTES,
  readBlockTime,
  readBlockTimecode,
  STL_HEADER_BYTES,
  readHeaderField,
  LAST_BLOCK_CODE,
} from './stl-blocks';
import { numberCues, setBlockTime, setHeaderFields, createTextBlocks, USER_DATA_CODE } from './stl-blocks';
import {
  createCharacterTable,
  findUnsupportedCharacter,
  readStlText,
  CHARACTER_TABLE_COUNT,
  writeStlText,
  type CharacterTable,
} from './stl-text';
import {
  getPositionColumn,
  getLineText,
  toPlainText,
  toNumpadPosition,
  quantizeRow,
  getPositionRow,
  type StyledText,
} from '../../src-shared/styled-text';
import { timecodeToMs, createIntegerFrameRate, type FrameRate, type Timecode } from '../../src-shared/timecode';

const TELETEXT_ROWS = 23;
const TELETEXT_CHARACTERS = 36;
const LOWEST_ROW = 22;
const PAL = createIntegerFrameRate(25);

/** The standard defines 25 and 30, which means NTSC drop-frame timecode. Programs also write 23, 24 and 50. */
function parseFrameRate(diskFormat: string): FrameRate {
  const fps = Number(diskFormat.slice(3, 5));
  if (fps === 23) return { nominal: 24, actual: 24_000 / 1001, dropped: 0 };
  return fps === 29 || fps === 30
    ? { nominal: 30, actual: 30_000 / 1001, dropped: 2 }
    : createIntegerFrameRate(fps || 25);
}

interface BlockGroup {
  from: number;
  blocks: Buffer[];
}

const isText = (block: Buffer) =>
  block[BLOCK_FIELD_OFFSETS.extension] !== USER_DATA_CODE && block[BLOCK_FIELD_OFFSETS.isComment] !== 1;

function groupBlocks(file: Buffer, context: SubtitleReadContext): BlockGroup[] {
  const groups: BlockGroup[] = [];
  for (let from = STL_HEADER_BYTES; from + STL_BLOCK_BYTES <= file.length; from += STL_BLOCK_BYTES) {
    const block = file.subarray(from, from + STL_BLOCK_BYTES);
    const last = groups.at(-1)?.blocks.at(-1);
    const continues =
      last?.[BLOCK_FIELD_OFFSETS.extension] !== LAST_BLOCK_CODE &&
      last?.readUInt16LE(BLOCK_FIELD_OFFSETS.number) === block.readUInt16LE(BLOCK_FIELD_OFFSETS.number);
    if (continues) groups[groups.length - 1].blocks.push(block);
    else checkLimit(context.name, 'cues', groups.push({ from, blocks: [block] }));
  }
  return groups;
}

function checkCharacters(cues: CueToExport[], table: CharacterTable, output: string): void {
  for (const [index, { text }] of cues.entries()) {
    const missing = findUnsupportedCharacter(text, table);
    if (missing)
      throw new UserError(
        `Cannot write ${output}: this EBU STL file cannot hold the "${missing}" of cue ${index + 1}.`,
      );
  }
}

function getTopRow({ lines, position }: StyledText): number {
  const lowest = Math.max(1, LOWEST_ROW - 2 * Math.max(lines.length - 1, 0));
  return [lowest, Math.ceil(lowest / 2), 1][getPositionRow(position)];
}

export function readStl(file: Buffer, context: SubtitleReadContext, encoding?: string): SubtitleDocument {
  if (file.length < STL_HEADER_BYTES) throw new UserError(`${context.name} is cut short within its header.`);
  const frameRate = parseFrameRate(readHeaderField(file, 'diskFormat'));
  const table = createCharacterTable(Number(readHeaderField(file, 'characterTable')), encoding);
  const isTeletext = /[12]/.test(readHeaderField(file, 'displayStandard'));
  const rows = isTeletext ? TELETEXT_ROWS : Number(readHeaderField(file, 'maxRows')) || TELETEXT_ROWS;
  const groups = groupBlocks(file, context);
  const trailingBytes = file.subarray(file.length - ((file.length - STL_HEADER_BYTES) % STL_BLOCK_BYTES));
  if (trailingBytes.length > 2)
    context.warn(file.length - trailingBytes.length, 'the file is cut short, so its last cue is left out');

  const cues: (FileCue & BlockGroup & { to: number; first: Buffer; styled: StyledText })[] = [];
  for (const { from, blocks } of groups) {
    const cueTextBlocks = blocks.filter(isText);
    const [first] = cueTextBlocks;
    if (!first) continue;
    const lines = readStlText(
      Buffer.concat(cueTextBlocks.map((block) => block.subarray(BLOCK_FIELD_OFFSETS.text))),
      table,
    );
    const column =
      first[BLOCK_FIELD_OFFSETS.justification] === 1 ? 0 : first[BLOCK_FIELD_OFFSETS.justification] === 3 ? 2 : 1;
    const styled = {
      lines,
      position: toNumpadPosition(quantizeRow((first[BLOCK_FIELD_OFFSETS.row] + lines.length) / rows), column),
    };
    const [start, end] = [readBlockTime(first, 'start', frameRate), readBlockTime(first, 'end', frameRate)];
    cues.push({
      start,
      end,
      text: toPlainText(styled),
      from,
      to: from + blocks.length * STL_BLOCK_BYTES,
      blocks,
      first,
      styled,
    });
  }

  function rewriteCue({ cue, isOriginal }: PlacedCue, neighbour: Buffer, output: string): Buffer[] {
    const sourceCue = cue.sourceIndex === undefined ? undefined : cues[cue.sourceIndex];
    let blocks: Buffer[] = sourceCue?.blocks.map((block) => Buffer.from(block)) ?? [];
    if (!isTextUnchanged(cue, sourceCue?.text)) {
      const styled = styleEditedCue(cue, sourceCue?.styled);
      const template = Buffer.from(sourceCue?.first ?? neighbour);
      if (sourceCue?.styled.lines.length !== styled.lines.length && rows === TELETEXT_ROWS)
        template[BLOCK_FIELD_OFFSETS.row] = getTopRow(styled);
      if (!isOriginal) template[BLOCK_FIELD_OFFSETS.cumulative] = 0;
      const metadataBlocks = isOriginal
        ? blocks.filter((block) => !isText(block) && block[BLOCK_FIELD_OFFSETS.extension] !== LAST_BLOCK_CODE)
        : [];
      blocks = [...metadataBlocks, ...createTextBlocks(template, writeStlText(styled, table, isTeletext), output)];
    }
    if (cue.position !== undefined) {
      for (const block of blocks.filter(isText)) {
        block[BLOCK_FIELD_OFFSETS.row] = Math.floor((getTopRow(styleEditedCue(cue)) * rows) / TELETEXT_ROWS);
        block[BLOCK_FIELD_OFFSETS.justification] = getPositionColumn(cue.position) + 1;
      }
    }
    for (const edge of ['start', 'end'] as const) {
      if (sourceCue?.[edge] !== cue[edge])
        for (const block of blocks) setBlockTime(block, edge, cue[edge], frameRate, output);
    }
    return blocks;
  }

  function rewrite(list: CueToExport[], { output }: SubtitleWriteContext): Uint8Array {
    checkCharacters(
      list.map((cue) => (cue.text === cues[cue.sourceIndex ?? -1]?.text ? { ...cue, text: '' } : cue)),
      table,
      output,
    );
    const placed = assignCuesToSlots(cues, list);
    let slot = 0;
    const written = groups.flatMap(({ from, blocks }) => {
      if (cues[slot]?.from !== from) return [blocks.map((block) => Buffer.from(block))];
      const { first } = cues[slot];
      return placed[slot++].map((cue) => rewriteCue(cue, first, output));
    });
    const header = Buffer.from(file.subarray(0, STL_HEADER_BYTES));
    if (!hasSameStructure(list, cues.length)) numberCues(header, written, output);
    if (list[0]?.start !== cues[0]?.start) setFirstCue(header, written);
    return Buffer.concat([header, ...written.flat(), trailingBytes]);
  }

  const start = /^(\d\d)(\d\d)(\d\d)(\d\d)$/.exec(readHeaderField(file, 'programmeStart'))?.slice(1).map(Number);
  const programmeStart = start && timecodeToMs(start as Timecode, frameRate);
  return { cues, getStyledText: (index) => cues[index].styled, rewrite, programmeStart, frameRate };
}

function setFirstCue(header: Buffer, cues: Buffer[][]): void {
  if (cues.length > 0)
    setHeaderFields(header, { firstCue: readBlockTimecode(cues[0][0], 'start').map(padTwoDigits).join('') });
}

/** Writes teletext subtitles, or open ones if a line is too long for teletext or has italics. */
export function writeStl(inputCues: Iterable<StyledCue>, { output }: SubtitleWriteContext): Uint8Array {
  const cues = [...inputCues];
  const allText = [...new Set(cues.flatMap(({ text }) => [...text]))].join('');
  const tables = Array.from({ length: CHARACTER_TABLE_COUNT }, (_, number) => createCharacterTable(number));
  const tableNumber = Math.max(
    0,
    tables.findIndex((table) => !findUnsupportedCharacter(allText, table)),
  );
  if (findUnsupportedCharacter(allText, tables[tableNumber])) checkCharacters(cues, tables[0], output);
  const lines = cues.flatMap(({ styled }) => styled.lines);
  const maxLineLength = lines.reduce((max, line) => Math.max(max, getLineText(line).length), 0);
  const isTeletext =
    maxLineLength <= TELETEXT_CHARACTERS && !lines.flat().some(({ style }) => style.italic || style.underline);

  const written = cues.map((cue) => {
    const template = new Uint8Array(BLOCK_FIELD_OFFSETS.text);
    for (const edge of ['start', 'end'] as const) setBlockTime(template, edge, cue[edge], PAL, output);
    template[BLOCK_FIELD_OFFSETS.row] = getTopRow(cue.styled);
    template[BLOCK_FIELD_OFFSETS.justification] = getPositionColumn(cue.styled.position) + 1;
    return createTextBlocks(template, writeStlText(cue.styled, tables[tableNumber], isTeletext), output);
  });
  const today = new Date().toISOString().slice(2, 10).replaceAll('-', '');
  const header = setHeaderFields(Buffer.alloc(STL_HEADER_BYTES, ' '), {
    codePage: 850,
    diskFormat: 'STL25.01',
    displayStandard: isTeletext ? 1 : 0,
    characterTable: tableNumber,
    language: 0,
    dates: `${today}${today}00`,
    groupCount: 1,
    maxColumns: Math.min(Math.max(maxLineLength, 40), 99),
    maxRows: TELETEXT_ROWS,
    timecodeStatus: 1,
    programmeStart: 0,
    firstCue: 0,
    disks: 11,
  });
  numberCues(header, written, output);
  setFirstCue(header, written);
  return Buffer.concat([header, ...written.flat()]);
}
