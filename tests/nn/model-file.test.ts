import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readModel, writeModel } from '../../src-main/nn/model-file';
import { UserError } from '../../src-shared/errors';
import { createTempDirectory } from '../support/files';

const model = {
  name: 'Mañana "checksum":"',
  terms: 'Any use.',
  languages: ['BSL'],
  sources: ['Own recordings'],
  parts: {
    words: { config: { vocabulary: ['a'] }, weights: { 'fc/weight': { data: Float32Array.of(1, -0.5), shape: [2] } } },
    'words-2': { config: {}, weights: { bias: { data: Float32Array.of(0.25), shape: [1, 1] } } },
  },
};
const version1Bytes = readFileSync(new URL('../fixtures/paper/version-1.signcue-model', import.meta.url));

function readModelFromBytes(bytes, directory = createTempDirectory()) {
  writeFileSync(join(directory, 'm'), bytes);
  return readModel(join(directory, 'm'));
}

test('a file of version 1 still opens, and such a model is still written with the same bytes', async () => {
  expect(await readModelFromBytes(version1Bytes)).toEqual(model);
  const path = join(createTempDirectory(), 'm');
  await writeModel(path, model, { precision: 'float16' });
  expect(readFileSync(path).equals(version1Bytes)).toBe(true);
});

test('any changed byte, and any truncation, is a clear error', async () => {
  const directory = createTempDirectory();
  const property = fc.asyncProperty(
    fc.nat(version1Bytes.length - 1),
    fc.integer({ min: 1, max: 255 }),
    async (offset, flip) => {
      await expect(
        readModelFromBytes(version1Bytes.with(offset, version1Bytes[offset] ^ flip), directory),
      ).rejects.toThrow(UserError);
      await expect(readModelFromBytes(version1Bytes.subarray(0, offset), directory)).rejects.toThrow('m is damaged');
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test('a file of a later version asks for an update', async () => {
  const later = Buffer.from(version1Bytes.toString('latin1').replace('version\\":1', 'version\\":3'), 'latin1');
  await expect(readModelFromBytes(later)).rejects.toThrow('m was made by a newer version of Signcue');
});
