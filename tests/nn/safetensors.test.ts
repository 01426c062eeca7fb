import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createMemorySource } from '../../src-main/nn/byte-source';
import { encodeSafetensors, openSafetensors, readSafetensors, writeSafetensors } from '../../src-main/nn/safetensors';
import { UserError } from '../../src-shared/errors';
import { createTempDirectory } from '../support/files';

const file = {
  tensors: { a: { data: Float32Array.of(1, -2.5, 0.1, 6e-8, 65504, 0), shape: [2, 3] } },
  metadata: { name: 'señas 手話' },
};

const decode = (bytes, name) => openSafetensors(createMemorySource(bytes), name);
const encode = (weights, precision?) => Buffer.concat([...encodeSafetensors(weights, precision)]);

function createRawFile(header, data = new Uint8Array()) {
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([
    new Uint8Array(BigUint64Array.of(BigInt(json.length)).buffer),
    json,
    new Uint8Array(data.buffer),
  ]);
}

test('float32 tensors and metadata round-trip', async () => {
  const path = join(createTempDirectory(), 'new', 'weights.safetensors');
  await writeSafetensors(path, file);
  expect(await readSafetensors(path)).toEqual(file);
});

test('float16 rounds to the nearest half, subnormal ones too', () => {
  const { tensors } = decode(encode(file, 'float16'), 'file');
  expect([...tensors.a.data]).toEqual([1, -2.5, 0.0999755859375, 2 ** -24, 65504, 0]);
});

test.each([
  ['I16', Int16Array.of(-32768, 7)],
  ['BF16', Uint16Array.of(0xc700, 0x40e0)],
  ['I32', Int32Array.of(-32768, 7)],
  ['I64', BigInt64Array.of(-32768n, 7n)],
])('%s is read as floats, after a header of any length', (dtype, data) => {
  const bytes = createRawFile({ x: { dtype, shape: [2], data_offsets: [0, data.byteLength] } }, data);
  expect([...decode(bytes, 'file').tensors.x.data]).toEqual([-32768, 7]);
});

const entry = { dtype: 'F32', shape: [1], data_offsets: [0, 4] };

test.each([
  [{ x: { ...entry, shape: [1e9] } }, 'the size of x does not fit its shape'],
  [{ x: { ...entry, data_offsets: [4, 8] } }, 'it ends inside x'],
  [{ x: entry, y: entry }, 'its tensors overlap'],
  [{ x: { ...entry, dtype: 'F8_E4M3' } }, 'stores x as F8_E4M3'],
  [[1], 'its list of tensors cannot be read'],
])('a bad header is explained: %#', (header, cause) => {
  expect(() => decode(createRawFile(header, Float32Array.of(1)), 'bad.safetensors')).toThrow(
    new RegExp(`^bad.safetensors .*${cause}`),
  );
});

test('a file truncated anywhere is rejected, and a changed byte never gives another kind of error', async () => {
  const encoded = encode(file);
  for (let end = 0; end < encoded.length; end++) {
    expect(() => decode(encoded.subarray(0, end), 'file')).toThrow(UserError);
  }
  const changeByte = fc.property(fc.nat(encoded.length - 1), fc.nat(255), (offset, byte) => {
    try {
      decode(Buffer.from(encoded.with(offset, byte)), 'file');
    } catch (error) {
      expect(error).toBeInstanceOf(UserError);
    }
  });
  await fc.assert(changeByte, { seed: 1, numRuns: 500 });
});

test('a missing file is named', async () => {
  await expect(readSafetensors('none.safetensors')).rejects.toThrow('none.safetensors: there is no such file');
});
