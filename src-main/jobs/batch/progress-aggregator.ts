import type { BatchProgress, BatchRow, BatchStepRow } from '../../../src-shared/batch';
import { sum } from '../../../src-shared/numbers';
import { createEtaEstimator, type ProgressUpdate } from '../../../src-shared/progress';
import { STEP_HANDLERS } from './options';

/** Combines step progress into batch progress. Videos are weighted by file size, which needs no probing. */
export class ProgressAggregator {
  private readonly running = new Map<BatchStepRow, BatchProgress['running'][number]>();
  private readonly estimateSecondsLeft = createEtaEstimator();
  private readonly total: number;
  private finishedWeight = 0;
  private finishedCount = 0;

  constructor(
    private readonly rows: BatchStepRow[],
    private readonly fileSizes: Map<string, number>,
    private readonly onProgress?: (progress: BatchProgress) => void,
  ) {
    this.total = sum(rows.map((row) => this.getWeight(row)));
    this.reportProgress();
  }

  /**
   * Returns the progress listener of one step. Its stages depend on the cache, so each non-final stage gets half of the
   * remaining fraction.
   */
  createListener(row: BatchStepRow): (progress: ProgressUpdate) => void {
    const { name, step } = row;
    const estimate = createEtaEstimator();
    let current: { stage: string; from: number } | undefined;
    let fraction = 0;
    return ({ stage, done, total }) => {
      if (done === 0) return;
      if (stage !== current?.stage) current = { stage, from: fraction };
      const stageWeight = (1 - current.from) / (STEP_HANDLERS[step].finalStages.includes(stage) ? 1 : 2);
      fraction = current.from + (stageWeight * done) / total;
      this.running.set(row, {
        name,
        step,
        stage,
        fraction,
        secondsLeft: estimate({ stage, done: fraction, total: 1 }),
      });
      this.reportProgress();
    };
  }

  finishRow(row: BatchStepRow, result: BatchRow): void {
    this.running.delete(row);
    this.finishedWeight += this.getWeight(row);
    this.finishedCount++;
    this.reportProgress(result);
  }

  private getWeight({ name, step }: BatchStepRow): number {
    return STEP_HANDLERS[step].relativeCost * (this.fileSizes.get(name) ?? 0);
  }

  private reportProgress(finished?: BatchRow): void {
    const runningWeight = sum([...this.running].map(([row, { fraction }]) => fraction * this.getWeight(row)));
    const overall = { done: this.finishedWeight + runningWeight, total: this.total };
    this.onProgress?.({
      stage: `${this.finishedCount} of ${this.rows.length} done`,
      ...overall,
      secondsLeft: this.estimateSecondsLeft({ stage: '', ...overall }),
      running: [...this.running.values()],
      finished,
    });
  }
}
