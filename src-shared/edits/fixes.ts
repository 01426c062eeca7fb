import { setCaption, toCaptionCue } from '../captions';
import { getCueSpan, getCueText, getPlainText, type Cue } from '../cue';
import {
  findTextWarning,
  getLayoutWarning,
  getMinGapMs,
  getReadingTimeMs,
  getLocalWarnings,
  type QualityViolation,
  type QualityContext,
} from '../quality';
import { getSpanDuration } from '../span';
import { canSplitCue, splitCue, getNextCueId } from './structure';
import { wrapText } from './line-breaks';
import { replaceDisplayedText } from './text';
import { adjustSpan, MIN_CUE_DURATION_MS, type CueIdSet } from './timing';

/** A text longer than this is a transcript that was never cut into cues, which no fix would put right. */
const MAX_TEXT_LENGTH = 2000;

interface FixContext {
  cue: Cue;
  /** The interval that the cue may occupy while keeping the minimum gap to its neighbours. */
  minStart: number;
  maxEnd: number;
  context: QualityContext;
  allocateId: () => number;
}

/** Returns the cues that replace the cue, or undefined if there is no safe fix. */
type Fix = (fixContext: FixContext) => Cue[] | undefined;

const trimEnd: Fix = ({ cue, maxEnd }) => {
  const { start, end } = getCueSpan(cue);
  return maxEnd < end && maxEnd - start >= MIN_CUE_DURATION_MS ? [adjustSpan(cue, { start, end: maxEnd })] : undefined;
};

const extendSpan: Fix = ({ cue, minStart, maxEnd, context: { rules } }) => {
  const texts = [cue, ...Object.keys(cue.captions ?? {}).map((language) => toCaptionCue(cue, language))];
  const requiredMs = Math.max(
    rules.shortestMs,
    ...texts.map((text) => getReadingTimeMs(text, rules)),
    MIN_CUE_DURATION_MS,
  );
  const end = Math.max(getCueSpan(cue).end, Math.min(getCueSpan(cue).start + requiredMs, maxEnd));
  const start = Math.min(getCueSpan(cue).start, end - requiredMs);
  return start >= Math.min(minStart, getCueSpan(cue).start) ? [adjustSpan(cue, { start, end })] : undefined;
};

function splitRecursively(
  cue: Cue,
  fixContext: FixContext,
  normalize: (cue: Cue) => Cue,
  isValid: (cue: Cue) => boolean,
): Cue[] | undefined {
  if (isValid(normalize(cue))) return [normalize(cue)];
  const halves = canSplitCue(cue)
    ? splitCue(cue, fixContext.allocateId(), { language: fixContext.context.language })
    : [];
  if (halves.length === 0 || !halves.every(getCueText)) return undefined;
  const [first, second] = halves.map((half) => splitRecursively(half, fixContext, normalize, isValid));
  return first && second && [...first, ...second];
}

const splitLongCue: Fix = (fixContext) =>
  splitRecursively(
    fixContext.cue,
    fixContext,
    (part) => part,
    (part) => getSpanDuration(getCueSpan(part)) <= fixContext.context.rules.longestMs,
  );

/** Rewraps each of the cue's languages that breaks a layout rule. */
function wrapCue(cue: Cue, { rules, language }: QualityContext): Cue {
  const lineLength = rules.lineLength || Infinity;
  let wrapped = getLayoutWarning(cue, rules)
    ? replaceDisplayedText(
        cue,
        wrapText(getCueText(cue), lineLength, { language, hasTags: getCueText(cue) !== getPlainText(cue) }),
      )
    : cue;
  for (const [captionLanguage, caption] of Object.entries(cue.captions ?? {})) {
    if (!getLayoutWarning(toCaptionCue(cue, captionLanguage), rules)) continue;
    const text = wrapText(caption.text, lineLength, { language: captionLanguage, hasTags: true });
    wrapped = setCaption(wrapped, captionLanguage, { ...caption, text });
  }
  return wrapped;
}

const reflowText: Fix = (fixContext) =>
  splitRecursively(
    fixContext.cue,
    fixContext,
    (part) => wrapCue(part, fixContext.context),
    (part) => !findTextWarning(part, (text) => getLayoutWarning(text, fixContext.context.rules)),
  );

const FIXES: Record<QualityViolation, Fix> = {
  lines: reflowText,
  long: splitLongCue,
  overlap: trimEnd,
  order: () => undefined,
  gap: trimEnd,
  short: extendSpan,
  fast: extendSpan,
};

function computeFix(
  cues: readonly Cue[],
  index: number,
  violation: QualityViolation,
  context: QualityContext,
  allocateId: () => number,
) {
  if (getCueText(cues[index]).length > MAX_TEXT_LENGTH) return undefined;
  const gap = getMinGapMs(context);
  const minStart = index > 0 ? getCueSpan(cues[index - 1]).end + gap : 0;
  const maxEnd = index + 1 < cues.length ? getCueSpan(cues[index + 1]).start - gap : context.durationMs;
  return FIXES[violation]({ cue: cues[index], minStart, maxEnd, context, allocateId });
}

export const canFixWarning = (
  cues: readonly Cue[],
  index: number,
  violation: QualityViolation,
  context: QualityContext,
): boolean => computeFix(cues, index, violation, context, () => 0) !== undefined;

/**
 * Fixes `onlyViolation`, or all violations, in the cues in `ids`. Text fixes run first, since a split changes times.
 */
export function fixWarnings(
  cues: readonly Cue[],
  ids: CueIdSet,
  context: QualityContext,
  onlyViolation?: QualityViolation,
): Cue[] {
  const fixed = [...cues];
  const firstNewId = getNextCueId(cues);
  let nextId = firstNewId;
  for (const violation of onlyViolation ? [onlyViolation] : (Object.keys(FIXES) as QualityViolation[])) {
    for (let index = 0; index < fixed.length; index++) {
      const isTargeted = ids.has(fixed[index].id) || fixed[index].id >= firstNewId;
      if (!isTargeted || !getLocalWarnings(fixed, index, context).some((warning) => warning.violation === violation))
        continue;
      fixed.splice(index, 1, ...(computeFix(fixed, index, violation, context, () => nextId++) ?? [fixed[index]]));
    }
  }
  return fixed;
}
