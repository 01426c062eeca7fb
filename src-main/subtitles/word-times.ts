// Carries karaoke tags and word timestamps from a cue's source text to its edited text.
import { lowerBound } from '../../src-shared/numbers';
import { toPlainText, type StyledText } from '../../src-shared/styled-text';

/** Stands for a word's time tag while the rest of the markup is read or written. It is a Unicode noncharacter. */
export const TIME_ANCHOR = '\ufdd0';

/** In ASS, a backslash would escape the brace of a tag that follows it. */
const UNSAFE_TEXT = new RegExp(`[\\\\${TIME_ANCHOR}]`);

export interface WordTimes {
  /** The source cue's plain text, with one `TIME_ANCHOR` for each of `tags`. */
  anchoredText: string;
  tags: string[];
}

const findWords = (text: string): RegExpExecArray[] => [...text.matchAll(/\S+/g)];

/** The index in `text` of each anchor. Undefined if the word count differs, since words then have no counterpart. */
function mapAnchors(anchoredText: string, text: string): number[] | undefined {
  const segments = anchoredText.split(TIME_ANCHOR);
  const [sourceWords, words] = [findWords(segments.join('')), findWords(text)];
  if (words.length === 0 || words.length !== sourceWords.length || UNSAFE_TEXT.test(text)) return undefined;
  const sourceStarts = sourceWords.map(({ index }) => index);
  let sourceIndex = 0;
  return segments.slice(0, -1).map((segment) => {
    sourceIndex += segment.length;
    const wordIndex = Math.max(0, lowerBound(sourceStarts, sourceIndex + 1) - 1);
    const fraction = Math.max(0, sourceIndex - sourceStarts[wordIndex]) / sourceWords[wordIndex][0].length;
    const characters = words[wordIndex][0].match(/\P{M}\p{M}*/gu) ?? [];
    return words[wordIndex].index + characters.slice(0, Math.round(fraction * characters.length)).join('').length;
  });
}

function insertAnchors(styled: StyledText, indices: number[]): StyledText {
  let [runStart, anchorIndex] = [0, 0];
  const lines = styled.lines.map((line) => {
    const runs = line.map(({ text, style }) => {
      let [anchored, cursor] = ['', 0];
      for (; indices[anchorIndex] <= runStart + text.length; anchorIndex++) {
        anchored += text.slice(cursor, indices[anchorIndex] - runStart) + TIME_ANCHOR;
        cursor = indices[anchorIndex] - runStart;
      }
      runStart += text.length;
      return { text: anchored + text.slice(cursor), style };
    });
    runStart++;
    return runs;
  });
  return { ...styled, lines };
}

/** Writes `styled` with the source's time tags on the same words. Undefined if they do not fit the edited text. */
export function writeWordTimedText(
  styled: StyledText,
  { anchoredText, tags }: WordTimes,
  write: (styled: StyledText) => string,
): string | undefined {
  const indices = mapAnchors(anchoredText, toPlainText(styled));
  if (indices?.length !== tags.length) return undefined;
  let tagIndex = 0;
  return write(insertAnchors(styled, indices)).replaceAll(TIME_ANCHOR, () => tags[tagIndex++]);
}
