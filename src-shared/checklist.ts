import { getCueSpan, getPlainText, isBlank, isChecked, isDraft, type Cue } from './cue';
import { getLanguageName } from './languages';
import { getCueWarnings, type QualityContext, type QualityViolation } from './quality';
import { isLowConfidenceCue } from './review';
import type { Span } from './span';

/** Most severe first. `--json` and `--ignore` use these keys. */
export const CHECKLIST_LABELS = {
  draft: 'Drafts',
  waiting: 'Cues that are not aligned yet',
  overlap: 'Overlaps',
  doubtful: 'Doubtful cues',
  quality: 'Broken quality rules',
  unchecked: 'Other unchecked cues',
} as const;

export type ChecklistCategory = keyof typeof CHECKLIST_LABELS;

export const CHECKLIST_CATEGORIES = Object.keys(CHECKLIST_LABELS) as ChecklistCategory[];

/** One thing that is left to do on one cue before delivery. */
export interface ChecklistItem extends Span {
  category: ChecklistCategory;
  /** For the categories `overlap` and `quality`. */
  violation?: QualityViolation;
  cueIndex: number;
  text: string;
  message: string;
}

type Finding = Pick<ChecklistItem, 'category' | 'violation' | 'message'>;

function getReviewFindings(cue: Cue, isWaiting: boolean): Finding[] {
  if (isChecked(cue)) return [];
  if (isDraft(cue)) return [{ category: 'draft', message: isBlank(cue) ? 'Not typed' : 'Draft not checked' }];
  if (isWaiting) return [{ category: 'waiting', message: 'Not aligned yet' }];
  if (isLowConfidenceCue(cue)) return [{ category: 'doubtful', message: 'Doubtful times' }];
  return [{ category: 'unchecked', message: 'Not checked' }];
}

const getCaptionFindings = ({ captions = {} }: Cue): Finding[] =>
  Object.entries(captions).flatMap(([language, { draft }]) =>
    draft ? { category: 'draft', message: `${getLanguageName(language)} draft not checked` } : [],
  );

/** In the order of `cues`. A cue's main text is in at most one of the categories `draft`, `waiting`, `doubtful` and `unchecked`. */
export function buildChecklist(
  cues: readonly Cue[],
  context: QualityContext,
  waitingCues: readonly Cue[] = [],
): ChecklistItem[] {
  const waiting = new Set(waitingCues);
  return cues.flatMap((cue, cueIndex) => {
    const { start, end } = getCueSpan(cue);
    const qualityFindings = getCueWarnings(cues, cueIndex, context).map((warning): Finding => ({
      ...warning,
      category: warning.violation === 'overlap' ? 'overlap' : 'quality',
    }));
    return [...getReviewFindings(cue, waiting.has(cue)), ...getCaptionFindings(cue), ...qualityFindings].map(
      (finding) => ({
        ...finding,
        cueIndex,
        start,
        end,
        text: getPlainText(cue),
      }),
    );
  });
}

/** The categories that have items, most severe first. */
export const groupChecklist = (items: ChecklistItem[]): { category: ChecklistCategory; items: ChecklistItem[] }[] =>
  CHECKLIST_CATEGORIES.map((category) => ({
    category,
    items: items.filter((item) => item.category === category),
  })).filter((group) => group.items.length > 0);
