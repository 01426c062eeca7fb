import { UserError } from '../../src-shared/errors';
import { computeAlignmentCounts, scoreAlignment, type AlignmentScore } from '../align/metrics';
import { loadSubtitles, type SubtitleReadOptions } from './subtitles';

/** The metrics label every frame, so a mistyped timestamp must not allocate years of frames. */
const MAX_HOURS = 100;

export interface TimingEvaluation extends AlignmentScore {
  /** One-based numbers of the cues whose IoU is below 0.5. */
  missed: number[];
  warnings: string[];
}

/** Scores predicted cue times against the reference. Cues are paired in order. */
export async function evaluateSubtitles(
  referencePath: string,
  predictedPath: string,
  options: SubtitleReadOptions = {},
): Promise<TimingEvaluation> {
  const reference = await loadSubtitles({ ...options, subtitles: referencePath });
  const predicted = await loadSubtitles({ ...options, subtitles: predictedPath });
  if (reference.cues.length !== predicted.cues.length) {
    throw new UserError(
      `${referencePath} has ${reference.cues.length} cues and ${predictedPath} has ${predicted.cues.length}. They are compared cue by cue, so they need the same number.`,
    );
  }
  if (reference.cues.some(({ end }) => end > MAX_HOURS * 3_600_000)) {
    throw new UserError(`${referencePath} has a time past ${MAX_HOURS} hours, which cannot be scored.`);
  }
  const counts = computeAlignmentCounts(reference.cues, predicted.cues);
  if (counts.cues.length === 0)
    throw new UserError(`${referencePath} has no cue to score. Cues with [brackets] are left out.`);
  return {
    ...scoreAlignment([counts]),
    missed: counts.cues.filter(({ missed }) => missed).map(({ index }) => index + 1),
    warnings: [...reference.warnings, ...predicted.warnings],
  };
}
