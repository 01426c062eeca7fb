import { on } from 'node:events';
import { MessageChannel, Worker, type MessagePort } from 'node:worker_threads';
import PQueue from 'p-queue';
import type { DeviceOption } from '../../../src-shared/device';
import { UserError } from '../../../src-shared/errors';
import { getBatchSize } from '../../nn/batch-size';
import '../../nn/disable-telemetry';
import type { ExecutionProvider } from '../../nn/providers';
import { getBuildPath } from '../../store/paths';
import { GPU_BATCH_SIZE } from '../detectors/networks';
import type { ChunkTask } from './chunks';
import type { ChunkWorkerRequest, ChunkWorkerResponse } from './chunk-worker';
import type { NetworkOwnerOptions } from './network-owner';
import { getBatchedChunkCount, MAX_WORKERS } from './worker-count';

interface TaskControl {
  signal: AbortSignal;
  onTime: (time: number) => void;
}

interface PoolWorker {
  thread: Worker;
  taskCount: number;
  /** Resolves when the thread exits, with its uncaught error if there is one. */
  exited: Promise<unknown>;
}

type ChunkResult = Extract<ChunkWorkerResponse, { kind: 'done' }>;

/** A GPU has few video decoders, and each session takes its memory. Further chunks are decoded in software. */
const MAX_HARDWARE_DECODERS = 4;

/** One owner for each configuration, shared by all pools. */
const ownerThreads = new Map<string, Worker>();

const startThread = (entryName: string, workerData?: unknown): Worker =>
  new Worker(getBuildPath('main', `${entryName}.js`), { workerData, execArgv: [] });

function connectToOwner(options: NetworkOwnerOptions): MessagePort {
  const key = JSON.stringify(options);
  let thread = ownerThreads.get(key);
  if (!thread) {
    // Its clients get an error when their ports close.
    const removeThread = (): void => void (ownerThreads.get(key) === thread && ownerThreads.delete(key));
    thread = startThread('owner-worker', options).on('error', removeThread).on('exit', removeThread);
    thread.unref();
    ownerThreads.set(key, thread);
  }
  const { port1, port2 } = new MessageChannel();
  thread.postMessage(port1, [port1]);
  return port2;
}

/**
 * Worker threads that start on demand, stay loaded between videos, and do not block process exit when idle. On the CPU
 * with a batch size of 1, each worker runs one chunk and owns its networks. Otherwise, each runs several chunks, and one
 * shared owner batches their requests.
 */
export class ChunkWorkerPool {
  private readonly queue: PQueue;
  private readonly sharedOwner?: NetworkOwnerOptions;
  private workers: PoolWorker[] = [];
  private hardwareDecoderCount = 0;

  constructor(
    /** Name of a built entry point that calls `startChunkWorker`. */
    private readonly entryName: string,
    readonly provider: ExecutionProvider,
  ) {
    const batchSize = getBatchSize(provider, GPU_BATCH_SIZE);
    if (provider !== 'cpu' || batchSize > 1) this.sharedOwner = { provider, batchSize };
    this.queue = new PQueue({ concurrency: this.sharedOwner ? getBatchedChunkCount(batchSize) : MAX_WORKERS });
  }

  /** The number of chunks that run at once. */
  get concurrency(): number {
    return this.queue.concurrency;
  }

  trackChunk(task: ChunkTask, control: TaskControl): Promise<ChunkResult> {
    return this.queue.add(async () => {
      control.signal.throwIfAborted();
      const allowsHardwareDecoding = this.provider !== 'cpu' && this.hardwareDecoderCount < MAX_HARDWARE_DECODERS;
      const worker = this.selectWorker();
      this.hardwareDecoderCount += Number(allowsHardwareDecoding);
      worker.taskCount++;
      worker.thread.ref();
      try {
        return await this.runOnWorker(worker, { ...task, allowsHardwareDecoding }, control);
      } finally {
        this.hardwareDecoderCount -= Number(allowsHardwareDecoding);
        if (--worker.taskCount === 0) worker.thread.unref();
      }
    });
  }

  /** Frees the memory of idle workers. */
  async terminateIdleWorkers(): Promise<void> {
    const idleWorkers = this.workers.filter(({ taskCount }) => taskCount === 0);
    this.workers = this.workers.filter(({ taskCount }) => taskCount > 0);
    await Promise.all(idleWorkers.map(({ thread }) => thread.terminate()));
  }

  private async runOnWorker(
    worker: PoolWorker,
    task: ChunkTask,
    { signal, onTime }: TaskControl,
  ): Promise<ChunkResult> {
    const { port1: port, port2: workerPort } = new MessageChannel();
    const ownerPort = this.sharedOwner && connectToOwner(this.sharedOwner);
    const request: ChunkWorkerRequest = { task, port: workerPort, ownerPort };
    worker.thread.postMessage(request, ownerPort ? [workerPort, ownerPort] : [workerPort]);
    const cancel = (): void => port.postMessage('cancel');
    signal.addEventListener('abort', cancel);
    try {
      for await (const [response] of on(port, 'message', { close: ['close'] }) as AsyncIterable<
        [ChunkWorkerResponse]
      >) {
        if (response.kind === 'done') return response;
        if (response.kind === 'progress') onTime(response.time);
        else {
          signal.throwIfAborted();
          throw response.isUserError ? new UserError((response.error as Error).message) : response.error;
        }
      }
      throw (
        (await worker.exited) ?? new Error(`The ${this.entryName} thread exited without a result for ${task.video}.`)
      );
    } finally {
      signal.removeEventListener('abort', cancel);
      port.close();
    }
  }

  /** Returns an idle worker, or else a new one, or else the least busy one. */
  private selectWorker(): PoolWorker {
    const [leastBusy] = this.workers.toSorted((a, b) => a.taskCount - b.taskCount);
    if (leastBusy?.taskCount === 0 || this.workers.length >= MAX_WORKERS) return leastBusy;
    const thread = startThread(this.entryName);
    const { promise: exited, resolve } = Promise.withResolvers<unknown>();
    const worker = { thread, taskCount: 0, exited };
    // A task that was sent to a dead thread would fail.
    const removeWorker = (error?: unknown): void => {
      this.workers = this.workers.filter((other) => other !== worker);
      resolve(error);
    };
    thread.on('error', removeWorker).on('exit', () => removeWorker());
    this.workers.push(worker);
    return worker;
  }
}

/** Returns a function that creates the pool of `entryName` for a device on first use, and then reuses it. */
export function createPoolGetter(
  entryName: string,
  chooseProvider: (device: DeviceOption) => Promise<ExecutionProvider>,
): (device: DeviceOption) => Promise<ChunkWorkerPool> {
  const pools: Partial<Record<DeviceOption, Promise<ChunkWorkerPool>>> = {};
  return (device) =>
    (pools[device] ??= chooseProvider(device).then((provider) => new ChunkWorkerPool(entryName, provider)));
}
