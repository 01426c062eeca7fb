export type TensorData = Float32Array | Uint8Array | Int32Array | BigInt64Array;

export type TensorElementType = 'float32' | 'uint8' | 'int32' | 'int64';

/** Row-major values. */
export interface Tensor<Data extends TensorData = TensorData> {
  data: Data;
  shape: readonly number[];
}

export type FloatTensor = Tensor<Float32Array>;

export const countElements = (shape: readonly number[]): number => shape.reduce((count, size) => count * size, 1);

export function getElementType(data: TensorData): TensorElementType {
  if (data instanceof Float32Array) return 'float32';
  if (data instanceof Uint8Array) return 'uint8';
  return data instanceof Int32Array ? 'int32' : 'int64';
}

/** A network's parameters, by dotted name. */
export type Weights = Record<string, FloatTensor>;

export const createZeroTensor = (shape: readonly number[]): FloatTensor => ({
  data: new Float32Array(countElements(shape)),
  shape,
});

/** Returns a view of each item of `batch`, with a first axis of size 1. */
export function splitBatch({ data, shape }: FloatTensor): FloatTensor[] {
  const itemLength = countElements(shape.slice(1));
  return Array.from({ length: shape[0] }, (_, index) => ({
    data: data.subarray(index * itemLength, (index + 1) * itemLength),
    shape: shape.with(0, 1),
  }));
}

/** The shapes of `parts` may differ only along `axis`. A single part is returned without a copy. */
export function concatTensors(parts: FloatTensor[], axis = 0): FloatTensor {
  if (parts.length === 1) return parts[0];
  const axisSize = parts.reduce((size, { shape }) => size + shape[axis], 0);
  const result = createZeroTensor(parts[0].shape.with(axis, axisSize));
  const blockCount = countElements(result.shape.slice(0, axis));
  for (let block = 0, offset = 0; block < blockCount; block++) {
    for (const { data } of parts) {
      const blockLength = data.length / blockCount;
      result.data.set(data.subarray(block * blockLength, (block + 1) * blockLength), offset);
      offset += blockLength;
    }
  }
  return result;
}
