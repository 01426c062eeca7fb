import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import PQueue from 'p-queue';
import type { DeviceOption } from '../../src-shared/device';
import { readDeviceRecord, writeDeviceRecord } from './device-records';
import { runTrial, type TrialWorkload } from './device-trial';
import { GPU_HANG_MS, removeGpuCallMarkersOnExit } from './gpu-call-markers';
import { mayHaveGpu } from './gpu-hardware';
import { getProviderStatus } from './provider-status';
import { GPU_PROVIDER_NAMES, GPU_PROVIDERS, type ExecutionProvider, type GpuProvider } from './providers';
import type { InputFeeds, OnnxModelSource } from './session';

export interface ProviderSelectionOptions extends Pick<TrialWorkload, 'residentInputs' | 'residentOutputs'> {
  /** The CPU competes as this many single-threaded sessions: one is timed, and its time is divided by the count. */
  cpuWorkerCount?: number;
  /** Threads of the CPU's one session, if there is no `cpuWorkerCount`. Defaults to all cores. */
  threads?: number;
  /** What the CPU runs instead, such as a smaller batch. `runCount` runs of it equal one run of `feeds`. */
  cpuWorkload?: { model?: OnnxModelSource; feeds?: InputFeeds; runCount?: number };
  /** Identifies the network in the stored timings. Defaults to a hash of `model`, which changes with its weights. */
  modelKey?: string;
}

/** Loading the graph, and the first run, which compiles shaders, are each one call. */
const TRIAL_TIMEOUT_MS = 2 * GPU_HANG_MS;
/** A GPU trial may also take this multiple of the CPU's run time. */
const TIMEOUT_CPU_RUNS = 10;

/** Concurrent trials would distort each other's times. */
const trialQueue = new PQueue({ concurrency: 1 });

export const describeProvider = (provider: ExecutionProvider): string =>
  provider === 'cpu' ? `CPU (${availableParallelism()} cores)` : `GPU (${GPU_PROVIDER_NAMES[provider]})`;

/** If false, `selectProvider` returns `cpu` at once, so a caller need not build a workload for it. */
export const mayUseGpu = (device: DeviceOption): boolean => device === 'gpu' || (device === 'auto' && mayHaveGpu());

async function computeModelKey(model: OnnxModelSource): Promise<string> {
  const bytes = typeof model === 'string' ? await readFile(model) : 'graph' in model ? model.graph : model;
  return createHash('sha256').update(bytes).digest('hex');
}

/** Returns the stored or measured time of one run, or Infinity if `provider` cannot run the workload. */
async function getRunMs(
  provider: ExecutionProvider,
  workload: TrialWorkload,
  modelKey: string,
  timeoutMs?: number,
): Promise<number> {
  const shapes = Object.entries(workload.feeds).map(([name, { shape }]) => [name, shape]);
  const identity = JSON.stringify([modelKey, shapes, provider === 'cpu' && workload.threads]);
  const name = `${provider}-${createHash('sha256').update(identity).digest('hex').slice(0, 16)}`;
  const record = await readDeviceRecord(name);
  const result = record ?? (await runTrial(provider, workload, timeoutMs));
  // A crash excludes the provider from every workload.
  if (result && !record) await writeDeviceRecord(result.status === 'crash' ? provider : name, result);
  return result?.status === 'ok' ? result.runMs : Infinity;
}

async function findFastestProvider(
  device: DeviceOption,
  workload: TrialWorkload,
  { cpuWorkerCount, threads = availableParallelism(), cpuWorkload = {}, ...options }: ProviderSelectionOptions,
): Promise<ExecutionProvider> {
  const candidates: GpuProvider[] = [];
  for (const provider of GPU_PROVIDERS) {
    if ((await getProviderStatus(provider)).status === 'ok') candidates.push(provider);
  }
  // Without a GPU, only `gpu` gets here, and a software adapter is its one choice.
  if (candidates.length === 0 || !mayHaveGpu()) return candidates.at(0) ?? 'cpu';

  const modelKey = options.modelKey ?? (await computeModelKey(workload.model));
  const { model = workload.model, feeds = workload.feeds, runCount = 1 } = cpuWorkload;
  const cpuTrial = { ...workload, model, feeds, threads: cpuWorkerCount ? 1 : threads };
  const cpuMs =
    device === 'gpu' ? Infinity : ((await getRunMs('cpu', cpuTrial, modelKey)) * runCount) / (cpuWorkerCount ?? 1);
  const timeoutMs = TRIAL_TIMEOUT_MS + (Number.isFinite(cpuMs) ? TIMEOUT_CPU_RUNS * cpuMs : 0);
  let fastest = { provider: 'cpu' as ExecutionProvider, runMs: cpuMs };
  for (const provider of candidates) {
    const runMs = await getRunMs(provider, workload, modelKey, timeoutMs);
    if (runMs < fastest.runMs) fastest = { provider, runMs };
  }
  return fastest.provider;
}

/**
 * Selects the execution provider that runs `model` on `feeds` fastest. Each time is measured once, and stored for this
 * hardware. With `device` set to `gpu`, returns `cpu` only if no GPU provider works.
 */
export async function selectProvider(
  device: DeviceOption,
  model: OnnxModelSource,
  feeds: InputFeeds,
  options: ProviderSelectionOptions = {},
): Promise<ExecutionProvider> {
  if (!mayUseGpu(device)) return 'cpu';
  // The session may be opened in a worker thread, which gets no exit event when it is terminated.
  removeGpuCallMarkersOnExit();
  const { residentInputs, residentOutputs } = options;
  return trialQueue.add(() => findFastestProvider(device, { model, feeds, residentInputs, residentOutputs }, options));
}
