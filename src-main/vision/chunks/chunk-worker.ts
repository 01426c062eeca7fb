import { parentPort, type MessagePort } from 'node:worker_threads';
import { UserError } from '../../../src-shared/errors';
import type { ExecutionProvider } from '../../nn/providers';
import type { RunNetwork } from '../detectors/networks';
import type { ChunkControl, ChunkTask } from './chunks';
import { NetworkOwner, type NetworkClient } from './network-owner';
import { createPortRpc } from './port-rpc';

export interface ChunkWorkerRequest {
  task: ChunkTask;
  /** Carries the responses. Any message on it cancels the task. */
  port: MessagePort;
  /** A connection to the shared owner. Without it, the worker owns the networks on its own core. */
  ownerPort?: MessagePort;
}

export type ChunkWorkerResponse =
  | { kind: 'progress'; time: number }
  | { kind: 'done'; table: Float32Array; provider: ExecutionProvider }
  | { kind: 'failed'; error: unknown; isUserError: boolean };

type ProcessChunk = (runNetwork: RunNetwork, task: ChunkTask, control: ChunkControl) => Promise<Float32Array>;

const FRAMES_PER_REPORT = 10;

/** Handles the requests of a `ChunkWorkerPool` on this worker thread. */
export function startChunkWorker(processChunk: ProcessChunk): void {
  // The models are too small for intra-op parallelism, so chunks run in parallel instead.
  const localOwner = new NetworkOwner({ provider: 'cpu', batchSize: 1, threads: 1 });

  parentPort?.on('message', async ({ task, port, ownerPort }: ChunkWorkerRequest) => {
    const postResponse = (response: ChunkWorkerResponse): void => port.postMessage(response);
    const abortController = new AbortController();
    const { signal } = abortController;
    port.on('message', () => abortController.abort());
    let frameCount = 0;
    const onFrame = (time: number): void => {
      if (++frameCount % FRAMES_PER_REPORT === 0) postResponse({ kind: 'progress', time });
    };
    const client = ownerPort ? createPortRpc<NetworkClient>(ownerPort) : localOwner.connect();
    try {
      const table = await processChunk(client.run, task, { signal, onFrame });
      postResponse({ kind: 'done', table, provider: await client.close() });
    } catch (error) {
      postResponse({
        kind: 'failed',
        error: signal.aborted ? undefined : error,
        isUserError: error instanceof UserError,
      });
    } finally {
      void (ownerPort ?? client).close();
    }
  });
}
