import { setImmediate } from 'node:timers/promises';
import pickle from 'pickleparser';
import { z } from 'zod';
import { UserError } from '../../src-shared/errors';
import { createFileSource, type ByteSource } from './byte-source';
import {
  decodeTensorData,
  STORAGE_DTYPES,
  createStoredTensor,
  type StorageLocation,
  type StorageDtype,
} from './stored-tensor';
import { countElements, type FloatTensor, type Weights } from './tensor';
import { hasValidCrc, isZip, listZipEntries } from './zip';

const LEGACY_MAGIC = Buffer.from('80028a0a6cfc9c46f9206aa850192e', 'hex');
/** A pickle holds names and settings, and no weights. */
const MAX_PICKLE_BYTES = 2 ** 26;
/** Keys under which training scripts store the state dict, next to their settings and optimiser state. */
const WEIGHT_KEYS = ['student', 'clip', 'model', 'model_state', 'state_dict'];

const FLOAT_TYPES: Record<string, StorageDtype | undefined> = {
  Float: 'F32',
  Double: 'F64',
  Half: 'F16',
  BFloat16: 'BF16',
};
const ELEMENT_BYTES = {
  Float: 4,
  Double: 8,
  Half: 2,
  BFloat16: 2,
  Long: 8,
  Int: 4,
  Short: 2,
  Char: 1,
  Byte: 1,
  Bool: 1,
};

const size = z.int().nonnegative();
const storageSchema = z.object({
  type: z.enum(Object.keys(ELEMENT_BYTES) as [keyof typeof ELEMENT_BYTES]),
  key: z.string(),
});
const viewSchema = z.object({ storage: storageSchema, offset: size, shape: z.array(size), strides: z.array(size) });

type Storage = z.infer<typeof storageSchema>;
type TensorView = z.infer<typeof viewSchema>;

interface Archive {
  root: unknown;
  storages: Map<string, { start: number; end: number }>;
}

export const isLegacyCheckpoint = (bytes: ByteSource): boolean =>
  bytes.read(0, LEGACY_MAGIC.length).equals(LEGACY_MAGIC);

export const isCheckpointPickle = (nameInZip: string): boolean => /^[^/]*\/data\.pkl$/.test(nameInZip);

/**
 * Reads the floating-point weights of a `torch.save` file, in zip or legacy format. No code that the pickle references
 * is executed.
 */
export async function readPyTorchCheckpoint(path: string): Promise<Weights> {
  const bytes = createFileSource(path);
  try {
    const { root, storages } = isZip(bytes) ? await openZip(bytes, path) : openLegacy(bytes);
    const checkpoint = root as Map<string, unknown>;
    const stateDict = WEIGHT_KEYS.map((key) => checkpoint.get(key)).find(containsTensors) ?? checkpoint;
    const tensors = [...stateDict].flatMap(([name, value]) => {
      const view = viewSchema.safeParse(value).data;
      const type = view && FLOAT_TYPES[view.storage.type];
      if (!type) return [];
      const storage = storages.get(view.storage.key);
      if (!storage || storage.end > bytes.length) throw new RangeError(`${name} has no data.`);
      return [[name, createTensorFromView(view, { ...storage, bytes, type })] as const];
    });
    return Object.fromEntries(tensors);
  } catch (cause) {
    throw new UserError(`${path} is damaged, or is not a PyTorch checkpoint with a state dictionary.`, { cause });
  }
}

const containsTensors = (value: unknown): value is Map<string, unknown> =>
  value instanceof Map && [...value.values()].some((entry) => viewSchema.safeParse(entry).success);

/** Rejects negative lengths, with which a corrupt pickle would loop forever. */
class ForwardReader extends pickle.BufferReader {
  override skip(count: number): void {
    if (count < 0) throw new RangeError('A length is negative.');
    super.skip(count);
  }
}

/** Resolves each global in the pickle to an inert constructor, or else to a stub that ignores its arguments. */
function unpickle(reader: ForwardReader, onStorage?: (storage: Storage) => void): unknown {
  const resolveName = (_module: string, name: string) => {
    if (name === 'OrderedDict') return (items?: [string, unknown][]) => new Map(items);
    if (name === '_rebuild_parameter') return (view: unknown) => view;
    if (name.startsWith('_rebuild_tensor')) {
      return (storage: Storage, offset: number, shape: number[], strides: number[]) => ({
        storage,
        offset,
        shape,
        strides,
      });
    }
    if (name.endsWith('Storage')) return () => name.replace('Storage', '');
    return function opaque() {
      return { set() {}, push() {}, __setstate__() {} };
    };
  };
  const resolveStorage = (id: unknown) => {
    const [, type, key] = id as [string, () => string, string];
    const storage = storageSchema.parse({ type: type(), key });
    onStorage?.(storage);
    return storage;
  };
  return new pickle.Parser({
    unpicklingTypeOfDictionary: 'Map',
    nameResolver: { resolve: resolveName },
    persistentResolver: { resolve: resolveStorage },
  }).read(reader);
}

/** PyTorch 1.6 and later: an uncompressed zip of one pickle and a file for each storage. */
async function openZip(bytes: ByteSource, path: string): Promise<Archive> {
  const files = (await listZipEntries(path)).filter(({ isCompressed }) => !isCompressed);
  for (const file of files) {
    if (!hasValidCrc(bytes, file)) throw new RangeError(`${file.name} does not match its checksum.`);
    await setImmediate();
  }
  const [{ start, end }] = files.filter(({ name }) => isCheckpointPickle(name));
  return {
    root: unpickle(new ForwardReader(bytes.read(start, Math.min(end, start + MAX_PICKLE_BYTES)))),
    storages: new Map(files.map(({ name, start, end }) => [name.replace(/^.*\/data\//, ''), { start, end }])),
  };
}

/** Before PyTorch 1.6: pickles of the protocol version, system info, data and storage keys, then the storages. */
function openLegacy(bytes: ByteSource): Archive {
  const reader = new ForwardReader(bytes.read(LEGACY_MAGIC.length, MAX_PICKLE_BYTES));
  const elementBytes = new Map<string, number>();
  const [, , root, keys] = Array.from({ length: 4 }, () =>
    unpickle(reader, ({ key, type }) => elementBytes.set(key, ELEMENT_BYTES[type])),
  );
  let end = LEGACY_MAGIC.length + reader.position;
  const readNextStorage = (key: string) => {
    const start = end + ELEMENT_BYTES.Long;
    end = start + Number(bytes.read(end, start).readBigUInt64LE()) * (elementBytes.get(key) ?? NaN);
    if (!(end <= bytes.length)) throw new RangeError('Storage ends beyond the end of the file.');
    return { start, end };
  };
  return { root, storages: new Map((keys as string[]).map((key) => [key, readNextStorage(key)])) };
}

function createTensorFromView({ offset, shape, strides }: TensorView, storage: StorageLocation): FloatTensor {
  const { size } = STORAGE_DTYPES[storage.type];
  const count = countElements(shape);
  const storageExtent =
    count && shape.reduce((storageIndex, length, axis) => storageIndex + (length - 1) * strides[axis], 1);
  const location = {
    ...storage,
    start: storage.start + offset * size,
    end: storage.start + (offset + storageExtent) * size,
  };
  if (!(location.end <= storage.end && count * size <= storage.end - storage.start)) {
    throw new RangeError('Tensor exceeds the bounds of its storage.');
  }
  const isRowMajor = shape.every(
    (length, axis) => length === 1 || strides[axis] === countElements(shape.slice(axis + 1)),
  );
  if (isRowMajor) return createStoredTensor(location, shape);
  const stored = decodeTensorData(location);
  const data = new Float32Array(count);
  for (let element = 0; element < data.length; element++) {
    let storageIndex = 0;
    for (let axis = shape.length - 1, rest = element; axis >= 0; axis--) {
      storageIndex += (rest % shape[axis]) * strides[axis];
      rest = Math.floor(rest / shape[axis]);
    }
    data[element] = stored[storageIndex];
  }
  return { data, shape };
}
