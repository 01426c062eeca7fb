import { hasInlineStyles } from '../../src-shared/cue-markup';
import { shiftSpan } from '../../src-shared/span';
import { BOTTOM_CENTER_POSITION } from '../../src-shared/styled-text';
import type { SubtitleSource } from '../../src-shared/subtitle-source';
import type { SourceDetails } from '../../src-shared/text-api';
import { extractProgrammeCues } from './programme';
import { parseSubtitles } from './read';

export function readSourceDetails(source: SubtitleSource): SourceDetails {
  const file = parseSubtitles(Buffer.from(source.content, 'base64'), source);
  const { fileIndexes, offsetMs } = extractProgrammeCues(file, source.programmeStart);
  const styles: SourceDetails['styles'] = new Map();
  fileIndexes.forEach((fileIndex, sourceIndex) => {
    const styled = file.document.getStyledText(fileIndex);
    const { speaker, position = BOTTOM_CENTER_POSITION } = styled;
    if (speaker || position !== BOTTOM_CENTER_POSITION || hasInlineStyles(styled)) styles.set(sourceIndex, styled);
  });
  const tiers = (file.document.getOtherTiers?.() ?? []).map(({ name, annotations }) => ({
    name,
    annotations: annotations.map((annotation) => ({ ...annotation, ...shiftSpan(annotation, -offsetMs) })),
  }));
  return { styles, tiers };
}
