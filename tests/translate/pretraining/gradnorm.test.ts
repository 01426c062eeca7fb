import { expect, test } from 'vitest';
import { linear } from '../../../src-main/nn/layers';
import { mean, square, sub, tanh } from '../../../src-main/nn/ops';
import { trainNetwork } from '../../../src-main/nn/train';
import { computeContrastiveLoss, computeSimilarityLogits } from '../../../src-main/translate/pretraining/contrastive';
import { balanceLosses, createGradNormState } from '../../../src-main/translate/pretraining/gradnorm';
import recorded from '../../fixtures/pretraining/gradnorm.json';
import { expectWithin } from '../../support/golden';

const toTensors = (serialised) =>
  Object.fromEntries(
    Object.entries(serialised).map(([name, { data, shape }]) => [name, { data: Float32Array.from(data), shape }]),
  );

test('the contrastive loss, the weights of GradNorm and the trained parameters follow PyTorch', async () => {
  const inputs = toTensors(recorded.inputs);
  const settings = { steps: recorded.steps.length, schedule: 'constant' };
  const balancer = createGradNormState(2, { ...settings, learningRate: recorded.gradNormRate });
  const history = [];
  const weights = await trainNetwork({
    ...settings,
    learningRate: recorded.learningRate,
    betas: [0.9, 0.95],
    clipNorm: 1,
    device: 'cpu',
    weights: toTensors(recorded.start),
    batch: () => inputs,
    loss(net) {
      const [video, videoMask, words, wordMask] = Object.entries(inputs).map(([name, { shape }]) =>
        net.addInput(name, shape),
      );
      const states = tanh(linear(net.getScope('encoder'), video, 6));
      const text = { states: linear(net.getScope('text'), words, 4), mask: wordMask };
      const contrastive = computeContrastiveLoss(net, computeSimilarityLogits(net, { states, mask: videoMask }, text));
      const reconstruction = mean(square(sub(linear(net.getScope('decoder'), states, 5), video)));
      return balanceLosses(net, [contrastive, reconstruction], (name) => name.startsWith('encoder.'));
    },
    auxiliaryState: {
      ...balancer,
      update(current, outputs, step) {
        const next = balancer.update(current, outputs, step);
        history.push(...outputs.losses.data, ...next.lossWeights.data);
        return next;
      },
    },
  });
  expectWithin(history, recorded.steps.map(Object.values), 1e-4);
  expect(Object.keys(weights).sort()).toEqual(Object.keys(recorded.end).sort());
  for (const [name, { data }] of Object.entries(recorded.end)) expectWithin(weights[name].data, data, 1e-4, name);
});
