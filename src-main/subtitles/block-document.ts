import type { CueToExport } from '../../src-shared/subtitles';
import { findBlocks, type CueBlock, type BlockSyntax } from './blocks';
import { remapTime, parseTimestamp, isSameSpan } from './timestamps';
import { isContentUnchanged, styleEditedCue } from '../../src-shared/cue-styles';
import type { SubtitleReadContext, StyledCue, SubtitleDocument, SubtitleWriteContext } from './document';
import { joinRenderedItems, detectLineEnding } from './lines';
import { hasSameStructure, spliceCues, type PlacedCue } from './splice';
import { fromPlainText, type StyledText } from '../../src-shared/styled-text';
import { toCharacterReference, hasTags, readTags, stripTags, WORD_TIMESTAMP_PATTERN } from './tags';
import { TIME_ANCHOR, writeWordTimedText } from './word-times';

export interface BlockFormat extends BlockSyntax {
  arrow: string;
  /** `sourceTime` is the timestamp that this one replaces. */
  formatTime(ms: number, sourceTime?: string): string;
  writeLines(styled: StyledText): string[];
  readPosition?(settings: string): number | undefined;
  writeSettings?(styled: StyledText): string;
  replacePosition?(settings: string, position: number): string;
}

function writeBody(format: BlockFormat, styled: StyledText, lineEnd: string): string {
  let body = '';
  for (const line of format.writeLines(styled)) {
    const looksLikeTiming = line.includes(':') && (format.timing.test(line) || format.isBrokenTiming(line));
    body += lineEnd + (looksLikeTiming ? line.replaceAll(':', toCharacterReference) : line);
  }
  return body;
}

function writeBlock(format: BlockFormat, cue: CueToExport, styled: StyledText, position: number, lineEnd: string) {
  const label = format.labels === 'numbers' ? `${position + 1}${lineEnd}` : '';
  const timing = format.formatTime(cue.start) + format.arrow + format.formatTime(cue.end);
  return label + timing + (format.writeSettings?.(styled) ?? '') + writeBody(format, styled, lineEnd);
}

export const writeBlocks = (format: BlockFormat, cues: Iterable<StyledCue>): string =>
  joinRenderedItems(cues, (cue, position) => `${writeBlock(format, cue, cue.styled, position, '\n')}\n\n`);

export function readBlocks(
  format: BlockFormat,
  text: string,
  context: SubtitleReadContext,
  classColors?: Map<string, string>,
): SubtitleDocument {
  const { blocks, isUnpadded } = findBlocks(text, format, context);
  const getBody = (block: CueBlock) => text.slice(block.bodyFrom, block.to);

  const matchTiming = (block: CueBlock) => format.timing.exec(text.slice(block.timingFrom, block.bodyFrom)) ?? [];

  function getStyledText(index: number): StyledText {
    const body = getBody(blocks[index]);
    const styled = hasTags(body) ? readTags(body, classColors) : fromPlainText(blocks[index].text);
    if (format.readPosition) styled.position ??= format.readPosition(matchTiming(blocks[index])[5]);
    return styled;
  }

  function rewrite(cues: CueToExport[], { onWordTimesLost }: SubtitleWriteContext): string {
    const lineEnd = detectLineEnding(text);
    const renumbers = format.labels === 'numbers' && !hasSameStructure(cues, blocks.length);
    // Next to one padded timestamp, the unpadded ones would be read back as decimal fractions.
    const padsAllTimes =
      isUnpadded &&
      !(hasSameStructure(cues, blocks.length) && cues.every((cue, index) => isSameSpan(cue, blocks[index])));
    const formatIfChanged = (ms: number, sourceMs: number, sourceTime: string) =>
      ms === sourceMs && !padsAllTimes ? sourceTime : format.formatTime(ms, sourceTime);

    function retimeBody(block: CueBlock, cue: CueToExport): string {
      const body = getBody(block);
      if (isSameSpan(block, cue) || !body.includes('<')) return body;
      return body.replace(WORD_TIMESTAMP_PATTERN, (_, sourceTime: string) => {
        return `<${format.formatTime(remapTime(parseTimestamp(sourceTime), block, cue), sourceTime).replace(',', '.')}>`;
      });
    }

    function writeEditedBody(block: CueBlock, cue: CueToExport, styled: StyledText): string {
      const write = (lines: StyledText): string => writeBody(format, lines, lineEnd);
      const body = retimeBody(block, cue);
      const tags = body.match(WORD_TIMESTAMP_PATTERN);
      if (!tags || cue.styleMode === 'base') return write(styled);
      const anchoredText = stripTags(body.replace(WORD_TIMESTAMP_PATTERN, TIME_ANCHOR));
      const timed = writeWordTimedText(styled, { anchoredText, tags }, write);
      if (timed === undefined) onWordTimesLost?.(cue);
      return timed ?? write(styled);
    }

    return spliceCues(text, blocks, cues, lineEnd + lineEnd, ({ cue, position, isOriginal }: PlacedCue) => {
      if (cue.sourceIndex === undefined) return writeBlock(format, cue, styleEditedCue(cue), position, lineEnd);
      const block = blocks[cue.sourceIndex];
      const [, indent, start, arrow, end, settings] = matchTiming(block);
      const sourceLabel = isOriginal ? text.slice(block.from, block.timingFrom + indent.length) : '';
      const label = renumbers ? `${position + 1}${lineEnd}` : sourceLabel;
      const body = isContentUnchanged(cue, block.text)
        ? retimeBody(block, cue)
        : writeEditedBody(block, cue, styleEditedCue(cue, getStyledText(cue.sourceIndex)));
      return (
        label +
        formatIfChanged(cue.start, block.start, start) +
        arrow +
        formatIfChanged(cue.end, block.end, end) +
        (cue.position === undefined ? settings : (format.replacePosition?.(settings, cue.position) ?? settings)) +
        body
      );
    });
  }
  return { cues: blocks, getStyledText, rewrite };
}
