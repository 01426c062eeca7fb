import { expect, test } from 'vitest';
import { buildMaskedAutoencoder, createAutoencoderFeeds } from '../../../src-main/encoders/signhiera/autoencoder';
import { extractHieraFeatures, openSignHiera } from '../../../src-main/encoders/signhiera/features';
import { computeGradients } from '../../../src-main/nn/gradients';
import { NetBuilder } from '../../../src-main/nn/net-builder';
import { OnnxSession } from '../../../src-main/nn/session';
import { sum } from '../../../src-shared/numbers';
import { SeededRandom } from '../../../src-shared/random';
import { TINY_HIERA_CONFIG, createUntrainedHiera } from './tiny';

const random = new SeededRandom(1);
const frames = Array.from({ length: 15 }, () =>
  new Uint8Array(3 * TINY_HIERA_CONFIG.side ** 2).map(() => random.nextInt(256)),
);

test('windows start half a window apart, and the first to reach the end is the last', async () => {
  const session = await openSignHiera(createUntrainedHiera(TINY_HIERA_CONFIG), { device: 'cpu' });
  const extractFeatures = async (first, end) =>
    (await extractHieraFeatures(session, TINY_HIERA_CONFIG, [frames.slice(first, end)]))[0];
  const steps = [];
  for (const length of [1, 7, 8, 9, 12, 15]) steps.push((await extractFeatures(0, length)).shape[0]);
  expect(steps).toEqual([1, 4, 4, 4 + 3, 4 + 4, 4 + 4 + 4]);
  const windows = [await extractFeatures(0, 8), await extractFeatures(4, 12), await extractFeatures(8, 15)];
  expect([...(await extractFeatures(0, 15)).data]).toEqual(windows.flatMap(({ data }) => [...data]));
});

test('every parameter of the autoencoder has a gradient that matches finite differences', async () => {
  const net = NetBuilder.create({}, { seed: 0, isFrozen: () => false });
  const { loss } = buildMaskedAutoencoder(net, TINY_HIERA_CONFIG, { batch: 2, visible: 4, dropPath: 0.2 });
  const gradients = computeGradients(loss);
  const { parameters, weights, randomInputs } = net.state;
  const outputs = Object.fromEntries([...parameters].map(([name, value]) => [name, gradients.get(value)]));
  const session = await OnnxSession.open(net.serialize({ loss, ...outputs }), { threads: 1 });
  const clip = frames.map((frame) => Float32Array.from(frame, (byte) => byte / 64 - 2));
  const feeds = {
    ...createAutoencoderFeeds(
      [clip.slice(0, 8), clip.slice(8, 13)],
      [
        [0, 1, 5, 14],
        [2, 6, 7, 13],
      ],
      TINY_HIERA_CONFIG,
    ),
    ...Object.fromEntries(Object.entries(weights).map(([name, tensor]) => [`weight/${name}`, tensor])),
    ...Object.fromEntries(
      [...randomInputs].map(([name, sampleInput]) => [
        name,
        { ...sampleInput(random), data: Float32Array.of(1.25, 1) },
      ]),
    ),
  };
  const analytic = await session.run(feeds);
  for (const [name, { data, shape }] of Object.entries(weights)) {
    const gradientNorm = Math.sqrt(sum(analytic[name].data.map((value) => value ** 2)));
    const computeLoss = async (distance) => {
      const perturbed = data.map((value, index) => value + (distance * analytic[name].data[index]) / gradientNorm);
      return (await session.run({ ...feeds, [`weight/${name}`]: { data: perturbed, shape } })).loss.data[0];
    };
    const measured = ((await computeLoss(0.002)) - (await computeLoss(-0.002))) / 0.004;
    expect(Math.abs(measured - gradientNorm), name).toBeLessThan(0.05 * gradientNorm + 1e-4);
  }
});
