import { createMemorySource, type ByteSource } from './byte-source';
import { countElements, type FloatTensor, type Tensor, type Weights } from './tensor';

/** Smaller tensors are decoded eagerly: a graph may reshape or constant-fold them, and they use little memory. */
const LARGE_TENSOR_BYTES = 2 ** 16;

/** A bfloat16 is the upper half of a float32. */
function decodeBfloat16(buffer: ArrayBuffer): Float32Array {
  const halves = new Uint16Array(buffer);
  const bits = new Uint32Array(halves.length);
  for (let i = 0; i < halves.length; i++) bits[i] = halves[i] << 16;
  return new Float32Array(bits.buffer);
}

/** Keyed by safetensors dtype. */
export const STORAGE_DTYPES = {
  F64: { size: 8, decode: (buffer: ArrayBuffer) => new Float32Array(new Float64Array(buffer)) },
  F32: { size: 4, decode: (buffer: ArrayBuffer) => new Float32Array(buffer) },
  F16: { size: 2, decode: (buffer: ArrayBuffer) => new Float32Array(new Float16Array(buffer)) },
  BF16: { size: 2, decode: decodeBfloat16 },
  U8: { size: 1, decode: (buffer: ArrayBuffer) => new Float32Array(new Uint8Array(buffer)) },
  I8: { size: 1, decode: (buffer: ArrayBuffer) => new Float32Array(new Int8Array(buffer)) },
  I16: { size: 2, decode: (buffer: ArrayBuffer) => new Float32Array(new Int16Array(buffer)) },
  I32: { size: 4, decode: (buffer: ArrayBuffer) => new Float32Array(new Int32Array(buffer)) },
  I64: { size: 8, decode: (buffer: ArrayBuffer) => Float32Array.from(new BigInt64Array(buffer), Number) },
};

export type StorageDtype = keyof typeof STORAGE_DTYPES;

/** The byte range and dtype of a tensor's row-major data. */
export interface StorageLocation {
  bytes: ByteSource;
  start: number;
  end: number;
  type: StorageDtype;
}

// Not a tensor property, so that a spread copy with different data does not inherit the location.
const storageLocations = new WeakMap<Tensor, StorageLocation>();

/** Returns undefined for an in-memory tensor. */
export const getStorageLocation = (tensor: Tensor): StorageLocation | undefined => storageLocations.get(tensor);

export const decodeTensorData = ({ bytes, start, end, type }: StorageLocation): Float32Array =>
  STORAGE_DTYPES[type].decode(bytes.read(start, end).buffer as ArrayBuffer);

/**
 * Large tensors of a large file, embedded files (U8) and quantised weights (I8) are lazy: `data` is decoded on access and cached only
 * while the caller references it. Writes to that array do not persist.
 */
export function createStoredTensor(location: StorageLocation, shape: readonly number[]): FloatTensor {
  const isLazy =
    STORAGE_DTYPES[location.type].size === 1 ||
    (location.bytes.resolvePath && location.end - location.start >= LARGE_TENSOR_BYTES);
  if (!isLazy) return { data: decodeTensorData(location), shape };
  let decoded: WeakRef<Float32Array> | undefined;
  const tensor = {
    shape,
    get data() {
      const data = decoded?.deref() ?? decodeTensorData(location);
      decoded = new WeakRef(data);
      return data;
    },
  };
  storageLocations.set(tensor, location);
  return tensor;
}

/** Returns the same data with a new `shape`. A lazy tensor stays lazy. */
export function reshapeTensor(tensor: FloatTensor, shape: readonly number[]): FloatTensor {
  const location = getStorageLocation(tensor);
  return location ? createStoredTensor(location, shape) : { data: tensor.data, shape };
}

/** Selects `rows` of `table` [rowCount, columnCount]. For a lazy tensor, only those rows are read. */
export function selectTensorRows(table: FloatTensor, rows: ArrayLike<number>): FloatTensor {
  const [rowCount, columnCount] = table.shape;
  const location = getStorageLocation(table);
  function readRow(row: number): Float32Array {
    if (!(row >= 0 && row < rowCount))
      throw new RangeError(`Row ${row} is out of range: the row count is ${rowCount}.`);
    if (!location) return table.data.subarray(row * columnCount, (row + 1) * columnCount);
    const rowBytes = columnCount * STORAGE_DTYPES[location.type].size;
    return decodeTensorData({
      ...location,
      start: location.start + row * rowBytes,
      end: location.start + (row + 1) * rowBytes,
    });
  }
  const data = new Float32Array(rows.length * columnCount);
  for (let index = 0; index < rows.length; index++) data.set(readRow(rows[index]), index * columnCount);
  return { data, shape: [rows.length, columnCount] };
}

/** Loads lazy tensors into memory, so that they no longer depend on their file. */
export const materialiseWeights = (weights: Weights): Weights =>
  Object.fromEntries(Object.entries(weights).map(([name, { data, shape }]) => [name, { data, shape }]));

/** Wraps a file, such as a published ONNX network, in a U8 tensor so that a model can embed it. */
export const encodeFileAsTensor = (file: Uint8Array): FloatTensor =>
  createStoredTensor({ bytes: createMemorySource(file), start: 0, end: file.length, type: 'U8' }, [file.length]);

export function decodeFileFromTensor(tensor: FloatTensor): Uint8Array {
  const location = getStorageLocation(tensor);
  return location?.type === 'U8' ? location.bytes.read(location.start, location.end) : Uint8Array.from(tensor.data);
}

export const getStorageByteLength = (type: StorageDtype, shape: readonly number[]): number =>
  STORAGE_DTYPES[type].size * countElements(shape);
