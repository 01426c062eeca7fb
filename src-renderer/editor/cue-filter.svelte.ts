import { toCaptionCue, isCaptionDraft, lacksCaption } from '../../src-shared/captions';
import { isUnsigned, getPlainText, isChecked, isDraft, type Cue } from '../../src-shared/cue';
import { createSearchPattern } from '../../src-shared/edits/text';
import { isLowConfidenceCue } from '../../src-shared/review';

type CuePredicate = (cue: Cue, hasWarning: () => boolean, shownLanguage?: string) => boolean;

const needsCaptionWork = (cue: Cue, language?: string): boolean =>
  language !== undefined && (isCaptionDraft(cue, language) || lacksCaption(cue, language));

export const CUE_FILTERS = {
  'All cues': () => true,
  'To check': (cue, _hasWarning, language) => !isChecked(cue) || needsCaptionWork(cue, language),
  Doubtful: isLowConfidenceCue,
  Drafts: (cue, _hasWarning, language) => isDraft(cue) || needsCaptionWork(cue, language),
  Checked: isChecked,
  'With warnings': (_cue, hasWarning) => hasWarning(),
  'Not signed': isUnsigned,
} satisfies Record<string, CuePredicate>;

/** Which cues the list shows. */
export class CueFilter {
  text = $state('');
  matchCase = $state(false);
  kind = $state<keyof typeof CUE_FILTERS>('All cues');
  isReplacing = $state(false);

  filterCues(cues: Cue[], hasWarning: (index: number) => boolean, shownLanguage?: string): Cue[] {
    if (this.kind === 'All cues' && !this.text) return cues;
    const pattern = createSearchPattern(this);
    const predicate: CuePredicate = CUE_FILTERS[this.kind];
    const hasMatch = (cue: Cue): boolean => getPlainText(cue).search(pattern) >= 0;
    return cues.filter(
      (cue, index) =>
        (hasMatch(cue) || (shownLanguage && hasMatch(toCaptionCue(cue, shownLanguage)))) &&
        predicate(cue, () => hasWarning(index), shownLanguage),
    );
  }

  clear(): void {
    this.text = '';
    this.kind = 'All cues';
  }
}
