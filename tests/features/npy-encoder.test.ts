import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dump } from 'npyjs';
import { expect, test } from 'vitest';
import { readNpyFeatures } from '../../src-main/features/npy-encoder';
import { createTempDirectory } from '../support/files';

test.each(['float16.npy', 'fortran-float64.npy'])('reads %s as NumPy wrote it', async (name) => {
  const features = await readNpyFeatures(join(import.meta.dirname, '../fixtures/paper', name));
  expect(features).toEqual({ data: Float32Array.of(0, 1, 2, 3, 4, 5), shape: [3, 2] });
});

test.each([
  ['is damaged', Buffer.from('1,2,3')],
  ['is cut short', Buffer.from(dump(new Float32Array(6), [3, 2])).subarray(0, -4)],
  ['holds f4 values of shape (6)', Buffer.from(dump(new Float32Array(6), [6]))],
  ['holds i4 values', Buffer.from(dump(new Int32Array(6), [3, 2]))],
  ['holds values that are not finite', Buffer.from(dump(Float32Array.of(1, NaN), [1, 2]))],
])('rejects a file that %s', async (expectedError, bytes) => {
  const path = join(createTempDirectory(), 'features.npy');
  writeFileSync(path, bytes);
  await expect(readNpyFeatures(path)).rejects.toThrow(`${path} ${expectedError}`);
});
