import { readFile } from 'node:fs/promises';
import { join, parse as parsePath } from 'node:path';
import { parse } from 'npyjs';
import { explainFileError, UserError } from '../../src-shared/errors';
import type { FloatTensor } from '../nn/tensor';
import type { VisualEncoderFactory } from './visual-encoder';

const FLOAT_TYPES = ['f2', 'f4', 'f8'];
const DURATION_TOLERANCE_MS = 2000;

/** Reads precomputed video features: a NumPy float array [rowCount, featureDim]. */
export async function readNpyFeatures(path: string): Promise<FloatTensor> {
  const bytes = await readFile(path).catch((error) => Promise.reject(explainFileError(error, 'read', path)));
  const createError = (problem: string, cause?: unknown) => new UserError(`${path} ${problem}.`, { cause });
  let array;
  try {
    array = parse(new Uint8Array(bytes).buffer);
  } catch (cause) {
    throw createError('is damaged, or is not a little-endian NumPy .npy file', cause);
  }
  const { shape, dtype, fortranOrder } = array;
  const [rowCount, featureDim] = shape;
  if (shape.length !== 2 || !(rowCount > 0 && featureDim > 0) || !FLOAT_TYPES.includes(dtype)) {
    throw createError(
      `holds ${dtype} values of shape (${shape.join(', ')}), but features are floats of shape (rows, width)`,
    );
  }
  const stored = new Float32Array(array.data as Float32Array);
  if (stored.length !== rowCount * featureDim) throw createError('is cut short');
  if (!stored.every(Number.isFinite)) throw createError('holds values that are not finite numbers');
  const data = fortranOrder
    ? stored.map((_, index) => stored[(index % featureDim) * rowCount + Math.floor(index / featureDim)])
    : stored;
  return { data, shape };
}

/** Reads `NAME.npy` beside the video. */
export const createEncoder: VisualEncoderFactory = async () => ({
  async encodeVideo({ path, track }, rowMs) {
    const { dir, name } = parsePath(path);
    const file = join(dir, `${name}.npy`);
    const features = await readNpyFeatures(file);
    const [rowCount] = features.shape;
    if (Math.abs(rowCount * rowMs - track.durationMs) <= DURATION_TOLERANCE_MS) return features;
    throw new UserError(
      `${file} has ${rowCount} rows, but its video needs about ${Math.round(track.durationMs / rowMs)}: one for each ${rowMs} ms.`,
    );
  },
});
