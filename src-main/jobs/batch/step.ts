import type { BatchStatus, ReviewSummary, BatchStepRow } from '../../../src-shared/batch';
import type { JobControl } from '../../../src-shared/progress';
import type { ResolvedBatch, BatchOptions } from './options';

export interface StepTask {
  /** Relative to the output directory. */
  output: string;
  /** Writes the output to `tempPath`, which is then renamed to `output`. */
  writeOutput(tempPath: string): Promise<ReviewSummary>;
}

/** An operation that a batch applies to each video. Each step has a separate output, record and lock. */
export interface StepHandler {
  doneStatus: BatchStatus;
  /**
   * Typical cost relative to alignment, and the progress stages that can come last. Used only to estimate the remaining
   * time.
   */
  relativeCost: number;
  finalStages: string[];
  /**
   * Returns every option that affects the output, and throws for an invalid model. The result is stored and compared as
   * a JSON string: renaming or reordering its keys reprocesses every video.
   */
  getConfig(options: BatchOptions): Promise<object>;
  /** What else bears on one video's output, apart from its content. Undefined if nothing does. */
  getVideoRecipe?(videoPath: string, batch: ResolvedBatch): Promise<string | undefined>;
  createTask(batch: ResolvedBatch, row: BatchStepRow, control: JobControl): Promise<StepTask>;
}

/** Returns undefined if `cues` is empty. */
export function findLeastConfidentCue(
  cues: { start: number; text: string; confidence?: number }[],
): ReviewSummary['worst'] {
  if (cues.length === 0) return undefined;
  const worstIndex = cues.reduce(
    (minIndex, { confidence = 1 }, i) => (confidence < (cues[minIndex].confidence ?? 1) ? i : minIndex),
    0,
  );
  const { start, text, confidence } = cues[worstIndex];
  return { number: worstIndex + 1, start, text, confidence: confidence && Number(confidence.toFixed(3)) };
}
