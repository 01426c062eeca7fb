// The code tables of CEA-608, for channel CC1. A code is two 7-bit bytes, without their parity bits.
import { BASIC_COLORS } from '../../src-shared/colors';

export const ROW_COUNT = 15;
export const COLUMN_COUNT = 32;

export const COMMANDS = {
  resumeCaptionLoading: 0x1420,
  backspace: 0x1421,
  deleteToEndOfRow: 0x1424,
  rollUp2: 0x1425,
  rollUp3: 0x1426,
  rollUp4: 0x1427,
  resumeDirectCaptioning: 0x1429,
  textRestart: 0x142a,
  resumeTextDisplay: 0x142b,
  eraseDisplayedMemory: 0x142c,
  carriageReturn: 0x142d,
  eraseNonDisplayedMemory: 0x142e,
  endOfCaption: 0x142f,
} as const;

/** Add the offset, from 1 to 3 columns. */
export const TAB_OFFSET_BASE = 0x1720;
/** Add the style index. A mid-row code occupies one cell. */
export const MID_ROW_BASE = 0x1120;
/** By row, from the top. Add a style index, or `INDENT_FLAG` and half the column, which is a multiple of 4. */
export const PREAMBLE_BASES = [
  0x1140, 0x1160, 0x1240, 0x1260, 0x1540, 0x1560, 0x1640, 0x1660, 0x1740, 0x1760, 0x1040, 0x1340, 0x1360, 0x1440,
  0x1460,
];
export const INDENT_FLAG = 0x10;

/** A style index is twice the index of a colour, or `ITALIC_STYLE_INDEX`, plus 1 for underlining. */
export const STYLE_COLORS = [
  undefined,
  ...(['lime', 'blue', 'cyan', 'red', 'yellow', 'magenta'] as const).map((name) => BASIC_COLORS[name]),
];
export const ITALIC_STYLE_INDEX = 14;

const createTable = (firstCode: number, characters: string): [number, string][] =>
  [...characters].map((character, index) => [firstCode + index, character]);

/** One byte each. */
export const BASIC_CHARACTERS = new Map(
  createTable(0x20, ` !"#$%&'()á+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[é]íóúabcdefghijklmnopqrstuvwxyzç÷Ññ█`),
);
export const SPECIAL_CHARACTERS = new Map(createTable(0x1130, '®°½¿™¢£♪à èâêîôû'));
/** Each replaces the preceding basic character, which is a fallback for older decoders. */
export const EXTENDED_CHARACTERS = new Map([
  ...createTable(0x1220, 'ÁÉÓÚÜü‘¡*’—©℠•“”ÀÂÇÈÊËëÎÏïÔÙùÛ«»'),
  ...createTable(0x1320, 'ÃãÍÌìÒòÕõ{}\\^_|~ÄäÖöß¥¤¦ÅåØø┌┐└┘'),
]);

export const isControlCode = (code: number): boolean => code >= 0x1000 && code < 0x2000;
