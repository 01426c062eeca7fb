import { getCaptionText, isCaptionDraft, lacksCaption } from './captions';
import { getCueSpan, type Cue } from './cue';
import type { DraftExportMode } from './draft-markers';
import { UserError } from './errors';
import { getLanguageName } from './languages';
import { toExportCues, type DocumentState } from './project';
import { findWaitingCues } from './review';
import { hasStyleTags, stripStyleTags } from './style-tags';
import type { CueToExport, LanguageTrack } from './subtitles';

/** Cues with no text in `language` are skipped. With `drafts` set to 'omit', so are its drafts. */
const toCaptionExportCues = (cues: readonly Cue[], language: string, drafts: DraftExportMode): CueToExport[] =>
  cues.flatMap((cue) => {
    const [markup, isDraft] = [getCaptionText(cue, language), isCaptionDraft(cue, language)];
    if (markup.trim() === '' || (isDraft && drafts === 'omit')) return [];
    const { start, end } = getCueSpan(cue);
    const { sourceIndex, position, speaker } = cue;
    const [text, taggedText] = [stripStyleTags(markup), hasStyleTags(markup) ? markup : undefined];
    return { start, end, text, taggedText, isDraft, sourceIndex, position, speaker, styleMode: 'base' };
  });

/** The first track and the further ones of an export. */
export interface ExportTracks {
  language?: string;
  cues: CueToExport[];
  extraTracks: LanguageTrack[];
  warnings: string[];
}

/** Without `languages`, only the main language is exported. */
export function selectExportTracks(
  { cues, language: mainLanguage, extraLanguages = [], method }: DocumentState,
  drafts: DraftExportMode,
  languages?: string[],
): ExportTracks {
  const waitingCount = findWaitingCues({ cues, method }).length;
  const warnings =
    waitingCount > 0 ? [`Cues that are not aligned yet have the times of the speech (${waitingCount}).`] : [];
  const createTrack = (requested: string): LanguageTrack => {
    const available = mainLanguage ? [mainLanguage, ...extraLanguages] : extraLanguages;
    const language = available.find((tag) => tag.toLowerCase() === requested.toLowerCase());
    if (!language)
      throw new UserError(
        `The project has no language "${requested}". Its languages: ${available.join(', ') || 'none set'}.`,
      );
    if (language === mainLanguage) return { language, cues: toExportCues(cues, drafts) };
    const track = { language, cues: toCaptionExportCues(cues, language, drafts) };
    if (track.cues.length === 0)
      throw new UserError(
        `Cannot export ${getLanguageName(language)}: it has no ${drafts === 'omit' ? 'checked ' : ''}text.`,
      );
    const missingCount = cues.filter((cue) => lacksCaption(cue, language)).length;
    if (missingCount > 0)
      warnings.push(`Cues with no ${getLanguageName(language)} text are left out (${missingCount}).`);
    return track;
  };
  const [first = { language: mainLanguage, cues: toExportCues(cues, drafts) }, ...extraTracks] = [
    ...new Set(languages),
  ].map(createTrack);
  return { ...first, extraTracks, warnings };
}
