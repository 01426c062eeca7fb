import { expect } from 'vitest';
import { countElements } from '../../src-main/nn/tensor';
import { readSharedJson } from './files';

/** The deterministic formula that generated the golden files' weights and inputs. */
export function createGoldenTensor({ name, shape, scale, offset }) {
  const seed = Buffer.from(name).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 0x811c9dc5);
  const data = new Float32Array(countElements(shape));
  for (let i = 0; i < data.length; i++) {
    let h = (seed + Math.imul(i, 0x9e3779b1)) | 0;
    h = Math.imul(h ^ (h >>> 16), 0x85ebca6b);
    h = Math.imul(h ^ (h >>> 13), 0xc2b2ae35);
    data[i] = offset + scale * (((h ^ (h >>> 16)) >>> 0) / 2 ** 31 - 1);
  }
  return { data, shape };
}

export function createGoldenWeights(network) {
  const { tensors } = readSharedJson('golden', `${network}.manifest.json`);
  return Object.fromEntries(
    tensors.filter(({ notFilled }) => !notFilled).map((tensor) => [tensor.name, createGoldenTensor(tensor)]),
  );
}

export function expectWithin(actual, expected, tolerance, label?) {
  const expectedValues = [expected].flat(Infinity);
  expect(actual.length, label).toBe(expectedValues.length);
  const maxError = expectedValues.reduce((error, value, index) => Math.max(error, Math.abs(value - actual[index])), 0);
  expect(maxError, label).toBeLessThan(tolerance);
}
