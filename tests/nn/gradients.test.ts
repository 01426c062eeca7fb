import { describe, expect, test } from 'vitest';
import { computeGradients } from '../../src-main/nn/gradients';
import * as layers from '../../src-main/nn/layers';
import { NetBuilder } from '../../src-main/nn/net-builder';
import * as ops from '../../src-main/nn/ops';
import { OnnxSession } from '../../src-main/nn/session';
import { countElements } from '../../src-main/nn/tensor';
import { SeededRandom } from '../../src-shared/random';

const FINITE_DIFFERENCE_STEP = 0.004;

/** Away from zero, where ReLU and abs are not differentiable. */
const sampleNonZero = (random) => random.uniform(0.2, 1.2) * (random.nextBoolean(0.5) ? 1 : -1);
const x = (net, ...shape) => net.getParameter('x', shape, sampleNonZero);
const y = (net, ...shape) => net.getParameter('y', shape, sampleNonZero);
const positive = (net, ...shape) => net.getParameter('p', shape, (random) => random.uniform(0.3, 0.9));
const ids = (net, values, ...shape) => net.addConstant({ data: Int32Array.from(values), shape });
const floats = (net, values, ...shape) => net.addConstant({ data: Float32Array.from(values), shape });

const createCases = (names, build) => Object.fromEntries(names.map((name) => [name, (net) => build(ops[name], net)]));

const OPERATORS = {
  ...createCases(['neg', 'abs', 'exp', 'square', 'tanh', 'sigmoid', 'relu', 'gelu', 'softplus'], (op, n) =>
    op(x(n, 3, 4)),
  ),
  ...createCases(['log', 'sqrt'], (op, n) => op(positive(n, 3, 4))),
  ...createCases(['add', 'sub', 'mul', 'div'], (op, n) => op(x(n, 2, 1, 4), positive(n, 3, 1))),
  ...createCases(['sum', 'mean', 'max', 'logSumExp'], (op, n) =>
    ops.add(ops.add(op(x(n, 3, 2, 3), 1), op(y(n, 3, 4), -1, { keepDims: true })), op(positive(n, 2, 2))),
  ),
  ...createCases(['softmax', 'logSoftmax'], (op, n) => ops.add(op(x(n, 2, 3, 4)), op(y(n, 2, 3, 4), 1))),
  reshape: (n) => ops.reshape(x(n, 2, 6), [3, -1]),
  unsqueeze: (n) => ops.unsqueeze(x(n, 2, 3), -2),
  transpose: (n) => ops.transpose(x(n, 2, 3, 4), 0, -1),
  slice: (n) => ops.slice(ops.slice(x(n, 4, 5), -1, 1, -2), 0, 1),
  pad: (n) => ops.pad(x(n, 2, 3), 0, 1, 2),
  concat: (n) => ops.concat([x(n, 2, 1, 2), y(n, 2, 3, 2), x(n, 2, 1, 2)], 1),
  expand: (n) => ops.expand(x(n, 3, 1), [2, 3, 4]),
  sumToShape: (n) => ops.sumToShape(x(n, 1, 3), [3]),
  matmul: (n) => ops.matmul(x(n, 2, 1, 3, 4), y(n, 3, 4, 2)),
  affine: (n) => ops.affine(x(n, 2, 3, 4), y(n, 5, 4)),
  applyLayerNorm: (n) => ops.applyLayerNorm(x(n, 2, 3, 5), y(n, 5), positive(n, 5), 1e-5),
  gatherRows: (n) => ops.gatherRows(x(n, 4, 3), ids(n, [2, 0, 2, 2], 2, 2)),
  gatherLastAxis: (n) => ops.gatherLastAxis(x(n, 2, 2, 3), ids(n, [2, 0, 1, 2], 2, 2)),
  binaryCrossEntropy: (n) => ops.binaryCrossEntropy(x(n, 3, 4), positive(n, 3, 4), { positiveWeight: 3 }),
  crossEntropy: (n) => ops.crossEntropy(x(n, 3, 4), ids(n, [3, 0, 0], 3), { smoothing: 0.2 }),
};

const padding = (net) => floats(net, [1, 1, 0, 1, 1, 1], 2, 3);

const LAYERS = {
  linear: (n) => layers.linear(n, x(n, 2, 3, 4), 5),
  layerNorm: (n) => layers.layerNorm(n, x(n, 3, 5)),
  rmsNorm: (n) => layers.rmsNorm(n, x(n, 2, 3, 5)),
  geluTanh: (n) => layers.geluTanh(ops.mul(x(n, 3, 5), 2)),
  embedding: (n) => layers.embedding(n, ids(n, [1, 1, 3], 3), 4, 2),
  temporalConv: (n) => layers.temporalConv(n, x(n, 2, 6, 2), 3, { dilation: 2 }),
  dropout: (n) => layers.dropout(n, x(n, 4, 5), 0.4),
  multiHeadAttention: (n) =>
    layers.multiHeadAttention(n, x(n, 2, 2, 4), y(n, 2, 3, 4), { heads: 2, mask: padding(n), dropoutRate: 0.2 }),
};

describe.each([
  ['operator', OPERATORS],
  ['layer', LAYERS],
])('%s', (_, cases) => {
  test.each(Object.entries(cases))(
    '%s has its declared shape, and a gradient that matches finite differences',
    async (_, build) => {
      const random = new SeededRandom(1);
      const net = NetBuilder.create({}, { seed: 3, isFrozen: () => false });
      const result = build(net);
      const outputWeights = Array.from({ length: countElements(result.shape) }, () => sampleNonZero(random));
      const loss = ops.sum(ops.mul(result, floats(net, outputWeights, ...result.shape)));
      const gradients = computeGradients(loss);
      const { parameters, weights, randomInputs } = net.state;
      const outputs = Object.fromEntries([...parameters].map(([name, value]) => [name, gradients.get(value)]));
      const session = await OnnxSession.open(net.serialize({ loss, result, ...outputs }), { threads: 1 });
      const feeds = Object.fromEntries([
        ...Object.entries(weights).map(([name, tensor]) => [`weight/${name}`, tensor]),
        ...[...randomInputs].map(([name, sampleInput]) => [name, sampleInput(random)]),
      ]);
      const analytic = await session.run(feeds);
      expect(analytic.result.shape).toEqual(result.shape);

      for (const [name, { data, shape }] of Object.entries(weights)) {
        expect(analytic[name].shape).toEqual(shape);
        for (const [index, value] of data.entries()) {
          const computeLoss = async (perturbed) => ((data[index] = perturbed), (await session.run(feeds)).loss.data[0]);
          const numericGradient =
            ((await computeLoss(value + FINITE_DIFFERENCE_STEP)) -
              (await computeLoss(value - FINITE_DIFFERENCE_STEP))) /
            (2 * FINITE_DIFFERENCE_STEP);
          data[index] = value;
          expect(Math.abs(analytic[name].data[index] - numericGradient), `${name}[${index}]`).toBeLessThan(
            0.002 * (1 + Math.abs(numericGradient)),
          );
        }
      }
    },
  );
});

test('no operator is left unchecked', () => {
  const withoutGradient = ['DYNAMIC', 'getLastDim', 'addOnnxOp', 'stopGradient'];
  expect(Object.keys(ops).sort()).toEqual([...Object.keys(OPERATORS), ...withoutGradient].sort());
});

test('an inference-only node throws in the backward pass only if its input requires a gradient', () => {
  const net = NetBuilder.create({}, { seed: 0, isFrozen: (name) => name === 'y' });
  const floor = (value) => ops.addOnnxOp('Floor', [value], value.shape);
  expect(() => computeGradients(ops.sum(floor(x(net, 2))))).toThrow('Floor has no gradient');
  const loss = ops.sum(ops.mul(positive(net, 2), ops.add(floor(y(net, 2)), floor(ops.stopGradient(x(net, 2))))));
  expect(computeGradients(loss).has(positive(net, 2))).toBe(true);
});
