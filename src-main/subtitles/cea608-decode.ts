// Decodes a channel of CEA-608 into cues: pop-on, paint-on and roll-up captions.
import {
  PLAIN_STYLE,
  quantizeRow,
  splitRunsIntoLines,
  toNumpadPosition,
  toPlainText,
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
import type { FileCue, StyledCue } from './document';

export interface TimedCode {
  time: number;
  /** Two bytes, with their parity bits. */
  code: number;
  /** Offset in the file, for warnings. */
  from?: number;
}

/** Each field carries two: CC1 and CC2 in field 1, CC3 and CC4 in field 2. */
export type DataChannel = 1 | 2;

export type DecodedCaption = StyledCue & FileCue;

/** Sparse rows of sparse cells. */
type CaptionMemory = (TextRun | undefined)[][];

const PARITY_MASK = 0x7f7f;
const SECOND_CHANNEL_FLAG = 0x0800;
/** Field 2 sends the commands with this first byte, where field 1 has 0x14. */
const FIELD_2_COMMAND_BASE = 0x1520;
/** Lower codes start or end a packet of extended data, such as the programme's name. */
const FIRST_CAPTION_CODE = 0x1000;
/** The duration of a last caption that is never erased. */
const UNERASED_DURATION_MS = 4000;
const EMPTY_CELL = { text: ' ', style: PLAIN_STYLE };

function decodeStyle(index: number, previousColor?: string): TextStyle {
  const italic = index >= ITALIC_STYLE_INDEX;
  return { italic, underline: index % 2 === 1, color: italic ? previousColor : STYLE_COLORS[index >> 1] };
}

class CaptionDecoder {
  readonly captions: DecodedCaption[] = [];
  private mode: 'popOn' | 'paintOn' | 'rollUp' | 'text' = 'popOn';
  private displayed: CaptionMemory = [];
  private nonDisplayed: CaptionMemory = [];
  private row = ROW_COUNT - 1;
  private column = 0;
  private style = PLAIN_STYLE;
  /** The channel to which the following characters belong. Undefined in extended data. */
  private currentChannel?: DataChannel = 1;
  private previousCode = 0;
  /** The code at which the displayed caption appeared. */
  private opening?: TimedCode;

  constructor(private readonly channel: DataChannel) {}

  /** Ends the displayed caption at `end`. */
  flushCaption(end: number): void {
    const { opening, displayed } = this;
    this.opening = undefined;
    if (!opening || end <= opening.time) return;
    const lines = splitRunsIntoLines(
      displayed.flatMap((cells) => [...Array.from(cells, (cell) => cell ?? EMPTY_CELL), { ...EMPTY_CELL, text: '\n' }]),
    );
    if (lines.length === 0) return;
    const positionRow = quantizeRow((displayed.length - 0.5) / ROW_COUNT);
    const styled = { lines, position: positionRow > 0 ? toNumpadPosition(positionRow, 1) : undefined };
    this.captions.push({ start: opening.time, end, text: toPlainText(styled), styled, from: opening.from ?? 0 });
  }

  decodeCode(timed: TimedCode): void {
    let code = timed.code & PARITY_MASK;
    if (code === 0) return;
    // Control codes are sent twice.
    const isRepeat = isControlCode(code) && code === this.previousCode;
    this.previousCode = isRepeat ? 0 : code;
    if (isControlCode(code)) {
      this.currentChannel = code & SECOND_CHANNEL_FLAG ? 2 : 1;
      code &= ~SECOND_CHANNEL_FLAG;
      if ((code & ~0x0f) === FIELD_2_COMMAND_BASE) code += COMMANDS.resumeCaptionLoading - FIELD_2_COMMAND_BASE;
    } else if (code > 0xff && code < FIRST_CAPTION_CODE) this.currentChannel = undefined;
    if (isRepeat || this.currentChannel !== this.channel) return;
    if (code >> 4 === COMMANDS.endOfCaption >> 4) this.runCommand(code, timed);
    else if (this.mode === 'text') return;
    else if (isControlCode(code)) this.decodeControlCode(code, timed);
    else for (const byte of [code >> 8, code & 0xff]) this.writeCharacter(BASIC_CHARACTERS.get(byte), timed);
  }

  private getCurrentRow(): CaptionMemory[number] {
    return ((this.mode === 'popOn' ? this.nonDisplayed : this.displayed)[this.row] ??= []);
  }

  private writeCharacter(text: string | undefined, timed: TimedCode): void {
    if (text === undefined) return;
    if (this.mode !== 'popOn') this.opening ??= timed;
    // Some files exceed the 32 columns. Their text is retained, up to twice that.
    this.getCurrentRow()[Math.min(this.column++, 2 * COLUMN_COUNT)] = { text, style: this.style };
  }

  private decodeControlCode(code: number, timed: TimedCode): void {
    const preambleRow = PREAMBLE_BASES.indexOf(code & ~0x1f);
    if (preambleRow >= 0) {
      if (this.mode === 'rollUp' && preambleRow !== this.row) this.eraseDisplay(timed);
      const isIndent = (code & INDENT_FLAG) !== 0;
      this.row = preambleRow;
      this.column = isIndent ? 2 * (code & 0x0e) : 0;
      this.style = decodeStyle(code & (isIndent ? 0x01 : 0x0f));
    } else if ((code & ~0x0f) === MID_ROW_BASE) {
      const style = decodeStyle(code & 0x0f, this.style.color);
      this.style = PLAIN_STYLE;
      // Next to a space, the code's own cell would double it.
      if (this.getCurrentRow()[this.column - 1]?.text !== ' ') this.writeCharacter(' ', timed);
      this.style = style;
    } else if ((code & ~0x03) === TAB_OFFSET_BASE) {
      this.column += code & 0x03;
    } else {
      if (EXTENDED_CHARACTERS.has(code)) this.column = Math.max(0, this.column - 1);
      this.writeCharacter(SPECIAL_CHARACTERS.get(code) ?? EXTENDED_CHARACTERS.get(code), timed);
    }
  }

  private eraseDisplay({ time }: TimedCode): void {
    this.flushCaption(time);
    this.displayed = [];
  }

  private runCommand(code: number, timed: TimedCode): void {
    switch (code) {
      case COMMANDS.resumeCaptionLoading:
        this.mode = 'popOn';
        break;
      case COMMANDS.resumeDirectCaptioning:
        this.flushCaption(timed.time);
        if (this.displayed.length > 0) this.opening = timed;
        this.mode = 'paintOn';
        break;
      case COMMANDS.rollUp2:
      case COMMANDS.rollUp3:
      case COMMANDS.rollUp4:
        if (this.mode === 'popOn' || this.mode === 'paintOn') {
          this.eraseDisplay(timed);
          [this.row, this.column] = [ROW_COUNT - 1, 0];
        }
        this.mode = 'rollUp';
        break;
      case COMMANDS.textRestart:
      case COMMANDS.resumeTextDisplay:
        this.mode = 'text';
        break;
      case COMMANDS.carriageReturn:
        if (this.mode !== 'rollUp') break;
        // Each row is one cue, so that no text is repeated.
        this.eraseDisplay(timed);
        [this.column, this.style] = [0, PLAIN_STYLE];
        break;
      case COMMANDS.backspace:
        if (this.mode !== 'text' && this.column > 0) this.getCurrentRow()[--this.column] = undefined;
        break;
      case COMMANDS.deleteToEndOfRow:
        if (this.mode !== 'text') this.getCurrentRow().splice(this.column);
        break;
      case COMMANDS.eraseDisplayedMemory:
        this.eraseDisplay(timed);
        break;
      case COMMANDS.eraseNonDisplayedMemory:
        this.nonDisplayed = [];
        break;
      case COMMANDS.endOfCaption:
        this.flushCaption(timed.time);
        [this.displayed, this.nonDisplayed] = [this.nonDisplayed, this.displayed];
        this.opening = timed;
        this.mode = 'popOn';
    }
  }
}

/** `codes` are those of one field, in presentation order. */
export function decodeCaptions(codes: Iterable<TimedCode>, channel: DataChannel = 1): DecodedCaption[] {
  const decoder = new CaptionDecoder(channel);
  let lastTime = 0;
  for (const timed of codes) {
    decoder.decodeCode(timed);
    if (timed.code & PARITY_MASK) lastTime = timed.time;
  }
  decoder.flushCaption(lastTime + UNERASED_DURATION_MS);
  return decoder.captions;
}
