import { parseStyleTags, type TaggedRun } from './style-tags';
import type { CueToExport } from './subtitles';
import { parseColor } from './colors';
import {
  EMPHASIS_BY_TAG,
  splitRunsIntoLines,
  PLAIN_STYLE,
  transferStyles,
  fromPlainText,
  type TextStyle,
  type StyledText,
} from './styled-text';

export const isTextUnchanged = (cue: CueToExport, sourceText?: string): boolean =>
  cue.text === sourceText && cue.taggedText === undefined && cue.styleMode === undefined;

/** The text, styles, position and speaker are all those of the source cue. */
export const isContentUnchanged = (cue: CueToExport, sourceText?: string): boolean =>
  isTextUnchanged(cue, sourceText) && cue.position === undefined && cue.speaker === undefined;

function getTypedStyle({ emphases, color }: TaggedRun): TextStyle {
  const style: TextStyle = color ? { color: parseColor(color) } : {};
  for (const [letter, key] of Object.entries(EMPHASIS_BY_TAG)) if (emphases.has(letter)) style[key] = true;
  return style;
}

/** The text of a new or edited cue, with the styles of its source cue and, over those, the tags that the user typed. */
export function styleEditedCue(cue: CueToExport, sourceStyles?: StyledText): StyledText {
  const { text, taggedText, styleMode } = cue;
  const inherited = {
    lines: (sourceStyles && !styleMode ? transferStyles(sourceStyles, text) : fromPlainText(text)).lines,
    position: cue.position ?? sourceStyles?.position,
    speaker: (cue.speaker ?? sourceStyles?.speaker) || undefined,
  };
  if (taggedText === undefined) return inherited;
  const typedLines = splitRunsIntoLines(
    parseStyleTags(taggedText).map((run) => ({ text: run.text, style: getTypedStyle(run) })),
  );
  const runs = typedLines.flatMap((line, lineIndex) => {
    const baseStyles = (inherited.lines[lineIndex] ?? []).flatMap((run) => Array.from(run.text, () => run.style));
    const characters = line.flatMap(({ text, style }) => Array.from(text, (character) => ({ character, style })));
    return [
      ...characters.map(({ character, style }, index) => ({
        text: character,
        style: { ...baseStyles[index], ...style },
      })),
      { text: '\n', style: PLAIN_STYLE },
    ];
  });
  return { ...inherited, lines: splitRunsIntoLines(runs) };
}
