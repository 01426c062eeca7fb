import { availableParallelism } from 'node:os';
import { writeDeviceRecord } from './device-records';
import {
  DeviceStateLostError,
  downloadTensor,
  getDeviceBuffer,
  isOnHost,
  releaseDeviceBuffers,
  RESIDENT_PROVIDER,
  uploadTensor,
  wrapDeviceBuffer,
} from './device-tensor';
import { markGpuCall } from './gpu-call-markers';
import type { ExecutionProvider } from './providers';
import { ort, type InferenceSession, type RuntimeTensor } from './runtime';
import { getElementType, type FloatTensor, type Tensor } from './tensor';

export type { ExecutionProvider } from './providers';

export interface OnnxSessionOptions {
  provider?: ExecutionProvider;
  threads?: number;
  /** If false, the graph loads several times faster, but may run slower. Defaults to true. */
  optimisesGraph?: boolean;
  /** If false, a GPU's error is thrown, and the CPU does not take over. Defaults to true. */
  allowsFallback?: boolean;
  /**
   * Outputs that stay on the GPU where the provider allows it. Feed them to a later run or call `readBackTensors`, and
   * then call `releaseDeviceBuffers`.
   */
  residentOutputs?: string[];
}

/** A path to an ONNX file, its bytes, or its bytes with the directory of its external weights. */
export type OnnxModelSource = string | Uint8Array | { graph: Uint8Array; weightsDirectory?: string };

export type InputFeeds = Record<string, Tensor>;

const callProvider = <Result>(provider: ExecutionProvider, call: () => Promise<Result>): Promise<Result> =>
  provider === 'cpu' ? call() : markGpuCall(provider, call);

function openRuntime(
  model: OnnxModelSource,
  { provider = 'cpu', threads = availableParallelism(), optimisesGraph = true, residentOutputs }: OnnxSessionOptions,
): Promise<InferenceSession> {
  const { graph, weightsDirectory } = typeof model === 'object' && 'graph' in model ? model : { graph: model };
  const external = weightsDirectory && { model_external_initializers_file_folder_path: weightsDirectory };
  const options: InferenceSession.SessionOptions = {
    executionProviders: [provider],
    intraOpNumThreads: threads,
    graphOptimizationLevel: optimisesGraph ? 'all' : 'disabled',
    logSeverityLevel: 4,
    // DirectML supports no memory patterns.
    enableMemPattern: provider !== 'dml',
    ...(provider === RESIDENT_PROVIDER &&
      residentOutputs && {
        preferredOutputLocation: Object.fromEntries(residentOutputs.map((name) => [name, 'gpu-buffer'] as const)),
      }),
    // An idle thread that spins, between runs or between operators, would take a core from ffmpeg or another session.
    extra: { session: { force_spinning_stop: '1', 'intra_op.spin_duration_us': '50', ...external } },
  };
  return callProvider(provider, () =>
    typeof graph === 'string'
      ? ort.InferenceSession.create(graph, options)
      : ort.InferenceSession.create(graph, options),
  );
}

function toRuntimeTensor(tensor: Tensor, provider: ExecutionProvider): RuntimeTensor {
  const deviceBuffer = provider === RESIDENT_PROVIDER && getDeviceBuffer(tensor);
  if (deviceBuffer) return deviceBuffer;
  if (!isOnHost(tensor)) throw new DeviceStateLostError(`An input of a ${provider} session is only on the GPU.`);
  return new ort.Tensor(getElementType(tensor.data), tensor.data, tensor.shape);
}

const fromRuntimeTensor = (tensor: RuntimeTensor, liveOutputs: Set<Tensor>): FloatTensor =>
  tensor.location === 'cpu'
    ? { data: tensor.data as Float32Array, shape: tensor.dims }
    : wrapDeviceBuffer(tensor, liveOutputs);

/**
 * An ONNX Runtime session. If the GPU fails, on load or later, it falls back to the CPU and `provider` becomes `cpu`.
 */
export class OnnxSession {
  /** The resident outputs that are not yet released. */
  private readonly liveOutputs = new Set<Tensor>();
  private fallbackRuntime?: Promise<InferenceSession>;

  private constructor(
    private runtime: InferenceSession,
    private currentProvider: ExecutionProvider,
    private readonly openFallback?: () => Promise<InferenceSession>,
  ) {}

  static async open(model: OnnxModelSource, options: OnnxSessionOptions = {}): Promise<OnnxSession> {
    const { provider = 'cpu', allowsFallback = true } = options;
    if (provider === 'cpu' || !allowsFallback) return new OnnxSession(await openRuntime(model, options), provider);
    const openFallback = () => openRuntime(model, { ...options, provider: 'cpu' });
    return openRuntime(model, options).then(
      (runtime) => new OnnxSession(runtime, provider, openFallback),
      async () => new OnnxSession(await openFallback(), 'cpu'),
    );
  }

  get provider(): ExecutionProvider {
    return this.currentProvider;
  }

  get inputNames(): readonly string[] {
    return this.runtime.inputNames;
  }

  /** Whether tensors can stay on this session's GPU between runs. */
  get hasResidentTensors(): boolean {
    return this.provider === RESIDENT_PROVIDER;
  }

  /** Throws a DeviceStateLostError if the GPU fails while it has the only copy of an input. */
  run(feeds: InputFeeds): Promise<Record<string, FloatTensor>> {
    return this.callWithFallback(async () => {
      const { runtime, provider } = this;
      const inputs = runtime.inputNames.map((name) => [name, toRuntimeTensor(feeds[name], provider)]);
      const outputs = await callProvider(provider, () => runtime.run(Object.fromEntries(inputs)));
      return Object.fromEntries(
        Object.entries(outputs).map(([name, tensor]) => [name, fromRuntimeTensor(tensor, this.liveOutputs)]),
      );
    });
  }

  /** For inputs of many runs: copies them to the GPU once, if it can hold them, until `releaseDeviceBuffers`. */
  uploadTensors(tensors: FloatTensor[]): Promise<void> {
    return this.callWithFallback(async () => {
      if (this.hasResidentTensors) for (const tensor of tensors) await uploadTensor(tensor);
    });
  }

  /** Makes the data of resident outputs readable. Throws a DeviceStateLostError if the GPU has failed. */
  readBackTensors(tensors: Tensor[]): Promise<void> {
    return this.callWithFallback(async () => {
      if (this.hasResidentTensors) for (const tensor of tensors) await downloadTensor(tensor);
      else if (!tensors.every(isOnHost)) throw new DeviceStateLostError('The GPU failed before a read-back.');
    });
  }

  private async callWithFallback<Result>(call: () => Promise<Result>): Promise<Result> {
    const { provider, openFallback } = this;
    try {
      return await call();
    } catch (gpuError) {
      if (provider === 'cpu' || !openFallback || gpuError instanceof DeviceStateLostError) throw gpuError;
      // Concurrent calls share one fallback.
      this.runtime = await (this.fallbackRuntime ??= this.release().then(openFallback, openFallback));
      this.currentProvider = 'cpu';
      const reason = `It failed in a job: ${(gpuError as Error).message}`;
      const recordFailure = () => writeDeviceRecord(provider, { status: 'error', reason, isFromJob: true });
      try {
        const result = await call();
        await recordFailure();
        return result;
      } catch (error) {
        // Any other error that the CPU also throws is caused by the inputs, and not by the provider.
        if (error instanceof DeviceStateLostError) await recordFailure();
        throw error;
      }
    }
  }

  release(): Promise<void> {
    // Freeing a buffer after its session crashes the process.
    releaseDeviceBuffers(this.liveOutputs);
    return this.runtime.release();
  }
}
