import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { createBirpc } from 'birpc';
import { UserError } from '../../src-shared/errors';
import type { JobControl, ProgressUpdate } from '../../src-shared/progress';
import { JOB_REGISTRY, type JobName, type StreamingJobControl } from './job-registry';

const PROGRESS_THROTTLE_MS = 100;

export interface JobCallbacks {
  reportProgress(id: number, progress: ProgressUpdate): void;
  sendPartialResult(id: number, result: unknown): void;
}

export interface WorkerCallbacks extends JobCallbacks {
  /** The ids of the processes, such as ffmpeg, that would outlive this one if it crashed or was killed. */
  reportSubprocesses(pids: number[]): void;
}

const running = new Map<number, AbortController>();

function createProgressReporter(id: number): JobControl['onProgress'] {
  let last = { stage: '', timestamp: 0 };
  return (progress) => {
    const timestamp = performance.now();
    if (
      progress.stage === last.stage &&
      progress.done < progress.total &&
      timestamp - last.timestamp < PROGRESS_THROTTLE_MS
    )
      return;
    last = { stage: progress.stage, timestamp };
    void mainProcess.reportProgress(id, progress);
  };
}

const worker = {
  async runJob(id: number, name: JobName, args: unknown[]): Promise<unknown> {
    const controller = new AbortController();
    running.set(id, controller);
    try {
      const job = JOB_REGISTRY[name] as (control: StreamingJobControl, ...args: unknown[]) => unknown;
      const onPartialResult = (result: unknown) => void mainProcess.sendPartialResult(id, result);
      return await job({ signal: controller.signal, onProgress: createProgressReporter(id), onPartialResult }, ...args);
    } catch (error) {
      if (!(error instanceof UserError) && !controller.signal.aborted) console.error(error);
      // The DOMException of a cancelled job cannot be serialised between processes.
      throw error instanceof DOMException ? new Error(error.message) : error;
    } finally {
      running.delete(id);
    }
  },
  cancelJob: (id: number): void => running.get(id)?.abort(),
};

export type WorkerApi = typeof worker;

const mainProcess = createBirpc<WorkerCallbacks, WorkerApi>(worker, {
  post: (message) => process.parentPort.postMessage(message),
  on: (listener) => process.parentPort.on('message', ({ data }) => listener(data)),
  eventNames: ['reportProgress', 'sendPartialResult', 'reportSubprocesses'],
});

// This covers the main thread. A worker thread's ffmpeg writes frames to a pipe, and exits when that breaks.
const subprocessIds = new Set<number>();
subscribe('child_process', (message) => {
  const subprocess = (message as { process: ChildProcess }).process;
  subprocess.once('spawn', () => {
    const pid = subprocess.pid as number;
    subprocessIds.add(pid);
    void mainProcess.reportSubprocesses([...subprocessIds]);
    subprocess.once('exit', () => {
      subprocessIds.delete(pid);
      void mainProcess.reportSubprocesses([...subprocessIds]);
    });
  });
});
