import { once } from 'node:events';
import { join } from 'node:path';
import { createBirpc } from 'birpc';
import { utilityProcess, type UtilityProcess } from 'electron';
import { UserError } from '../../src-shared/errors';
import type { JobControl } from '../../src-shared/progress';
import { removeGpuCallMarkers } from '../nn/gpu-call-markers';
import { removeAbandonedTempFiles } from '../store/temp-files';
import type { JobArguments, JobName, JobResult, StreamingJobControl } from './job-registry';
import type { JobCallbacks, WorkerApi, WorkerCallbacks } from './worker';

/** If a job is still running this long after cancellation, its process is killed. */
const CANCEL_TIMEOUT_MS = 3000;
/** The time between SIGTERM and SIGKILL. */
const TERMINATION_TIMEOUT_MS = 1000;

const runningProcesses = new Set<UtilityProcess>();

/** Ends every job process, and removes the temporary files that they were writing. */
export async function stopAllJobProcesses(): Promise<void> {
  await Promise.all([...runningProcesses].map(killProcess));
  await removeAbandonedTempFiles();
}

function forceKill(pid: number): void {
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // The process has exited.
  }
}

/** `UtilityProcess.kill` sends SIGTERM, which a job inside native code does not handle. */
async function killProcess(child: UtilityProcess): Promise<void> {
  const { pid } = child;
  if (!pid || !runningProcesses.has(child)) return;
  const exited = once(child, 'exit');
  child.kill();
  const timeout = setTimeout(() => forceKill(pid), TERMINATION_TIMEOUT_MS);
  await exited.finally(() => clearTimeout(timeout));
  removeGpuCallMarkers(pid);
}

function startWorker(callbacks: JobCallbacks, onExit: () => void) {
  const child = utilityProcess.fork(join(import.meta.dirname, 'worker.js'), [], { serviceName: 'Signcue jobs' });
  let subprocessIds: number[] = [];
  const reportSubprocesses = (pids: number[]) => void (subprocessIds = pids);
  const rpc = createBirpc<WorkerApi, WorkerCallbacks>(
    { ...callbacks, reportSubprocesses },
    {
      post: (message) => child.postMessage(message),
      on: (listener) => child.on('message', listener),
      eventNames: ['cancelJob'],
      timeout: -1,
    },
  );
  child.once('spawn', () => runningProcesses.add(child));
  child.once('exit', () => {
    runningProcesses.delete(child);
    // On Windows, libuv's job object has already terminated them.
    if (process.platform !== 'win32') subprocessIds.forEach(forceKill);
    void removeAbandonedTempFiles();
    onExit();
    rpc.$close(new UserError('The job stopped without warning. Your edits are safe: please try again.'));
  });
  return { child, rpc };
}

/** A utility process that runs jobs. It starts on first use, and again after a crash. */
export class JobProcess {
  private worker?: ReturnType<typeof startWorker>;
  private readonly listeners = new Map<number, StreamingJobControl>();
  private lastId = 0;

  get isStarted(): boolean {
    return this.worker !== undefined;
  }

  async run<Name extends JobName>(
    name: Name,
    args: JobArguments<Name>,
    control: StreamingJobControl = {},
  ): Promise<JobResult<Name>> {
    const { signal } = control;
    signal?.throwIfAborted();
    const callbacks: JobCallbacks = {
      reportProgress: (id, progress) => this.listeners.get(id)?.onProgress?.(progress),
      sendPartialResult: (id, part) => this.listeners.get(id)?.onPartialResult?.(part),
    };
    const { child, rpc } = (this.worker ??= startWorker(callbacks, () => (this.worker = undefined)));
    const id = ++this.lastId;
    let killTimer: NodeJS.Timeout | undefined;
    const cancel = () => {
      void rpc.cancelJob(id);
      killTimer = setTimeout(() => killProcess(child), CANCEL_TIMEOUT_MS);
    };
    this.listeners.set(id, control);
    signal?.addEventListener('abort', cancel);
    try {
      return (await rpc.runJob(id, name, args)) as JobResult<Name>;
    } finally {
      clearTimeout(killTimer);
      signal?.removeEventListener('abort', cancel);
      this.listeners.delete(id);
    }
  }

  stop(): void {
    if (this.worker) void killProcess(this.worker.child);
  }
}

/** Runs a long job in its own process, so that it can neither delay nor crash realignment. */
export function runInDedicatedProcess<Name extends JobName>(name: Name, args: JobArguments<Name>, control: JobControl) {
  const process = new JobProcess();
  return process.run(name, args, control).finally(() => process.stop());
}
