import type { DeviceOption } from '../../src-shared/device';
import { getBatchSize } from './batch-size';
import { mayUseGpu, selectProvider } from './devices';
import { NetBuilder } from './net-builder';
import type { ExecutionProvider } from './providers';
import { OnnxSession, type InputFeeds, type OnnxModelSource } from './session';
import type { Weights } from './tensor';
import type { GraphTensor } from './graph-tensor';

export interface InferenceOptions {
  device?: DeviceOption;
  threads?: number;
}

/** A `device` needs `sample`: representative inputs, on which the providers are timed. The default is the CPU. */
export type InferenceSessionOptions = { threads?: number } & (
  | { device?: undefined; sample?: undefined; provider?: ExecutionProvider }
  | { device: DeviceOption; sample: InputFeeds; provider?: undefined }
);

export interface BatchingOptions extends InferenceOptions {
  gpuBatchSize: number;
  cpuBatchSize?: number;
  /** For a graph that accepts no larger batch, whatever `SIGNCUE_BATCH_SIZE` says. */
  maxBatchSize?: number;
  /** Returns representative inputs for `batchSize` items, on which the providers are timed. */
  createSample: (batchSize: number) => InputFeeds;
  /** The inputs that the job keeps on the GPU between runs. */
  residentInputs?: string[];
}

export interface BatchedSession {
  session: OnnxSession;
  batchSize: number;
}

export interface BuiltModel {
  model: OnnxModelSource;
  /** See `ProviderSelectionOptions`. */
  getModelKey?: () => string;
}

type GraphOutputs = Record<string, GraphTensor>;

function buildModel(buildOutputs: (net: NetBuilder) => GraphOutputs, weights: Weights, isGpu: boolean) {
  const net = NetBuilder.create(weights, undefined, { isForGpu: isGpu });
  const outputs = buildOutputs(net);
  const { graph } = net.state;
  const { weightsDirectory } = graph;
  const model = { graph: net.serialize(outputs, weightsDirectory), weightsDirectory };
  return { model, getModelKey: () => graph.computeStructureHash() };
}

/** Builds a network and loads it for inference. `buildOutputs` returns its output tensors by name. */
export async function openInferenceSession(
  buildOutputs: (net: NetBuilder) => GraphOutputs,
  weights: Weights,
  { device = 'cpu', sample, provider = 'cpu', threads }: InferenceSessionOptions = {},
): Promise<OnnxSession> {
  if (sample) {
    const options = { device, threads, gpuBatchSize: 1, maxBatchSize: 1, createSample: () => sample };
    return (await openBatchedSession(buildOutputs, weights, options)).session;
  }
  if (device !== 'cpu') throw new TypeError(`The device "${device}" requires sample inputs.`);
  return OnnxSession.open(buildModel(buildOutputs, weights, provider !== 'cpu').model, { provider, threads });
}

/** Loads a model on the provider with the least time per item, each provider at its own batch size. */
export async function openBatchedModel(
  createModel: (batchSize: number, isGpu: boolean) => BuiltModel,
  options: BatchingOptions,
): Promise<BatchedSession> {
  const { device = 'auto', threads, createSample, residentInputs, maxBatchSize = Infinity } = options;
  const [cpuBatchSize, gpuBatchSize] = (['cpu', 'webgpu'] as const).map((provider) =>
    Math.min(maxBatchSize, getBatchSize(provider, options.gpuBatchSize, options.cpuBatchSize)),
  );
  const cpuModel = createModel(cpuBatchSize, false).model;
  if (mayUseGpu(device)) {
    const { model, getModelKey } = createModel(gpuBatchSize, true);
    const provider = await selectProvider(device, model, createSample(gpuBatchSize), {
      threads,
      residentInputs,
      modelKey: getModelKey?.(),
      cpuWorkload: { model: cpuModel, feeds: createSample(cpuBatchSize), runCount: gpuBatchSize / cpuBatchSize },
    });
    if (provider !== 'cpu') {
      const session = await OnnxSession.open(model, { provider, threads });
      if (session.provider === provider) return { session, batchSize: gpuBatchSize };
      await session.release();
    }
  }
  return { session: await OnnxSession.open(cpuModel, { threads }), batchSize: cpuBatchSize };
}

/** `openBatchedModel` for a network that `buildOutputs` defines. */
export const openBatchedSession = (
  buildOutputs: (net: NetBuilder, batchSize: number) => GraphOutputs,
  weights: Weights,
  options: BatchingOptions,
): Promise<BatchedSession> =>
  openBatchedModel((batchSize, isGpu) => buildModel((net) => buildOutputs(net, batchSize), weights, isGpu), options);
