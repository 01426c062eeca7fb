import cliProgress from 'cli-progress';
import { formatTimeLeft, createEtaEstimator, type JobControl, type ProgressUpdate } from '../../src-shared/progress';

const BAR_STEPS = 1000;

/** Runs `job` with a progress bar on standard error. Without a TTY, prints a plain line every 10 seconds. */
export async function runWithProgressBar<Result>(job: (control: JobControl) => Promise<Result>): Promise<Result> {
  const bar = new cliProgress.SingleBar({
    format: '{stage} [{bar}] {percentage}%  {details}',
    barsize: 24,
    stream: process.stderr,
    noTTYOutput: true,
    notTTYSchedule: 10_000,
    linewrap: true,
  });
  const estimateSecondsLeft = createEtaEstimator();
  let stage: string | undefined;

  const onProgress = (progress: ProgressUpdate) => {
    const value = Math.round((BAR_STEPS * progress.done) / Math.max(progress.total, Number.EPSILON));
    const details = [formatTimeLeft(estimateSecondsLeft(progress)), progress.note].filter(Boolean).join(', ');
    if (progress.stage === stage) return bar.update(value, { details });
    bar.stop();
    stage = progress.stage;
    bar.start(BAR_STEPS, value, { stage, details });
  };
  try {
    return await job({ onProgress });
  } finally {
    bar.stop();
  }
}
