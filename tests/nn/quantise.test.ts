import { expect, it } from 'vitest';
import { openInferenceSession } from '../../src-main/nn/inference';
import { linear } from '../../src-main/nn/layers';
import { quantisedLinear, quantiseWeight } from '../../src-main/nn/quantise';
import { SeededRandom } from '../../src-shared/random';

const random = new SeededRandom(1);
const createTensor = (...shape) => ({
  data: new Float32Array(shape.reduce((a, b) => a * b)).map(() => random.normal(0, 1)),
  shape,
});

it('stays within 3% of the float result in each row, even beside a row 1000 times larger', async () => {
  const [weight, bias, x] = [createTensor(48, 64), createTensor(48), createTensor(3, 64)];
  x.data.subarray(0, 64).forEach((value, index) => (x.data[index] = 1000 * value));
  const runLayer = async (layer, weights) =>
    (
      await (
        await openInferenceSession((net) => ({ y: layer(net, net.addInput('x', x.shape), 48) }), weights)
      ).run({ x })
    ).y.data;
  const expected = await runLayer(linear, { weight, bias });
  const actual = await runLayer(quantisedLinear, { ...quantiseWeight(weight), bias });
  for (let row = 0; row < 3; row++) {
    const getNorm = (values) => Math.hypot(...values.subarray(48 * row, 48 * (row + 1)));
    expect(getNorm(actual.map((value, index) => value - expected[index])) / getNorm(expected)).toBeLessThan(0.03);
  }
});

it('bounds adjacent weights so that their 16-bit sum of products cannot saturate', () => {
  const { data } = quantiseWeight(createTensor(1, 4096)).weight;
  for (let index = 0; index < data.length; index += 2) {
    expect(255 * Math.abs(data[index] + data[index + 1])).toBeLessThan(2 ** 15);
  }
});
