import { readBlocks, writeBlocks, type BlockFormat } from './block-document';
import { createTimingPattern } from './blocks';
import { formatTimestamp } from './timestamps';
import type { SubtitleReadContext, StyledCue } from './document';
import { getLineText } from '../../src-shared/styled-text';
import { escapeTags } from './tags';

export const SBV_FORMAT: BlockFormat = {
  timing: createTimingPattern(String.raw`\s*`, String.raw`[ \t]*,[ \t]*`, String.raw`\s*$`),
  isBrokenTiming: (line) => /^\s*\d+:\w\w:\w\w\.\w+ *,|, *\d+:\d\d:\d\d\.\d{3}\s*$/.test(line),
  arrow: ',',
  formatTime: (ms) => formatTimestamp(ms).replace(/^0/, ''),
  writeLines: ({ lines }) => lines.map((line) => escapeTags(getLineText(line))),
};

export const readSbv = (text: string, context: SubtitleReadContext) => readBlocks(SBV_FORMAT, text, context);

export const writeSbv = (cues: Iterable<StyledCue>): string => writeBlocks(SBV_FORMAT, cues);
