import type { RunningJob } from '../../src-shared/ipc-api';
import { createEtaEstimator, type JobControl } from '../../src-shared/progress';

/** Tracks the long jobs that the UI displays, with their progress and cancellation. */
export class RunningJobs {
  private readonly jobs = new Map<number, { viewModel: RunningJob; controller: AbortController }>();
  private lastId = 0;

  constructor(private readonly onChange: (jobs: RunningJob[]) => void) {}

  get list(): RunningJob[] {
    return [...this.jobs.values()].map(({ viewModel }) => viewModel);
  }

  /** Returns undefined if the user or `signal` cancelled the job. */
  async runJob<Result>(
    title: string,
    job: (control: JobControl) => Promise<Result>,
    signal?: AbortSignal,
    isBackground = false,
  ): Promise<Result | undefined> {
    const viewModel: RunningJob = { id: ++this.lastId, title, isBackground };
    const controller = new AbortController();
    const combinedSignal = signal ? AbortSignal.any([signal, controller.signal]) : controller.signal;
    const estimateSecondsLeft = createEtaEstimator();
    this.jobs.set(viewModel.id, { viewModel, controller });
    this.onChange(this.list);
    try {
      const result = await job({
        signal: combinedSignal,
        onProgress: (progress) => {
          Object.assign(viewModel, { progress, secondsLeft: estimateSecondsLeft(progress) });
          this.onChange(this.list);
        },
      });
      return combinedSignal.aborted ? undefined : result;
    } catch (error) {
      if (combinedSignal.aborted) return undefined;
      throw error;
    } finally {
      this.jobs.delete(viewModel.id);
      this.onChange(this.list);
    }
  }

  cancelJob(id: number): void {
    this.jobs.get(id)?.controller.abort();
  }
}
