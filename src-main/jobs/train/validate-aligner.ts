import type { DeviceOption } from '../../../src-shared/device';
import type { AlignerValidation, FineTuneScores } from '../../../src-shared/fine-tuning';
import { mean, median, sum } from '../../../src-shared/numbers';
import type { JobControl } from '../../../src-shared/progress';
import type { Span } from '../../../src-shared/span';
import type { LabelledCue } from '../../align/boundaries/labels';
import { computeSpanIou, MATCH_IOU_THRESHOLD, EDGE_TOLERANCE_MS } from '../../align/metrics';
import type { SigncueModel } from '../../nn/model-file';
import { NeuralAligner } from '../../align/neural-aligner';
import type { TrackedTrainingVideo } from './dataset';
import { alignTrainingVideo } from './pseudo-labels';
import { computeSignFlipPValue } from './significance';

const BLOCK_MS = 15_000;

type Baseline = SigncueModel | 'motion';

interface CueOutcome {
  blockKey: string;
  overlap: number;
  edgeErrorsMs: number[];
}

export const getBlockIndex = ({ prior }: LabelledCue): number => Math.floor(prior.start / BLOCK_MS);

/**
 * True for the labelled cues in every fourth block of a video. It goes by the speech time, so no model is trained on a
 * later one's test. A cue whose prior is its own true span would give the answer away, so it is never tested.
 */
export function isHeldOut(cue: LabelledCue): cue is LabelledCue & { truth: Span } {
  const { prior, truth } = cue;
  return !!truth && (truth.start !== prior.start || truth.end !== prior.end) && getBlockIndex(cue) % 4 === 1;
}

export const removeHeldOutLabels = (lessons: TrackedTrainingVideo[]): TrackedTrainingVideo[] =>
  lessons.map(({ video, cues }) => ({
    video,
    cues: cues.map((cue) => (isHeldOut(cue) ? { ...cue, truth: undefined } : cue)),
  }));

/** Aligns each video with no cue fixed. Without `model`, the priors are scored as they are. */
async function scoreHeldOutCues(
  model: Baseline | undefined,
  lessons: TrackedTrainingVideo[],
  device: DeviceOption | undefined,
  control: JobControl,
): Promise<CueOutcome[]> {
  const aligner = typeof model === 'object' ? new NeuralAligner(model, device) : undefined;
  const outcomes: CueOutcome[] = [];
  for (const [done, { video, cues }] of lessons.entries()) {
    control.signal?.throwIfAborted();
    control.onProgress?.({ stage: 'Testing on the cues kept aside', done, total: lessons.length });
    const spans = model ? await alignTrainingVideo({ video, cues }, aligner, control) : cues.map(({ prior }) => prior);
    for (const [index, cue] of cues.entries()) {
      if (!isHeldOut(cue)) continue;
      outcomes.push({
        // Two projects or copies of one video share their blocks.
        blockKey: `${video.landmarksKey ?? video.path} ${getBlockIndex(cue)}`,
        overlap: computeSpanIou(cue.truth, spans[index]),
        edgeErrorsMs: (['start', 'end'] as const).map((edge) => Math.abs(spans[index][edge] - cue.truth[edge])),
      });
    }
  }
  return outcomes;
}

const summarizeOutcomes = (outcomes: CueOutcome[]): FineTuneScores => ({
  f1: 100 * mean(outcomes.map(({ overlap }) => Number(overlap >= MATCH_IOU_THRESHOLD))),
  withinTolerancePercent:
    100 * mean(outcomes.map(({ edgeErrorsMs }) => Number(Math.max(...edgeErrorsMs) <= EDGE_TOLERANCE_MS))),
  medianEdgeMs: median(outcomes.flatMap(({ edgeErrorsMs }) => edgeErrorsMs)),
  meanIou: mean(outcomes.map(({ overlap }) => overlap)),
});

/** Compares `candidate` with `baseline`, or with the unaligned priors, on the held-out cues. There must be at least one. */
export async function validateAligner(
  { baseline, candidate }: { baseline?: Baseline; candidate: SigncueModel },
  lessons: TrackedTrainingVideo[],
  { device }: { device?: DeviceOption },
  control: JobControl,
): Promise<AlignerValidation> {
  const testLessons = lessons.filter(({ cues }) => cues.some(isHeldOut));
  const before = await scoreHeldOutCues(baseline, testLessons, device, control);
  const after = await scoreHeldOutCues(candidate, testLessons, device, control);
  const cueGains = after.map(({ overlap }, index) => overlap - before[index].overlap);
  const blockGains = [...Map.groupBy(cueGains, (_, index) => after[index].blockKey).values()].map(sum);
  return {
    before: summarizeOutcomes(before),
    after: summarizeOutcomes(after),
    cuesTested: after.length,
    blockCount: blockGains.length,
    pValue: computeSignFlipPValue(blockGains),
  };
}
