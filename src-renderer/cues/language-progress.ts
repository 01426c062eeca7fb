import { isCaptionDraft, lacksCaption } from '../../src-shared/captions';
import type { Cue } from '../../src-shared/cue';
import { pluralize } from '../../src-shared/numbers';

export function describeLanguageProgress(cues: Cue[], language: string): string {
  const missingCount = cues.filter((cue) => lacksCaption(cue, language)).length;
  const draftCount = cues.filter((cue) => isCaptionDraft(cue, language)).length;
  const remaining = [
    missingCount > 0 && `${pluralize(missingCount, 'cue')} to type`,
    draftCount > 0 && `${pluralize(draftCount, 'draft')} to check`,
  ];
  return remaining.filter(Boolean).join(', ') || 'complete';
}
