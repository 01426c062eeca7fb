import { expect, test } from 'vitest';
import { openInferenceSession } from '../../src-main/nn/inference';
import { scaledDotProductAttention, dropout, temporalConv } from '../../src-main/nn/layers';
import { NetBuilder } from '../../src-main/nn/net-builder';
import { add, matmul, reshape, softplus } from '../../src-main/nn/ops';
import { OnnxSession } from '../../src-main/nn/session';
import { mean } from '../../src-shared/numbers';
import { SeededRandom } from '../../src-shared/random';

const createTensor = (values, ...shape) => ({ data: Float32Array.from(values), shape });

async function evaluateGraph(build, weights = {}) {
  const session = await openInferenceSession((net) => ({ y: build(net) }), weights);
  return [...(await session.run({})).y.data];
}

test('temporalConv is centred, with zeros past the ends', async () => {
  const weights = { weight: createTensor([100, 10, 1], 1, 3), bias: createTensor([0.5], 1) };
  const result = await evaluateGraph(
    (net) => temporalConv(net, net.addConstant(createTensor([1, 2, 3, 4, 5], 1, 5, 1)), 1, { dilation: 2 }),
    weights,
  );
  expect(result).toEqual([13.5, 24.5, 135.5, 240.5, 350.5]);
});

test('attention gives a masked key no weight, however well it matches', async () => {
  const result = await evaluateGraph((net) => {
    const [query, key, value] = [[1], [0, 0, 50], [2, 4, 1000]].map((v) =>
      net.addConstant(createTensor(v, 1, v.length, 1)),
    );
    return scaledDotProductAttention(net, query, key, value, {
      heads: 1,
      mask: net.addConstant(createTensor([1, 1, 0], 1, 3)),
    });
  });
  expect(result).toEqual([3]);
});

test('softplus does not overflow', async () => {
  expect(await evaluateGraph((net) => softplus(net.addConstant(createTensor([-500, 500], 2))))).toEqual([0, 500]);
});

test('dropout drops the given fraction, preserves the mean, and differs from step to step', async () => {
  const net = NetBuilder.create({}, { seed: 0, isFrozen: () => false });
  const y = dropout(net, net.addConstant(createTensor(Array(10_000).fill(1), 100, 100)), 0.2);
  const session = await OnnxSession.open(net.serialize({ y }));
  const [[name, sampleInput]] = net.state.randomInputs;
  const sampleMask = async (step) => (await session.run({ [name]: sampleInput(new SeededRandom(step)) })).y.data;
  const [first, second] = [await sampleMask(1), await sampleMask(2)];
  expect(mean(first)).toBeCloseTo(1, 1);
  expect(mean(first.map((value) => +!value))).toBeCloseTo(0.2, 1);
  expect(mean(first.map((value, i) => +(!value && !second[i])))).toBeCloseTo(0.04, 1);
});

test('incompatible shapes fail while the graph is built', () => {
  const net = NetBuilder.create({});
  const [a, b] = [net.addInput('a', [2, 3]), net.addInput('b', [2, 4])];
  expect(() => add(a, b)).toThrow('[2,3] and [2,4] cannot be broadcast');
  expect(() => matmul(a, b)).toThrow('cannot be multiplied');
  expect(() => reshape(a, [4, -1])).toThrow('Cannot reshape');
});
