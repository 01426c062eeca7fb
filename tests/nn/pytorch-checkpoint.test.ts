import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readPyTorchCheckpoint } from '../../src-main/nn/pytorch-checkpoint';
import { UserError } from '../../src-shared/errors';
import { createTempDirectory } from '../support/files';

describe.each(['zip.pth.tar', 'legacy.pth.tar'])('%s', (name) => {
  const path = join(import.meta.dirname, '../fixtures/paper', name);

  test('reads views, shared storages and every float dtype, and executes no code', async () => {
    const tensors = Object.entries(await readPyTorchCheckpoint(path));
    expect(Object.fromEntries(tensors.map(([key, { data, shape }]) => [key, `${shape.join('x')}: ${data}`]))).toEqual({
      plain: '3x4: 0,1,2,3,4,5,6,7,8,9,10,11',
      transposed: '4x3: 0,4,8,1,5,9,2,6,10,3,7,11',
      sliced: '2x2: 5,6,9,10',
      half: '4: 0,1,2,3',
      double: '4: 4,5,6,7',
      parameter: '1: 0.5',
    });
    expect(existsSync('made-by-checkpoint')).toBe(false);
  });

  test('a truncated file is a clear error', async () => {
    const [bytes, truncatedPath] = [readFileSync(path), join(createTempDirectory(), name)];
    const property = fc.asyncProperty(fc.nat(bytes.length - 30), async (length) => {
      writeFileSync(truncatedPath, bytes.subarray(0, length));
      await expect(readPyTorchCheckpoint(truncatedPath)).rejects.toThrow(UserError);
    });
    await fc.assert(property, { seed: 1 });
  });
});
