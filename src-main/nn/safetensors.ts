import { z } from 'zod';
import { UserError } from '../../src-shared/errors';
import { writeFileAtomic } from '../store/atomic-write';
import { readByteChunks, openByteSource, type ByteSource } from './byte-source';
import {
  materialiseWeights,
  getStorageLocation,
  STORAGE_DTYPES,
  getStorageByteLength,
  createStoredTensor,
  type StorageDtype,
} from './stored-tensor';
import type { FloatTensor, Weights } from './tensor';

export interface SafetensorsFile {
  /** Whatever their type in the file, their data is float32. */
  tensors: Weights;
  metadata: Record<string, string>;
}

export type WeightPrecision = 'float32' | 'float16';

const LENGTH_BYTES = 8;
/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;

const count = z.int().nonnegative();
const entrySchema = z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) });
const headerSchema = z.object({ __metadata__: z.record(z.string(), z.string()).optional() }).catchall(entrySchema);

const createCorruptFileError = (source: string, cause: string) =>
  new UserError(`${source} is damaged or is not a safetensors file: ${cause}.`);

const readHeaderLength = (bytes: ByteSource) =>
  bytes.length < LENGTH_BYTES ? 0 : Number(bytes.read(0, LENGTH_BYTES).readBigUInt64LE());

export const isSafetensors = (bytes: ByteSource): boolean =>
  readHeaderLength(bytes) <= MAX_HEADER_BYTES && bytes.read(LENGTH_BYTES, LENGTH_BYTES + 1).toString() === '{';

/** `source` names the file in errors. */
export function readSafetensorsHeader(bytes: ByteSource, source: string) {
  const dataStart = LENGTH_BYTES + readHeaderLength(bytes);
  if (dataStart > Math.min(bytes.length, MAX_HEADER_BYTES))
    throw createCorruptFileError(source, 'it ends inside its list of tensors');
  const text = bytes.read(LENGTH_BYTES, dataStart).toString();
  try {
    const { __metadata__: metadata = {}, ...entries } = headerSchema.parse(JSON.parse(text));
    return { metadata, entries, dataStart };
  } catch {
    throw createCorruptFileError(source, 'its list of tensors cannot be read');
  }
}

/** Large tensors of a large file are loaded lazily. */
export function openSafetensors(
  bytes: ByteSource,
  source: string,
  header = readSafetensorsHeader(bytes, source),
): SafetensorsFile {
  let remainingBytes = bytes.length - header.dataStart;
  const tensors = Object.entries(header.entries).map(([name, { dtype, shape, data_offsets: offsets }]) => {
    if (!Object.hasOwn(STORAGE_DTYPES, dtype)) {
      throw new UserError(`${source} stores ${name} as ${dtype}, which is not supported.`);
    }
    const type = dtype as StorageDtype;
    const [start, end] = offsets.map((offset) => header.dataStart + offset);
    if (end - start !== getStorageByteLength(type, shape))
      throw createCorruptFileError(source, `the size of ${name} does not fit its shape`);
    if (end > bytes.length) throw createCorruptFileError(source, `it ends inside ${name}`);
    if ((remainingBytes -= end - start) < 0) throw createCorruptFileError(source, 'its tensors overlap');
    return [name, createStoredTensor({ bytes, start, end, type }, shape)] as const;
  });
  return { tensors: Object.fromEntries(tensors), metadata: header.metadata };
}

const toFloat16Bytes = (values: Float32Array): Uint8Array => new Uint8Array(new Float16Array(values).buffer);

/** A lazily loaded tensor keeps its stored dtype unless that is wider than `precision`. */
export function getOutputDtype(tensor: FloatTensor, precision: WeightPrecision): StorageDtype {
  const requested = precision === 'float16' ? 'F16' : 'F32';
  const stored = getStorageLocation(tensor)?.type;
  return stored && STORAGE_DTYPES[stored].size <= STORAGE_DTYPES[requested].size ? stored : requested;
}

/** Yields the header, then the tensor data in chunks. */
export function* encodeSafetensors({ tensors, metadata }: SafetensorsFile, precision: WeightPrecision = 'float32') {
  const header: Record<string, unknown> = { __metadata__: metadata };
  // The widest first, so that each tensor starts on a multiple of its element's size.
  const typed = Object.entries(tensors)
    .map(([name, tensor]) => ({ name, tensor, type: getOutputDtype(tensor, precision) }))
    .sort((a, b) => STORAGE_DTYPES[b.type].size - STORAGE_DTYPES[a.type].size);
  let end = 0;
  for (const { name, tensor, type } of typed) {
    header[name] = {
      dtype: type,
      shape: tensor.shape,
      data_offsets: [end, (end += getStorageByteLength(type, tensor.shape))],
    };
  }
  const json = JSON.stringify(header);
  const headerBytes = Buffer.alloc(LENGTH_BYTES * (1 + Math.ceil(Buffer.byteLength(json) / LENGTH_BYTES)), ' ');
  headerBytes.writeBigUInt64LE(BigInt(headerBytes.length - LENGTH_BYTES));
  headerBytes.write(json, LENGTH_BYTES);
  yield headerBytes;
  for (const { tensor, type } of typed) {
    const location = getStorageLocation(tensor);
    if (location?.type === type) yield* readByteChunks(location.bytes, location.start, location.end);
    else if (type === 'F16') yield toFloat16Bytes(tensor.data);
    else yield new Uint8Array(tensor.data.buffer, tensor.data.byteOffset, tensor.data.byteLength);
  }
}

/** Loads every tensor into memory, so the file may be replaced afterwards. */
export async function readSafetensors(path: string): Promise<SafetensorsFile> {
  const { tensors, metadata } = openSafetensors(openByteSource(path), path);
  return { tensors: materialiseWeights(tensors), metadata };
}

/** Replaces the file atomically, and creates its directory if needed. */
export const writeSafetensors = (path: string, file: SafetensorsFile, precision?: WeightPrecision): Promise<void> =>
  writeFileAtomic(path, encodeSafetensors(file, precision), { overwrite: true, createDirectory: true });
