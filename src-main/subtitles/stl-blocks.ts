// The layout of EBU Tech 3264: a GSI header, then fixed-size TTI blocks, one or more per cue.
import { UserError } from '../../src-shared/errors';
import type { Span } from '../../src-shared/span';
import { PADDING_BYTE } from './stl-text';
import { msToTimecode, timecodeToMs, type FrameRate, type Timecode } from '../../src-shared/timecode';

export const STL_HEADER_BYTES = 1024;
export const STL_BLOCK_BYTES = 128;
export const LAST_BLOCK_CODE = 0xff;
export const USER_DATA_CODE = 0xfe;
const MAX_CUES = 65_535;
const MAX_BLOCKS = 99_999;
const MAX_BLOCKS_IN_CUE = 0xf0;

/** Each field's offset and length. */
const HEADER_FIELDS = {
  codePage: [0, 3],
  diskFormat: [3, 8],
  displayStandard: [11, 1],
  characterTable: [12, 2],
  language: [14, 2],
  dates: [224, 14],
  blockCount: [238, 5],
  cueCount: [243, 5],
  groupCount: [248, 3],
  maxColumns: [251, 2],
  maxRows: [253, 2],
  timecodeStatus: [255, 1],
  programmeStart: [256, 8],
  firstCue: [264, 8],
  disks: [272, 2],
};
type HeaderField = keyof typeof HEADER_FIELDS;

export const BLOCK_FIELD_OFFSETS = {
  number: 1,
  extension: 3,
  cumulative: 4,
  start: 5,
  end: 9,
  row: 13,
  justification: 14,
  isComment: 15,
  text: 16,
};
const TEXT_BYTES = STL_BLOCK_BYTES - BLOCK_FIELD_OFFSETS.text;

export const readHeaderField = (file: Buffer, name: HeaderField): string =>
  file.toString('latin1', HEADER_FIELDS[name][0], HEADER_FIELDS[name][0] + HEADER_FIELDS[name][1]);

export function setHeaderFields(header: Buffer, values: Partial<Record<HeaderField, string | number>>): Buffer {
  for (const [name, value] of Object.entries(values)) {
    const [offset, length] = HEADER_FIELDS[name as HeaderField];
    header.write(String(value).padStart(length, '0'), offset, length, 'latin1');
  }
  return header;
}

export const readBlockTimecode = (block: Uint8Array, edge: keyof Span) =>
  [...block.subarray(BLOCK_FIELD_OFFSETS[edge], BLOCK_FIELD_OFFSETS[edge] + 4)] as Timecode;

export const readBlockTime = (block: Uint8Array, edge: keyof Span, rate: FrameRate): number =>
  timecodeToMs(readBlockTimecode(block, edge), rate);

export function setBlockTime(block: Uint8Array, edge: keyof Span, ms: number, rate: FrameRate, output: string): void {
  const timecode = msToTimecode(ms, rate);
  if (timecode[0] > 23) throw new UserError(`Cannot write ${output}: EBU STL has no times past 24 hours.`);
  block.set(timecode, BLOCK_FIELD_OFFSETS[edge]);
}

/**
 * Splits `text` over as many blocks as needed, each with the fields of `template`. The last has at least one padding
 * byte.
 */
export function createTextBlocks(template: Uint8Array, text: Uint8Array, output: string): Buffer[] {
  const count = Math.floor(text.length / TEXT_BYTES) + 1;
  if (count > MAX_BLOCKS_IN_CUE) throw new UserError(`Cannot write ${output}: a cue is too long for EBU STL.`);
  return Array.from({ length: count }, (_, index) => {
    const block = Buffer.allocUnsafe(STL_BLOCK_BYTES).fill(PADDING_BYTE);
    block.set(template.subarray(0, BLOCK_FIELD_OFFSETS.text));
    block.set(text.subarray(index * TEXT_BYTES, (index + 1) * TEXT_BYTES), BLOCK_FIELD_OFFSETS.text);
    block[BLOCK_FIELD_OFFSETS.extension] = index === count - 1 ? LAST_BLOCK_CODE : index;
    return block;
  });
}

/** Numbers the cues, each a list of blocks, and counts them in the header. */
export function numberCues(header: Buffer, cues: Buffer[][], output: string): void {
  const blockCount = cues.flat().length;
  if (cues.length > MAX_CUES || blockCount > MAX_BLOCKS) {
    throw new UserError(`Cannot write ${output}: EBU STL holds at most ${MAX_CUES.toLocaleString('en')} cues.`);
  }
  cues.forEach((blocks, index) =>
    blocks.forEach((block) => block.writeUInt16LE(index + 1, BLOCK_FIELD_OFFSETS.number)),
  );
  setHeaderFields(header, { blockCount, cueCount: cues.length });
}
