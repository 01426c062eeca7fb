import { isContentUnchanged, styleEditedCue } from '../../src-shared/cue-styles';
import type { FileCue, StyledCue, SubtitleDocument, SubtitleWriteContext } from './document';
import { hasSameStructure } from './splice';
import { isSameSpan } from './timestamps';

/** A document whose cues are not separate ranges of `text`, so that `write` generates a new file after any change. */
export function createRegeneratedDocument(
  text: string,
  sourceCues: (StyledCue & FileCue)[],
  write: (cues: StyledCue[], context: SubtitleWriteContext) => string,
): SubtitleDocument {
  return {
    cues: sourceCues.map(({ start, end, text, from }) => ({ start, end, text, from })),
    getStyledText: (index) => sourceCues[index].styled,
    rewrite(cues, context) {
      const isUnchanged =
        hasSameStructure(cues, sourceCues.length) &&
        cues.every(
          (cue, index) => isSameSpan(cue, sourceCues[index]) && isContentUnchanged(cue, sourceCues[index].text),
        );
      if (isUnchanged) return text;
      const styledCues = cues.map((cue) => ({
        ...cue,
        styled: styleEditedCue(cue, sourceCues[cue.sourceIndex ?? -1]?.styled),
      }));
      return write(styledCues, context);
    },
  };
}

/** The cues that have text and a duration, in time order. */
export const sortVisibleCues = (cues: Iterable<StyledCue>): StyledCue[] =>
  [...cues]
    .filter(({ start, end, styled }) => end > start && styled.lines.length > 0)
    .sort((a, b) => a.start - b.start);
