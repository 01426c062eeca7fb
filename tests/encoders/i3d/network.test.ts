import { expect, test } from 'vitest';
import { buildI3dModel, extractI3dWeights } from '../../../src-main/encoders/i3d/network';
import { OnnxSession } from '../../../src-main/nn/session';
import { hasSharedData, readSharedJson } from '../../support/files';
import { expectWithin, createGoldenTensor, createGoldenWeights } from '../../support/golden';

test.skipIf(!hasSharedData)('matches the reference', async () => {
  const { input, embedding } = readSharedJson('golden/i3d.json');
  const session = await OnnxSession.open(
    buildI3dModel(extractI3dWeights(createGoldenWeights('i3d'), 'golden'), 'float32'),
  );
  const planes = createGoldenTensor(input).data;
  const pixels = planes.map(
    (_, index) => 255 * (planes[(index % 3) * (planes.length / 3) + Math.floor(index / 3)] + 0.5),
  );
  const frameIndices = { data: Int32Array.from(new Array(16).keys()), shape: [1, 16] };
  const actual = await session.run({ frames: { data: pixels, shape: [16, 224, 224, 3] }, frameIndices });
  expectWithin(actual.embedding.data, embedding.data, 1e-3);
});

test('names the first tensor that a checkpoint lacks', () => {
  expect(() => extractI3dWeights({}, 'other.pth')).toThrow(/other.pth does not hold I3D weights.*Conv3d_1a_7x7/);
});
