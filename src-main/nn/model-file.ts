import { createHash } from 'node:crypto';
import { open, writeFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { UserError } from '../../src-shared/errors';
import type { ModelCard } from '../../src-shared/models';
import { writeViaTempFile, type FileWriteOptions } from '../store/atomic-write';
import { createFileSource, readByteChunks, openByteSource, type ByteSource } from './byte-source';
import {
  encodeSafetensors,
  openSafetensors,
  readSafetensorsHeader,
  getOutputDtype,
  type WeightPrecision,
} from './safetensors';
import type { Weights } from './tensor';

/** Version 2 adds tensor dtypes. A file that uses none of them is written as version 1, which every release opens. */
const MODEL_FORMAT_VERSION = 2;
const VERSION_1_TYPES = ['F32', 'F16'];
const CHECKSUM_KEY = '"checksum":"';
const BLANK_CHECKSUM = '0'.repeat(64);

/** One network of a model file. The module that uses it validates `config`, and ignores the other parts. */
export interface ModelPart<Config = unknown> {
  config: Config;
  weights: Weights;
}

export interface SigncueModel extends ModelCard {
  parts: Record<string, ModelPart>;
}

const versionSchema = z.looseObject({ version: z.int().positive() });
const manifestSchema = z.object({
  name: z.string().min(1),
  terms: z.string(),
  languages: z.array(z.string()),
  sources: z.array(z.string()),
  score: z.string().optional(),
  caution: z.string().optional(),
  /** Each part's config. Its tensors are named PART/NAME. */
  parts: z.record(z.string().regex(/^[\w-]+$/), z.unknown()),
});

export type ModelManifest = z.infer<typeof manifestSchema>;

export const addWeightPrefix = (prefix: string, weights: Weights): Weights =>
  Object.fromEntries(Object.entries(weights).map(([name, tensor]) => [prefix + name, tensor]));

/** Returns the weights whose names start with `prefix`, with the prefix removed. */
export function stripWeightPrefix(prefix: string, weights: Weights): Weights {
  const matching = Object.entries(weights).filter(([name]) => name.startsWith(prefix));
  return Object.fromEntries(matching.map(([name, tensor]) => [name.slice(prefix.length), tensor]));
}

export interface ModelWriteOptions extends FileWriteOptions {
  precision?: WeightPrecision;
  signal?: AbortSignal;
}

export function writeModel(
  path: string,
  { parts, ...card }: SigncueModel,
  options: ModelWriteOptions = {},
): Promise<void> {
  const { precision = 'float32', signal } = options;
  const partEntries = Object.entries(parts);
  const configs = Object.fromEntries(partEntries.map(([part, { config }]) => [part, config ?? {}]));
  const tensors: Weights = Object.assign(
    {},
    ...partEntries.map(([part, { weights }]) => addWeightPrefix(`${part}/`, weights)),
  );
  const fitsVersion1 = Object.values(tensors).every((tensor) =>
    VERSION_1_TYPES.includes(getOutputDtype(tensor, precision)),
  );
  const manifest = {
    version: fitsVersion1 ? 1 : MODEL_FORMAT_VERSION,
    ...manifestSchema.parse({ ...card, parts: configs }),
  };
  const metadata = { checksum: BLANK_CHECKSUM, signcue: JSON.stringify(manifest) };
  const write = async (tempPath: string) => {
    await writeFile(tempPath, encodeSafetensors({ tensors, metadata }, precision), { signal });
    const { checksum, offset } = await computeChecksum(createFileSource(tempPath));
    signal?.throwIfAborted();
    const file = await open(tempPath, 'r+');
    await file.write(checksum, offset).finally(() => file.close());
  };
  return writeViaTempFile(path, write, options);
}

/**
 * Verifies the checksum of the file. Large tensors of a large file are loaded lazily, so the file must outlive them.
 */
export async function readModel(path: string): Promise<SigncueModel> {
  const bytes = openByteSource(path);
  const { header, manifest } = parseManifest(bytes, path);
  const { tensors, metadata } = openSafetensors(bytes, path, header);
  if (metadata.checksum !== (await computeChecksum(bytes)).checksum) {
    throw new UserError(`${path} is damaged: its checksum does not match. Get a new copy of it.`);
  }
  const { parts: configs, ...card } = manifest;
  const parts = Object.entries(configs).map(([part, config]) => [
    part,
    { config, weights: stripWeightPrefix(`${part}/`, tensors) },
  ]);
  return { ...card, parts: Object.fromEntries(parts) };
}

/** Reads only the header, so it does not detect corrupt weights. */
export const readManifest = async (path: string): Promise<ModelManifest> =>
  parseManifest(createFileSource(path), path).manifest;

/** Whether a safetensors file has a Signcue manifest rather than only weights. */
export const hasManifest = (bytes: ByteSource, path: string): boolean =>
  'signcue' in readSafetensorsHeader(bytes, path).metadata;

function parseManifest(bytes: ByteSource, path: string) {
  try {
    const header = readSafetensorsHeader(bytes, path);
    const manifest = versionSchema.parse(JSON.parse(header.metadata.signcue));
    if (manifest.version <= MODEL_FORMAT_VERSION) return { header, manifest: manifestSchema.parse(manifest) };
  } catch (cause) {
    throw new UserError(`${path} is damaged, or is not a Signcue model.`, { cause });
  }
  throw new UserError(`${path} was made by a newer version of Signcue. Update Signcue to use it.`);
}

/** Returns the SHA-256 of the file without the checksum digits, and the byte offset of those digits. */
async function computeChecksum(bytes: ByteSource): Promise<{ checksum: string; offset: number }> {
  const [firstChunk] = readByteChunks(bytes);
  const offset = firstChunk.indexOf(CHECKSUM_KEY) + CHECKSUM_KEY.length;
  const hash = createHash('sha256').update(firstChunk.subarray(0, offset));
  for (const chunk of readByteChunks(bytes, offset + BLANK_CHECKSUM.length)) {
    hash.update(chunk);
    // Hashing takes about 1 s per gigabyte, so yield to the event loop between chunks.
    await setImmediate();
  }
  return { checksum: hash.digest('hex'), offset };
}
