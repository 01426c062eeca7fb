import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openInferenceSession } from '../../src-main/nn/inference';
import { DYNAMIC, mul, square, sum } from '../../src-main/nn/ops';
import { trainNetwork } from '../../src-main/nn/train';
import { SeededRandom } from '../../src-shared/random';
import { createTempDirectory } from '../support/files';
import { sampleEchoBatch, buildEchoNetwork, echoTrainingOptions } from './echo-task';

const shortTraining = { ...echoTrainingOptions, steps: 12 };

async function interruptTraining(training, afterStep) {
  const controller = new AbortController();
  const onProgress = ({ done }) => done === afterStep && controller.abort();
  await expect(trainNetwork(training, { signal: controller.signal, onProgress })).rejects.toThrow(/abort/i);
}

async function trainWithProgress(training) {
  const reports = [];
  return { weights: await trainNetwork(training, { onProgress: (progress) => reports.push(progress) }), reports };
}

test('a trained network solves its task at inference, at new input sizes', async () => {
  const weights = await trainNetwork(echoTrainingOptions);
  const session = await openInferenceSession((net) => ({ logits: buildEchoNetwork(net, DYNAMIC, DYNAMIC) }), weights);
  const batch = sampleEchoBatch(new SeededRandom('unseen'), 3, 11);
  const { logits } = await session.run(batch);
  expect(logits.shape).toEqual([3, 11, 5]);
  const predictions = batch.labels.data.map((_, row) => {
    const scores = logits.data.subarray(5 * row, 5 * row + 5);
    return scores.indexOf(Math.max(...scores));
  });
  expect(predictions).toEqual(batch.labels.data);
});

test('the seed determines the result', async () => {
  const weights = await trainNetwork(shortTraining);
  expect(await trainNetwork(shortTraining)).toEqual(weights);
  expect(await trainNetwork({ ...shortTraining, seed: 2 })).not.toEqual(weights);
});

test('an interrupted run resumes to bit-identical weights and the same loss', async () => {
  const checkpoint = join(createTempDirectory(), 'new-folder', 'run');
  await interruptTraining({ ...shortTraining, checkpoint }, 5);
  const [resumed, uninterrupted] = [
    await trainWithProgress({ ...shortTraining, checkpoint }),
    await trainWithProgress(shortTraining),
  ];
  expect(resumed.weights).toEqual(uninterrupted.weights);
  expect(resumed.reports).toEqual(uninterrupted.reports.slice(5));
  expect(resumed.reports[0].note).toMatch(/^loss \d\.\d+, CPU/);
  expect(existsSync(checkpoint)).toBe(false);
});

test('a checkpoint of other settings, or a damaged one, is not resumed', async () => {
  const checkpoint = join(createTempDirectory(), 'run');
  await interruptTraining({ ...shortTraining, checkpoint }, 5);
  expect((await trainWithProgress({ ...shortTraining, checkpoint, steps: 13 })).reports).toHaveLength(13);
  writeFileSync(checkpoint, 'half a file');
  expect((await trainWithProgress({ ...shortTraining, checkpoint })).reports).toHaveLength(12);
});

test('frozen parameters and the initial weights are unchanged', async () => {
  const initialWeights = await trainNetwork(shortTraining);
  const copy = structuredClone(initialWeights);
  const tuned = await trainNetwork({ ...shortTraining, weights: initialWeights, frozen: ['tokens.', 'attention.'] });
  expect(initialWeights).toEqual(copy);
  for (const name in initialWeights) {
    const isSame = tuned[name].data.every((value, i) => value === initialWeights[name].data[i]);
    expect(isSame, name).toBe(/^(tokens|attention)\./.test(name));
  }
});

test('steps follow the formulas of AdamW with clipping', async () => {
  const [rate, decay, limit, slopes] = [0.1, 0.5, 3, [1, 4]];
  let [weights, first, second] = [
    [1, -2],
    [0, 0],
    [0, 0],
  ];
  const trained = await trainNetwork({
    loss: (net) =>
      sum(
        mul(
          square(net.getParameter('w', [1, 2], () => 0)),
          net.addConstant({ data: Float32Array.from(slopes), shape: [2] }),
        ),
      ),
    batch: () => ({}),
    weights: { w: { data: Float32Array.from(weights), shape: [1, 2] } },
    ...{ steps: 20, learningRate: rate, schedule: 'constant', weightDecay: decay, clipNorm: limit, device: 'cpu' },
  });
  for (let step = 1; step <= 20; step++) {
    const raw = weights.map((w, i) => 2 * slopes[i] * w);
    const gradient = raw.map((g) => g * Math.min(1, limit / Math.hypot(...raw)));
    first = first.map((m, i) => 0.9 * m + 0.1 * gradient[i]);
    second = second.map((v, i) => 0.999 * v + 0.001 * gradient[i] ** 2);
    const getUpdate = (i) => first[i] / (1 - 0.9 ** step) / (Math.sqrt(second[i] / (1 - 0.999 ** step)) + 1e-8);
    weights = weights.map((w, i) => w * (1 - rate * decay) - rate * getUpdate(i));
  }
  weights.forEach((weight, i) => expect(trained.w.data[i]).toBeCloseTo(weight, 5));
});

test('a loss that is not a number stops training', async () => {
  const loss = (net) => mul(echoTrainingOptions.loss(net), NaN);
  await expect(trainNetwork({ ...shortTraining, loss })).rejects.toThrow('Training failed at step 1: the loss is NaN.');
});

test('weights that do not fit the network are named', async () => {
  const { 'head.bias': bias, ...rest } = await trainNetwork(shortTraining);
  const open = (weights) => openInferenceSession((net) => ({ logits: buildEchoNetwork(net, 1, 4) }), weights);
  await expect(open(rest)).rejects.toThrow('no weights named head.bias');
  await expect(open({ ...rest, 'head.bias': { ...bias, shape: [6] } })).rejects.toThrow('shape [6], not [5]');
});

test("Muon's update has a similar norm along small and large singular directions", async () => {
  const slopes = { data: Float32Array.of(30, 30, 0, 1, -1, 0), shape: [2, 3] };
  const { w } = await trainNetwork({
    loss: (net) =>
      sum(
        mul(
          net.getParameter('w', [2, 3], () => 0),
          net.addConstant(slopes),
        ),
      ),
    batch: () => ({}),
    ...{ steps: 1, learningRate: 1, schedule: 'constant', muon: ['w'], device: 'cpu' },
  });
  // The two rows are orthogonal, so each is a singular direction.
  const expected = (0.2 * Math.sqrt(3)) / Math.SQRT2;
  for (const ratio of [-w.data[0], -w.data[1], -w.data[3], w.data[4]].map((step) => step / expected)) {
    expect(Math.abs(ratio - 1)).toBeLessThan(0.35);
  }
});

test('the best validated weights are returned, also from before an interruption', async () => {
  const snapshots = [];
  const createValidation = (scores) => ({
    steps: [3, 8, 12],
    score: async (weights) => (snapshots.push(weights), scores.shift()),
  });
  const best = await trainNetwork({ ...shortTraining, validation: createValidation([5, 1, 2]) });
  expect(best).toEqual(snapshots[0]);
  expect(best).not.toEqual(snapshots[2]);
  const checkpoint = join(createTempDirectory(), 'run');
  await interruptTraining({ ...shortTraining, checkpoint, validation: createValidation([5]) }, 5);
  expect(await trainNetwork({ ...shortTraining, checkpoint, validation: createValidation([1, 2]) })).toEqual(best);
  expect(await trainNetwork({ ...shortTraining, validation: createValidation([2, 2, 2]) })).toEqual(
    await trainNetwork(shortTraining),
  );
});
