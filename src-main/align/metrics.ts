import { median, roundHalfEven, sum } from '../../src-shared/numbers';
import { getSpanDuration, type Span } from '../../src-shared/span';

export const IOU_THRESHOLDS = [0.1, 0.25, 0.5];

export const MATCH_IOU_THRESHOLD = 0.5;
export const EDGE_TOLERANCE_MS = 500;
const SECONDS_AFTER_LAST_CUE = 10;
const BACKGROUND = -1;

export interface GroundTruthCue extends Span {
  text: string;
}

export interface CueAlignmentError {
  /** Index in both cue lists. */
  index: number;
  /** No part of the prediction reaches an IoU of 0.5. */
  missed: boolean;
  startErrorMs: number;
  endErrorMs: number;
}

/** What one episode adds to a score. `tp`, `fp` and `fn` have a count for each of `IOU_THRESHOLDS`. */
export interface AlignmentCounts {
  frames: number;
  correctFrames: number;
  tp: number[];
  fp: number[];
  fn: number[];
  /** The cues that are scored. */
  cues: CueAlignmentError[];
}

/** Accuracies and F1 scores are percentages. */
export interface AlignmentScore {
  cues: number;
  frameAcc: number;
  f1At10: number;
  f1At25: number;
  f1At50: number;
  /** Percentage of cues with both edges within EDGE_TOLERANCE_MS. */
  withinTolerancePercent: number;
  medianEdgeErrorMs: number;
}

/** Frames with one cue's label. */
interface LabelRun extends Span {
  label: number;
}

/** A true cue with square brackets, such as `[music]`, is left out. */
export const isScoredCue = ({ text }: { text: string }): boolean => !(text.includes('[') && text.includes(']'));

/** Compares two lists cue by cue, as the alignment paper does: on a timeline where later cues cover earlier ones. */
export function computeAlignmentCounts(groundTruth: GroundTruthCue[], predicted: Span[], fps = 25): AlignmentCounts {
  if (groundTruth.length !== predicted.length)
    throw new RangeError('groundTruth and predicted must have the same number of cues.');
  const scored = [...groundTruth.keys()].filter((index) => isScoredCue(groundTruth[index]));
  const horizon = (groundTruth.at(-1)?.end ?? 0) / 1000 + SECONDS_AFTER_LAST_CUE;
  const toFrame = (ms: number) => roundHalfEven(fps * Math.min(Math.max(ms, 0) / 1000, horizon));
  const [trueLabels, labels] = [groundTruth, predicted].map((spans) => {
    const timeline = new Int32Array(toFrame(Infinity)).fill(BACKGROUND);
    for (const index of scored) timeline.fill(index, toFrame(spans[index].start), toFrame(spans[index].end));
    return timeline;
  });

  const [trueRuns, runs] = [trueLabels, labels].map(findRuns);
  const overlaps = findBestOverlaps(trueRuns, runs);
  const getMatchedRuns = (threshold: number) =>
    new Set(overlaps.filter(({ iou }) => iou >= threshold).map(({ trueRun }) => trueRun));
  const tp = IOU_THRESHOLDS.map((threshold) => getMatchedRuns(threshold).size);
  const hits = new Set([...getMatchedRuns(MATCH_IOU_THRESHOLD)].map(({ label }) => label));
  return {
    frames: labels.length,
    correctFrames: labels.reduce((count, label, frame) => count + Number(label === trueLabels[frame]), 0),
    tp,
    fp: tp.map((count) => runs.length - count),
    fn: tp.map((count) => trueRuns.length - count),
    cues: scored.map((index) => ({
      index,
      missed: !hits.has(index),
      startErrorMs: predicted[index].start - groundTruth[index].start,
      endErrorMs: predicted[index].end - groundTruth[index].end,
    })),
  };
}

/** Pools the counts of any number of episodes. */
export function scoreAlignment(episodes: AlignmentCounts[]): AlignmentScore {
  const total = (count: (episode: AlignmentCounts) => number) => sum(episodes.map(count));
  const percent = (numerator: number, denominator: number) => (denominator > 0 ? (100 * numerator) / denominator : 0);
  const [f1At10, f1At25, f1At50] = IOU_THRESHOLDS.map((_, index) =>
    percent(
      total(({ tp }) => 2 * tp[index]),
      total(({ tp, fp, fn }) => 2 * tp[index] + fp[index] + fn[index]),
    ),
  );
  const errors = episodes.flatMap(({ cues }) => cues.map((cue) => [cue.startErrorMs, cue.endErrorMs].map(Math.abs)));
  return {
    cues: errors.length,
    frameAcc: percent(
      total(({ correctFrames }) => correctFrames),
      total(({ frames }) => frames),
    ),
    f1At10,
    f1At25,
    f1At50,
    withinTolerancePercent: percent(
      errors.filter((edges) => Math.max(...edges) <= EDGE_TOLERANCE_MS).length,
      errors.length,
    ),
    medianEdgeErrorMs: median(errors.flat()),
  };
}

export function computeSpanIou(a: Span, b: Span): number {
  const intersection = Math.min(a.end, b.end) - Math.max(a.start, b.start);
  return intersection > 0 ? intersection / (getSpanDuration(a) + getSpanDuration(b) - intersection) : 0;
}

function findRuns(labels: Int32Array): LabelRun[] {
  const runs: LabelRun[] = [];
  labels.forEach((label, frame) => {
    if (label === BACKGROUND) return;
    if (label === labels[frame - 1]) runs[runs.length - 1].end++;
    else runs.push({ label, start: frame, end: frame + 1 });
  });
  return runs;
}

/** For each predicted run, the true run of the same cue that it overlaps most. */
function findBestOverlaps(trueRuns: LabelRun[], runs: LabelRun[]): { trueRun: LabelRun; iou: number }[] {
  const byLabel: LabelRun[][] = [];
  for (const run of trueRuns) (byLabel[run.label] ??= []).push(run);
  return runs.flatMap((run) =>
    (byLabel[run.label] ?? [])
      .map((trueRun) => ({ trueRun, iou: computeSpanIou(run, trueRun) }))
      .sort((a, b) => b.iou - a.iou)
      .slice(0, 1),
  );
}
