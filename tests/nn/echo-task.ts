// A task that uses every layer type: at each step, predict the token of the previous step.
import { dropout, embedding, layerNorm, linear } from '../../src-main/nn/layers';
import { multiHeadAttention, temporalConv } from '../../src-main/nn/layers';
import { add, crossEntropy, gelu, mean, relu } from '../../src-main/nn/ops';

const [TOKENS, WIDTH, BATCH, TIME] = [5, 16, 8, 6];

export function buildEchoNetwork(net, batch, time) {
  let x = embedding(net.getScope('tokens'), net.addInput('ids', [batch, time], 'int32'), TOKENS, WIDTH);
  x = layerNorm(net.getScope('norm'), gelu(temporalConv(net.getScope('conv'), x, WIDTH)));
  x = add(x, relu(temporalConv(net.getScope('residual'), x, WIDTH, { kernel: 1 })));
  const mask = net.addInput('mask', [batch, time]);
  x = add(x, dropout(net, multiHeadAttention(net.getScope('attention'), x, x, { heads: 2, mask }), 0.1));
  return linear(net.getScope('head'), x, TOKENS);
}

export function sampleEchoBatch(random, batch, time) {
  const shape = [batch, time];
  const ids = new Int32Array(batch * time).map(() => random.nextInt(TOKENS));
  return {
    ids: { data: ids, shape },
    mask: { data: new Float32Array(batch * time).map((_, i) => Number(i % time < time - 1)), shape },
    labels: { data: ids.map((_, i) => (i % time ? ids[i - 1] : 0)), shape },
  };
}

export const echoTrainingOptions = {
  loss: (net) => mean(crossEntropy(buildEchoNetwork(net, BATCH, TIME), net.addInput('labels', [BATCH, TIME], 'int32'))),
  batch: (random) => sampleEchoBatch(random, BATCH, TIME),
  steps: 200,
  learningRate: 0.01,
  weightDecay: 0.01,
  clipNorm: 1,
  device: 'cpu',
  threads: 1,
};
