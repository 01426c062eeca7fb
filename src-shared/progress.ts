export interface ProgressUpdate {
  /** Short plain words, shown to the user. */
  stage: string;
  done: number;
  total: number;
  /** Shown beside the bar: the training loss, the device in use. */
  note?: string;
}

export interface JobControl {
  signal?: AbortSignal;
  onProgress?: (progress: ProgressUpdate) => void;
}

/**
 * Returns a function that estimates the seconds left in the current stage from its rate so far, excluding work resumed
 * from a cache.
 */
export function createEtaEstimator(now: () => number = Date.now): (progress: ProgressUpdate) => number | undefined {
  let first: { stage: string; done: number; timestamp: number } | undefined;
  return ({ stage, done, total }) => {
    if (first?.stage !== stage || done < first.done) first = { stage, done, timestamp: now() };
    if (done === first.done) return undefined;
    return (((now() - first.timestamp) / 1000) * (total - done)) / (done - first.done);
  };
}

export function formatTimeLeft(seconds: number | undefined): string {
  if (seconds === undefined || seconds < 0.5) return '';
  return seconds < 90 ? `${Math.round(seconds)} s left` : `${Math.round(seconds / 60)} min left`;
}
