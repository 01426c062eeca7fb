import { appendFileSync, linkSync, mkdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { createMemorySource } from '../../src-main/nn/byte-source';
import { openInferenceSession } from '../../src-main/nn/inference';
import { linear } from '../../src-main/nn/layers';
import { readModel, writeModel } from '../../src-main/nn/model-file';
import { NetBuilder } from '../../src-main/nn/net-builder';
import {
  encodeFileAsTensor,
  decodeFileFromTensor,
  materialiseWeights,
  selectTensorRows,
  createStoredTensor,
} from '../../src-main/nn/stored-tensor';
import { canLinkToFiles, createTempDirectory } from '../support/files';
import { createGoldenTensor } from '../support/golden';

const [ROWS, WIDTH] = [2 ** 16, 256];
const bfloat16Values = new Uint16Array(ROWS * WIDTH).map(
  (_, index) => 0x3c00 + ((index * 7) % 509) + (index % 3 ? 0 : 0x8000),
);
const decodeValue = (index) => new Float32Array(Uint32Array.of(bfloat16Values[index] << 16).buffer)[0];
const x = createGoldenTensor({ name: 'x', shape: [2, WIDTH], scale: 1, offset: 0 });
const buildOutputs = (net) => ({
  y: linear(
    net.getScope('large'),
    linear(net.getScope('wide'), net.addInput('x', x.shape), WIDTH, { bias: false }),
    ROWS,
    {
      bias: false,
    },
  ),
});

/** Writes a 34 MB model under a path with characters that ONNX Runtime could misparse. */
async function writeLargeModel() {
  const bytes = { ...createMemorySource(new Uint8Array(bfloat16Values.buffer)), resolvePath: () => '' };
  const weights = {
    file: encodeFileAsTensor(Uint8Array.of(1, 2, 255)),
    'large.weight': createStoredTensor({ bytes, start: 0, end: bytes.length, type: 'BF16' }, [ROWS, WIDTH]),
    'wide.weight': createGoldenTensor({ name: 'wide', shape: [WIDTH, WIDTH], scale: 0.1, offset: 0 }),
  };
  const path = join(createTempDirectory(), 'señas 手話', 'a..b%2F手話.signcue-model');
  const model = { name: 'm', terms: '', languages: [], sources: [], parts: { part: { config: {}, weights } } };
  await writeModel(path, model, { createDirectory: true });
  return path;
}

const readWeights = async (path) => (await readModel(path)).parts.part.weights;

test('bfloat16 and embedded files are stored unchanged, as format version 2', async () => {
  const path = await writeLargeModel();
  expect(statSync(path).size).toBeLessThan(bfloat16Values.byteLength * 1.01);
  expect(readFileSync(path).includes('version\\":2')).toBe(true);
  const weights = await readWeights(path);
  expect([...decodeFileFromTensor(weights.file)]).toEqual([1, 2, 255]);
  const expected = [ROWS - 1, 5].flatMap((row) =>
    Array.from({ length: WIDTH }, (_, index) => decodeValue(row * WIDTH + index)),
  );
  expect([...selectTensorRows(weights['large.weight'], [ROWS - 1, 5]).data]).toEqual(expected);
  expect([...selectTensorRows(materialiseWeights(weights)['large.weight'], [ROWS - 1, 5]).data]).toEqual(expected);
  expect(() => selectTensorRows(weights['large.weight'], [ROWS])).toThrow(RangeError);
});

test('the runtime reads external weights, also through a symlink, and gives the same result', async () => {
  const path = await writeLargeModel();
  const link = join(dirname(path), '../links/m');
  mkdirSync(dirname(link));
  (canLinkToFiles ? symlinkSync : linkSync)(path, link);
  const weights = await readWeights(link);
  const net = NetBuilder.create(weights);
  expect(net.serialize(buildOutputs(net), net.state.graph.weightsDirectory).length).toBeLessThan(2000);
  const run = async (runWeights) =>
    (await (await openInferenceSession(buildOutputs, runWeights, { threads: 1 })).run({ x })).y.data;
  expect(await run(weights)).toEqual(await run(materialiseWeights(weights)));
});

test('weights are not read from a file that has since changed', async () => {
  const path = await writeLargeModel();
  const weights = await readWeights(path);
  appendFileSync(path, ' ');
  expect(() => selectTensorRows(weights['large.weight'], [0])).toThrow('was changed while it was in use');
  await expect(openInferenceSession(buildOutputs, weights)).rejects.toThrow('was changed while it was in use');
});
