import type { ExecutionProvider } from '../../nn/providers';
import { OnnxSession } from '../../nn/session';
import type { Tensor } from '../../nn/tensor';
import { getNetworkPath, type NetworkOutputs, type RunNetwork, type VisionModelName } from '../detectors/networks';

export interface NetworkOwnerOptions {
  provider: ExecutionProvider;
  batchSize: number;
  /** Defaults to all cores. */
  threads?: number;
}

/** One chunk's connection to an owner. */
export interface NetworkClient {
  run: RunNetwork;
  /** Returns the provider in use, which is `cpu` after a GPU has failed. */
  close(): Promise<ExecutionProvider>;
}

interface InferenceRequest extends PromiseWithResolvers<NetworkOutputs> {
  client: NetworkClient;
  name: VisionModelName;
  image: Tensor<Uint8Array>;
}

/** Limits how long a client that is stalled, on a slow disk for example, delays the partial batches of the others. */
const MAX_BATCH_DELAY_MS = 500;

/** Pads the batch to a power of two, because a GPU compiles kernels for each input shape. */
function stackImages(images: Tensor<Uint8Array>[]): Tensor<Uint8Array> {
  const [{ data: first, shape }] = images;
  const paddedCount = 2 ** Math.ceil(Math.log2(images.length));
  if (paddedCount === 1) return { data: first, shape: [1, ...shape] };
  const data = new Uint8Array(paddedCount * first.length);
  images.forEach((image, index) => data.set(image.data, index * first.length));
  return { data, shape: [paddedCount, ...shape] };
}

function getBatchItem(outputs: NetworkOutputs, index: number): NetworkOutputs {
  const entries = Object.entries(outputs).map(([name, { data, shape }]) => {
    const length = data.length / shape[0];
    // A copy, since posting a view to another thread would clone the whole batch.
    return [
      name,
      { data: shape[0] === 1 ? data : data.slice(index * length, (index + 1) * length), shape: shape.slice(1) },
    ];
  });
  return Object.fromEntries(entries);
}

/**
 * Loads each vision network once, and runs the requests of all clients in batches. A tracker's next crop depends on its
 * last result, so a batch runs when it is full, or when every client is waiting and it cannot grow.
 */
export class NetworkOwner {
  private readonly sessions = new Map<VisionModelName, OnnxSession>();
  private readonly clients = new Set<NetworkClient>();
  /** Requests by network and input shape. */
  private readonly queues = new Map<string, InferenceRequest[]>();
  private isRunning = false;
  private delayTimer?: NodeJS.Timeout;

  constructor(private readonly options: NetworkOwnerOptions) {}

  connect(): NetworkClient {
    const client: NetworkClient = {
      run: (name, image) => {
        const request = { ...Promise.withResolvers<NetworkOutputs>(), client, name, image };
        const key = [name, ...image.shape].join();
        this.queues.set(key, [...(this.queues.get(key) ?? []), request]);
        void this.runBatches();
        return request.promise;
      },
      close: async () => {
        this.clients.delete(client);
        void this.runBatches();
        return [...this.sessions.values()].some(({ provider }) => provider === 'cpu') ? 'cpu' : this.options.provider;
      },
    };
    this.clients.add(client);
    return client;
  }

  private async runBatches(isOverdue = false): Promise<void> {
    if (this.isRunning) return;
    this.isRunning = true;
    for (;;) {
      // Lets a client make all of its concurrent requests.
      if (this.options.batchSize > 1) await new Promise(setImmediate);
      const batch = this.takeBatch(isOverdue);
      if (batch.length === 0) break;
      clearTimeout(this.delayTimer);
      [this.delayTimer, isOverdue] = [undefined, false];
      await this.runBatch(batch);
    }
    this.isRunning = false;
    if (this.queues.size === 0) return;
    this.delayTimer ??= setTimeout(() => {
      this.delayTimer = undefined;
      void this.runBatches(true);
    }, MAX_BATCH_DELAY_MS);
  }

  /** Takes a batch from the longest queue, or nothing if that batch can still grow. */
  private takeBatch(isOverdue: boolean): InferenceRequest[] {
    const { batchSize } = this.options;
    const [longest] = [...this.queues].sort(([, a], [, b]) => b.length - a.length);
    if (!longest) return [];
    const [key, queue] = longest;
    const waitingClients = new Set([...this.queues.values()].flat().map(({ client }) => client));
    if (queue.length < batchSize && !isOverdue && !this.clients.isSubsetOf(waitingClients)) return [];
    if (queue.length <= batchSize) this.queues.delete(key);
    return queue.splice(0, batchSize);
  }

  private async runBatch(batch: InferenceRequest[]): Promise<void> {
    const [{ name }] = batch;
    try {
      const session = this.sessions.get(name) ?? (await OnnxSession.open(getNetworkPath(name), this.options));
      this.sessions.set(name, session);
      const outputs = await session.run({ image: stackImages(batch.map(({ image }) => image)) });
      batch.forEach(({ resolve }, index) => resolve(getBatchItem(outputs, index)));
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
  }
}
