import { formatStyledText } from '../../src-shared/cue-markup';
import { isScriptName } from '../../src-shared/script';
import { hasDraftMark, isDraftFileName, parseDraftMarkers } from '../../src-shared/draft-markers';
import { UserError } from '../../src-shared/errors';
import type { CaptionFile, TimedCaption } from '../../src-shared/text-api';
import { detectLanguage } from '../subtitles/detect-language';
import { parseScript } from '../subtitles/script/read';
import { readSourceDetails } from '../subtitles/source-details';
import { readSubtitleFile, type LoadedSubtitles } from './subtitles';

/** Returns undefined if `path` is not a script. */
export async function readCaptionScript(path: string): Promise<CaptionFile | undefined> {
  if (!isScriptName(path)) return undefined;
  const { name, bytes } = await readSubtitleFile(path);
  const script = await parseScript(bytes, { name });
  if (!script) return undefined;
  const lines = script.cues.map(({ text }) => text);
  return { name, lines, warnings: script.warnings, detectedLanguage: detectLanguage(lines.join(' ')) };
}

/** Keeps the styles of the subtitles as tags, and their draft marks as `isDraft`. */
export function toCaptionFile({ source, cues, warnings }: LoadedSubtitles): CaptionFile {
  const { name } = source;
  const { styles } = readSourceDetails(source);
  const captions = cues
    .map(({ start, end, text }, index): TimedCaption => {
      const styled = styles.get(index);
      if (hasDraftMark(text)) return { start, end, text: parseDraftMarkers(text).text, isDraft: true };
      return { start, end, text: styled ? formatStyledText(styled) : text, isDraft: isDraftFileName(name) };
    })
    .filter(({ text }) => text);
  if (captions.length === 0) throw new UserError(`${name} holds no text.`);
  return { name, captions, warnings, detectedLanguage: detectLanguage(cues.map(({ text }) => text).join(' ')) };
}
