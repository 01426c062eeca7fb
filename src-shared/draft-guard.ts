import {
  LOW_CONFIDENCE_MARKER,
  hasDraftMark,
  isDraftFileName,
  isPlaceholder,
  type DraftExportMode,
} from './draft-markers';
import { UserError } from './errors';
import type { CueToExport } from './subtitles';

/** `refuse` throws where the output's name would not mark the drafts. */
export type DraftPolicy = DraftExportMode | 'refuse';

export interface DraftGuardRequest {
  cues: CueToExport[];
  output: string;
  /** The file that the cues were read from. Its name decides for cues that have no `isDraft`. */
  source?: { name: string };
  /** The default is `include`. */
  drafts?: DraftPolicy;
  /** For a video, whose viewers and later copies do not have its name. */
  ignoresDraftName?: boolean;
}

/**
 * The check that every export passes. A draft stays marked, by a subtitle file named `NAME.draft.EXT` or else by `[?]` in its
 * text. A placeholder is written only under such a name.
 */
export function guardDrafts(request: DraftGuardRequest): { cues: CueToExport[]; warnings: string[] } {
  const { cues, output, source, drafts = 'include' } = request;
  const isDraftSource = isDraftFileName(source?.name ?? '');
  const isDeclaredDraft = (cue: CueToExport): boolean => cue.isDraft ?? (isDraftSource && cue.text !== '');

  if (drafts === 'omit') {
    const checked = cues.filter((cue) => !isDeclaredDraft(cue) && !hasDraftMark(cue.text));
    if (!checked.some(({ text }) => text) && checked.length < cues.length) {
      throw new UserError(`Cannot write ${output}: every cue is an unchecked draft, so no text is left.`);
    }
    return { cues: checked, warnings: [] };
  }
  if (isDraftFileName(output) && !request.ignoresDraftName) return { cues, warnings: [] };

  const draftCount = cues.filter(isDeclaredDraft).length;
  if (drafts === 'refuse' && draftCount > 0 && !isDraftFileName(output)) {
    throw new UserError(`Cannot write ${output}: there are drafts that no one has checked (${draftCount}).`, {
      hint: 'Name the output NAME.draft.EXT to write them, or add --drafts omit or --drafts include.',
    });
  }
  let [placeholderCount, markedCount] = [0, 0];
  const guarded = cues.map((cue) => {
    if (isPlaceholder(cue.text)) {
      placeholderCount++;
      return { ...cue, text: '', taggedText: undefined };
    }
    if (!isDeclaredDraft(cue) || hasDraftMark(cue.text)) return cue;
    markedCount++;
    const taggedText = cue.taggedText && LOW_CONFIDENCE_MARKER + cue.taggedText;
    return { ...cue, text: LOW_CONFIDENCE_MARKER + cue.text, taggedText };
  });
  const consequences = [
    markedCount > 0 && 'every unchecked draft begins with [?]',
    placeholderCount > 0 && `cues that are still to be typed have no text (${placeholderCount})`,
  ].filter(Boolean);
  const warning = `In ${output}, ${consequences.join(', and ')}.`;
  return { cues: guarded, warnings: consequences.length > 0 ? [warning] : [] };
}
