// What the editor displays of a cue's styles: those of its source cue, merged with the user's as an export merges them.
import { getCueText, getPlainText, getTypedMarkup, isDraft, type Cue } from './cue';
import { styleEditedCue } from './cue-styles';
import { formatStyleTags, hasStyleTags, parseStyleTags, type TaggedRun } from './style-tags';
import {
  BOTTOM_CENTER_POSITION,
  EMPHASIS_BY_TAG,
  normalizeCueText,
  type StyledText,
  type TextRun,
} from './styled-text';

export const hasInlineStyles = (styled: StyledText | undefined): boolean =>
  styled?.lines.some((line) => line.some(({ style }) => Object.values(style).some(Boolean))) ?? false;

/** A tag that the source shows as text is literal, so such a cue cannot be styled. */
export const canHaveStyleTags = (cue: Cue): boolean => !hasStyleTags(cue.text.prior ?? '');

const toTaggedRun = ({ text, style }: TextRun): TaggedRun => ({
  text,
  emphases: new Set(Object.entries(EMPHASIS_BY_TAG).flatMap(([letter, key]) => (style[key] ? [letter] : []))),
  color: style.color,
});

export function formatStyledText({ lines }: StyledText): string {
  const runLines = lines.map((line) => line.map(toTaggedRun));
  const createLineBreak = (before: TaggedRun, after: TaggedRun): TaggedRun => ({
    text: '\n',
    emphases: before.emphases.intersection(after.emphases),
    color: before.color === after.color ? before.color : undefined,
  });
  return formatStyleTags(
    runLines.flatMap((line, index) =>
      index > 0 ? [createLineBreak(runLines[index - 1].at(-1) as TaggedRun, line[0]), ...line] : line,
    ),
  );
}

/** The displayed text with all of its styles as tags. `source` holds the styles of the cue's source cue. */
export function getCueMarkup(cue: Cue, source?: StyledText): string {
  if (isDraft(cue) || cue.replacesStyles || !hasInlineStyles(source) || !canHaveStyleTags(cue)) return getCueText(cue);
  const text = normalizeCueText(getPlainText(cue));
  return formatStyledText(styleEditedCue({ start: 0, end: 0, text, taggedText: getTypedMarkup(cue) }, source));
}

export function getCueRuns(cue: Cue, source?: StyledText): TaggedRun[] {
  const markup = getCueMarkup(cue, source);
  return isDraft(cue) || !canHaveStyleTags(cue) ? [{ text: markup, emphases: new Set() }] : parseStyleTags(markup);
}

export const getCuePosition = (cue: Cue, source?: StyledText): number =>
  cue.position ?? source?.position ?? BOTTOM_CENTER_POSITION;

export const getCueSpeaker = (cue: Cue, source?: StyledText): string => cue.speaker ?? source?.speaker ?? '';
