import { expect, test } from 'vitest';
import { openInferenceSession } from '../../../src-main/nn/inference';
import { extractPoseEncoder } from '../../../src-main/encoders/unisign/checkpoint';
import { buildPoseEncoder, packClips } from '../../../src-main/encoders/unisign/encoder';
import { normaliseUniSignPoses } from '../../../src-main/encoders/unisign/normalise';
import { hasSharedData, readSharedJson } from '../../support/files';
import { expectWithin, createGoldenTensor } from '../../support/golden';

function createPoses({ keypoints, scores }) {
  const [coordinates, confidences] = [createGoldenTensor(keypoints).data, createGoldenTensor(scores).data];
  const values = Float32Array.from(
    [...confidences].flatMap((score, index) => [coordinates[2 * index], coordinates[2 * index + 1], score]),
  );
  return Array.from({ length: scores.shape[0] }, (_, frame) => values.subarray(frame * 399, (frame + 1) * 399));
}

test.skipIf(!hasSharedData)('the normalisation and the pose encoder match the reference', async () => {
  const { tensors } = readSharedJson('golden', 'unisign-pose.manifest.json');
  const filled = tensors
    .filter(({ notFilled }) => !notFilled)
    .map(({ name, sameAs = name }) => [name, createGoldenTensor(tensors.find((tensor) => tensor.name === sameAs))]);
  const { config, weights } = extractPoseEncoder(Object.fromEntries(filled));
  expect(config).toEqual({ widths: [64, 128, 256], outputWidth: 768 });
  expect(Object.keys(weights)).toHaveLength(filled.length);
  const session = await openInferenceSession((net) => ({ vectors: buildPoseEncoder(net, config) }), weights, {
    threads: 1,
  });
  for (const recorded of readSharedJson('golden', 'unisign-pose.json').cases) {
    const parts = normaliseUniSignPoses(createPoses(recorded));
    for (const [name, { data }] of Object.entries(recorded.normalised))
      expectWithin(parts[name].data, data, 1e-4, name);
    const { vectors } = await session.run(packClips([parts]).feeds);
    expect(vectors.shape).toEqual(recorded.embedding.shape);
    expectWithin(vectors.data, recorded.embedding.data, 1e-3, recorded.name);
  }
});
