// Finds the cues of SRT, WebVTT and SBV. Only timing lines are trusted: numbers and blank lines are often wrong.
import { hasUnpaddedMilliseconds, parseTimestamp, parseUnpaddedTimestamp } from './timestamps';
import { quoteExcerpt, type FileCue, type SubtitleReadContext } from './document';
import { checkLimit } from './limits';
import { LineIndex } from './lines';
import { stripTags } from './tags';

export interface BlockSyntax {
  /** Captures the indent, start, arrow, end and settings. The rest of the line is cue text. */
  timing: RegExp;
  /** Whether a line that does not match `timing` is a malformed timing line. */
  isBrokenTiming(line: string): boolean;
  /** SRT numbers its cues, and WebVTT may name them. */
  labels?: 'numbers' | 'names';
  /** Matches the first line of a block that is not a cue, such as a comment. */
  nonCueBlock?: RegExp;
}

export interface CueBlock extends FileCue {
  timingFrom: number;
  /** Where the times and settings end. */
  bodyFrom: number;
  to: number;
}

const MIN_TIMING_LENGTH = '0:1.0,0:2.0'.length;
const LOOSE_NUMBER = /^\s*[#([]?\p{Nd}{1,9}[a-z]?[.:)\]]?\s*$/u;
const NUMBER = /^\s*\d{1,9}\s*$/;
// Files from old or crashed programs end in Ctrl+Z or zeros.
// eslint-disable-next-line no-control-regex
const BLANK = /^[\s\0\x1a]*$/;

const TIME = String.raw`-?(?:\d{1,4}[:：]\d\d?[:：]\d\d?(?:[.,，] ?\d{1,9}|:\d{3})?|\d\d?:\d\d?[.,]\d{1,3})`;

/** Text may follow the end time without whitespace only if that has all three fraction digits. */
export const createTimingPattern = (indent: string, arrow: string, settings: string): RegExp =>
  new RegExp(String.raw`^(${indent})(${TIME})(${arrow})(${TIME})(?:(?=\s|$)|(?<=[.,]\d{3})(?!\d))(${settings})`);

export const ARROW_PATTERN = String.raw`[^\S\v]*(?:(?:-{1,3} ?|[–—]{1,2})>|→)[^\S\v]*`;

export function findBlocks(
  text: string,
  syntax: BlockSyntax,
  context: SubtitleReadContext,
): { blocks: CueBlock[]; isUnpadded: boolean } {
  const lines = new LineIndex(text, context.name);
  const matchTiming = (line: string) => (line.length >= MIN_TIMING_LENGTH ? syntax.timing.exec(line) : null);
  const isBlank = (line: string) => line === '' || BLANK.test(line);
  const blocks: CueBlock[] = [];
  const timestamps: string[] = [];
  let state: 'between' | 'cue' | 'aside' | 'unreadable' = 'between';
  let label: number | undefined;
  let lastLabel: number | undefined;
  let next = lines.getLine(0);
  let nextTiming = matchTiming(next);

  const isNextNumber = (line: string) =>
    NUMBER.test(line) && Number(line) === (lastLabel === undefined ? 1 : Number(lines.getLine(lastLabel)) + 1);
  const hasText = () => state === 'cue' && blocks[blocks.length - 1].to > blocks[blocks.length - 1].bodyFrom;

  function isLabel(line: string, index: number, afterBlank: boolean): boolean {
    if (!syntax.labels) return false;
    // Some files have a blank line after every line.
    if (!nextTiming)
      return afterBlank && isBlank(next) && isNextNumber(line) && matchTiming(lines.getLine(index + 2)) !== null;
    if (afterBlank) return syntax.labels === 'names' ? index > 0 : LOOSE_NUMBER.test(line);
    return lastLabel !== undefined && NUMBER.test(line) && (hasText() || isNextNumber(line));
  }

  const startsCueWithoutTimes = (line: string) =>
    lastLabel !== undefined && NUMBER.test(line) && (isNextNumber(line) || (hasText() && !isBlank(next)));

  for (let index = 0, afterBlank = true; index < lines.count; index++) {
    const line = next;
    const timing = nextTiming;
    next = lines.getLine(index + 1);
    nextTiming = matchTiming(next);
    if (!timing && isBlank(line)) {
      if (state === 'aside') state = 'between';
      afterBlank = true;
      continue;
    }
    const lineFrom = lines.starts[index];
    const to = lineFrom + line.length;
    if (timing) {
      // A byte order mark belongs to the file, not to its first cue.
      const from = Math.max(lines.starts[label ?? index], text[0] === '\ufeff' ? 1 : 0);
      const start = parseTimestamp(timing[2]);
      const end = parseTimestamp(timing[4]);
      blocks.push({ start, end, text: '', from, to, timingFrom: lineFrom, bodyFrom: lineFrom + timing[0].length });
      timestamps.push(timing[2], timing[4]);
      checkLimit(context.name, 'cues', blocks.length);
      state = 'cue';
      lastLabel = label;
      label = undefined;
    } else if (isLabel(line, index, afterBlank)) {
      label = index;
    } else if (afterBlank && syntax.nonCueBlock?.test(line)) {
      state = 'aside';
    } else if (state !== 'aside' && syntax.isBrokenTiming(line)) {
      context.warn(lineFrom, `the times ${quoteExcerpt(line)} cannot be read, so this cue is left out`);
      state = 'unreadable';
    } else if (afterBlank && syntax.labels && !nextTiming && syntax.isBrokenTiming(next)) {
      state = 'unreadable';
    } else if (afterBlank && startsCueWithoutTimes(line)) {
      context.warn(lineFrom, `cue ${line.trim()} has no times, so it is left out`);
      state = 'unreadable';
      lastLabel = index;
    } else if (state === 'cue') {
      blocks[blocks.length - 1].to = to;
    } else if (state === 'between') {
      context.warn(lineFrom, `${quoteExcerpt(line)} has no times, so it is left out`);
      state = 'unreadable';
    }
    afterBlank = false;
  }
  for (const block of blocks) {
    while (text[block.to - 1] === '\0' || text[block.to - 1] === '\x1a') block.to--;
    block.to = Math.max(block.to, block.bodyFrom);
    checkLimit(context.name, 'characters in one cue', block.to - block.from);
    block.text = stripTags(text.slice(block.bodyFrom, block.to).trim());
  }
  const isUnpadded = hasUnpaddedMilliseconds(timestamps);
  if (isUnpadded) {
    blocks.forEach((block, index) => {
      [block.start, block.end] = timestamps.slice(2 * index, 2 * index + 2).map(parseUnpaddedTimestamp);
    });
  }
  return { blocks, isUnpadded };
}
