// Tensors that stay in GPU memory between runs. The Node binding of ONNX Runtime has them only for WebGPU.
import { markGpuCall } from './gpu-call-markers';
import { OnnxGraph } from './onnx-graph';
import { ort, type InferenceSession, type RuntimeTensor } from './runtime';
import type { FloatTensor, Tensor } from './tensor';

export const RESIDENT_PROVIDER = 'webgpu';

/** The GPU failed while it held the only copy of a tensor. The session now runs on the CPU. */
export class DeviceStateLostError extends Error {
  override name = 'DeviceStateLostError';
}

const deviceBuffers = new WeakMap<Tensor, RuntimeTensor>();
const owners = new WeakMap<Tensor, Set<Tensor>>();
const unreadTensors = new WeakSet<Tensor>();
const copySessions: Partial<Record<'cpu' | 'gpu-buffer', Promise<InferenceSession>>> = {};

export const getDeviceBuffer = (tensor: Tensor): RuntimeTensor | undefined => deviceBuffers.get(tensor);

/** Whether `tensor.data` can be read. */
export const isOnHost = (tensor: Tensor): boolean => !unreadTensors.has(tensor);

/** Adds the tensor to `liveTensors` until its buffer is released. */
export function wrapDeviceBuffer(buffer: RuntimeTensor, liveTensors: Set<Tensor>): FloatTensor {
  const tensor = {
    shape: buffer.dims,
    get data(): Float32Array {
      throw new Error(`The tensor [${buffer.dims}] is on the GPU. Call readBackTensors before reading its data.`);
    },
  };
  deviceBuffers.set(tensor, buffer);
  unreadTensors.add(tensor);
  owners.set(tensor, liveTensors.add(tensor));
  return tensor;
}

/** Copies through a graph, because the binding has no upload, and its `getData` aborts the process. */
function copyTensor(x: RuntimeTensor, location: 'cpu' | 'gpu-buffer'): Promise<RuntimeTensor> {
  const openCopySession = (): Promise<InferenceSession> => {
    const graph = new OnnxGraph();
    const model = graph.serialize({ y: graph.addNode('Mul', [graph.addInput('x'), graph.addScalar(1)]) });
    return ort.InferenceSession.create(model, {
      executionProviders: [RESIDENT_PROVIDER],
      preferredOutputLocation: location,
      graphOptimizationLevel: 'disabled',
      intraOpNumThreads: 1,
      logSeverityLevel: 4,
    });
  };
  return markGpuCall(RESIDENT_PROVIDER, async () => {
    const session = await (copySessions[location] ??= openCopySession());
    return (await session.run({ x })).y;
  });
}

/** Gives `tensor` a copy on the GPU, which runs then use instead of its data. */
export async function uploadTensor(tensor: FloatTensor): Promise<void> {
  if (deviceBuffers.has(tensor)) return;
  deviceBuffers.set(tensor, await copyTensor(new ort.Tensor('float32', tensor.data, tensor.shape), 'gpu-buffer'));
}

/** Makes `tensor.data` readable. The copy on the GPU stays. */
export async function downloadTensor(tensor: Tensor): Promise<void> {
  const buffer = deviceBuffers.get(tensor);
  if (!buffer || isOnHost(tensor)) return;
  Object.defineProperty(tensor, 'data', { value: (await copyTensor(buffer, 'cpu')).data });
  unreadTensors.delete(tensor);
}

/** Frees GPU memory now: the garbage collector does not know its size. Data on the host stays readable. */
export function releaseDeviceBuffers(tensors: Iterable<Tensor>): void {
  for (const tensor of tensors) {
    deviceBuffers.get(tensor)?.dispose();
    deviceBuffers.delete(tensor);
    owners.get(tensor)?.delete(tensor);
  }
}
