import { formatPositionOverride } from './ass-markup';
import { readBlocks, writeBlocks, type BlockFormat } from './block-document';
import { ARROW_PATTERN, createTimingPattern } from './blocks';
import { formatTimestamp } from './timestamps';
import type { SubtitleReadContext, StyledCue } from './document';
import { writeRuns, type TextRun } from '../../src-shared/styled-text';
import { escapeTags, wrapTextInEmphasis } from './tags';

const TIMESTAMP_PATTERN = /\d:\d\d?[:.,]\d/;
const TIMESTAMP_PAIR_PATTERN = /^\s*\d+:\d+:\d+[,.]\d+\W+\d+:\d+:\d+/;

function writeRun({ text, style }: TextRun): string {
  const inner = wrapTextInEmphasis(escapeTags(text), style, ['i', 'b', 'u', 's']);
  return style.color ? `<font color="${style.color}">${inner}</font>` : inner;
}

export const SRT_FORMAT: BlockFormat = {
  // The number may share the line, and coordinates may follow.
  timing: createTimingPattern(
    String.raw`\s*(?:\d+[ \t]+)?`,
    ARROW_PATTERN,
    String.raw`(?:[ \t]+[A-Za-z]\w*:\S+)*[ \t]*`,
  ),
  isBrokenTiming: (line) => (line.includes('-->') ? TIMESTAMP_PATTERN.test(line) : TIMESTAMP_PAIR_PATTERN.test(line)),
  labels: 'numbers',
  arrow: ' --> ',
  formatTime: (ms) => formatTimestamp(ms, ','),
  writeLines: ({ lines, position }) =>
    lines.map((line, index) => (index === 0 ? formatPositionOverride(position) : '') + writeRuns(line, writeRun)),
};

export const readSrt = (text: string, context: SubtitleReadContext) => readBlocks(SRT_FORMAT, text, context);

export const writeSrt = (cues: Iterable<StyledCue>): string => writeBlocks(SRT_FORMAT, cues);
