// Compares one training step (forward, backward, Adam) with PyTorch, on the same transformer and weights. On one thread
// it compares CPU time, which machine load affects little, and on all cores wall-clock time.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { dropout, layerNorm, linear, multiHeadAttention } from '../../src-main/nn/layers';
import { NetBuilder } from '../../src-main/nn/net-builder';
import { add, binaryCrossEntropy, mean, relu } from '../../src-main/nn/ops';
import { writeSafetensors } from '../../src-main/nn/safetensors';
import { trainNetwork } from '../../src-main/nn/train';
import { getCachePath } from '../../src-main/store/paths';
import { median } from '../../src-shared/numbers';
import { SeededRandom } from '../../src-shared/random';
import { getPeerPython } from './python';

const [BATCH, TIME, WARM_UP_STEPS] = [16, 125, 3];
const COMMON = { layers: 2, heads: 4, steps: 10, learningRate: 1e-4 };
const CASES = [1, availableParallelism()].flatMap((threads) => [
  { ...COMMON, threads, width: 256, dropoutRate: 0 },
  { ...COMMON, threads, width: 256, dropoutRate: 0.1 },
  { ...COMMON, threads, width: 512, dropoutRate: 0.1 },
]);

const getCpuMs = () => (process.cpuUsage().user + process.cpuUsage().system) / 1000;

function buildTransformerLoss(net, { layers, heads, width, dropoutRate }) {
  const drop = (x) => dropout(net, x, dropoutRate);
  let x = net.addInput('inputs', [BATCH, TIME, width]);
  for (let index = 0; index < layers; index++) {
    const layer = net.getScope(index);
    const attended = multiHeadAttention(layer.getScope('self_attn'), x, x, { heads, dropoutRate });
    x = layerNorm(layer.getScope('norm1'), add(x, drop(attended)));
    const hidden = drop(relu(linear(layer.getScope('linear1'), x, 4 * width)));
    x = layerNorm(layer.getScope('norm2'), add(x, drop(linear(layer.getScope('linear2'), hidden, width))));
  }
  return mean(binaryCrossEntropy(linear(net.getScope(layers), x, 1), net.addInput('targets', [BATCH, TIME, 1])));
}

const python = getPeerPython('torch');
const random = new SeededRandom(1);
const rows = [];
for (const settings of CASES) {
  const createTensor = (width, sample) => ({
    data: new Float32Array(BATCH * TIME * width).map(sample),
    shape: [BATCH, TIME, width],
  });
  const batch = {
    inputs: createTensor(settings.width, () => random.normal()),
    targets: createTensor(1, () => +random.nextBoolean(0.2)),
  };
  const loss = (net) => buildTransformerLoss(net, settings);
  const start = NetBuilder.create({}, { seed: 1, isFrozen: () => false });
  loss(start);
  const { weights } = start.state;

  const reports = [];
  await trainNetwork(
    { ...settings, loss, batch: () => batch, weights, schedule: 'constant', device: 'cpu' },
    { onProgress: ({ note }) => reports.push({ note, at: settings.threads === 1 ? getCpuMs() : performance.now() }) },
  );
  const signcueMs = median(
    reports.slice(WARM_UP_STEPS).map(({ at }, step) => at - reports[WARM_UP_STEPS + step - 1].at),
  );

  const file = getCachePath('training-bench.safetensors');
  await writeSafetensors(file, { tensors: { ...weights, ...batch }, metadata: {} });
  const program = join(import.meta.dirname, 'training-peer.py');
  const peer = JSON.parse(execFileSync(python, [program, file, JSON.stringify(settings)], { encoding: 'utf8' }));
  const peerMs = median(peer.stepMs.slice(WARM_UP_STEPS));

  const meanLoss = Number(reports.at(-1).note.match(/[\d.]+/)[0]);
  if (settings.dropoutRate === 0) assert.ok(Math.abs(meanLoss - peer.loss) < 0.001, `${meanLoss} is not ${peer.loss}`);
  rows.push({
    threads: settings.threads,
    width: settings.width,
    dropout: settings.dropoutRate,
    'Signcue, ms': Math.round(signcueMs),
    [`PyTorch ${peer.version}, ms`]: Math.round(peerMs),
    'times as fast': +(peerMs / signcueMs).toFixed(2),
    'mean losses': `${meanLoss.toFixed(3)}, ${peer.loss.toFixed(3)}`,
  });
}
console.table(rows);
