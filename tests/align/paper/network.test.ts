import { afterAll, beforeAll, describe, test } from 'vitest';
import { computeSelectiveLoss } from '../../../src-main/align/paper/loss';
import { decodeVideoLogits, encodeTextStates, PAPER_NETWORK_CONFIGS } from '../../../src-main/align/paper/network';
import { buildBert, BERT_BASE_CONFIG } from '../../../src-main/encoders/bert/network';
import { createTokenFeeds, addTokenInputs } from '../../../src-main/encoders/text/tokens';
import { computeGradients } from '../../../src-main/nn/gradients';
import { openInferenceSession } from '../../../src-main/nn/inference';
import { DYNAMIC } from '../../../src-main/nn/ops';
import { hasSharedData, readSharedJson } from '../../support/files';
import { expectWithin, createGoldenTensor, createGoldenWeights } from '../../support/golden';

const readGoldenCases = (name) => (hasSharedData ? readSharedJson('golden', name).cases : []);
const toTensor = (rows) => ({ data: Float32Array.from(rows.flat()), shape: [rows.length, rows[0].length] });
const toStepMask = ([start, end]) => Array.from({ length: 125 }, (_, step) => Number(start <= step && step < end));
const rollBatch = ({ data, shape }) => ({
  data: data.map((_, index) => data[(index + data.length / shape[0]) % data.length]),
  shape,
});

describe.skipIf(!hasSharedData)('the paper-size network against the reference', () => {
  let bertSession, aligner;
  beforeAll(async () => {
    const weights = createGoldenWeights('aligner');
    const withBert = (net) => ({
      states: buildBert(net.getScope('text_model.bert_model'), addTokenInputs(net, DYNAMIC, DYNAMIC), BERT_BASE_CONFIG),
    });
    bertSession = await openInferenceSession(withBert, weights);
    aligner = await openInferenceSession((net) => {
      const text = {
        states: net.addInput('states', [DYNAMIC, DYNAMIC, 768]),
        mask: net.addInput('mask', [DYNAMIC, DYNAMIC]),
      };
      const [features, prior] = [
        net.addInput('features', [DYNAMIC, 125, 1024]),
        net.addInput('prior', [DYNAMIC, 125, 1]),
      ];
      return {
        logits: decodeVideoLogits(
          net,
          features,
          prior,
          encodeTextStates(net, text, PAPER_NETWORK_CONFIGS.paper),
          PAPER_NETWORK_CONFIGS.paper,
        ),
      };
    }, weights);
  });
  afterAll(() => Promise.all([bertSession.release(), aligner.release()]));

  test.each(readGoldenCases('aligner.json'))('$name', async (golden) => {
    const states = golden.tokenIds
      ? (await bertSession.run(createTokenFeeds(golden.tokenIds))).states
      : createGoldenTensor(golden.textHidden);
    const [batch, tokens] = states.shape;
    // The reference attends to padding outside BERT.
    const mask = { data: new Float32Array(batch * tokens).fill(1), shape: [batch, tokens] };
    const features = createGoldenTensor(golden.features);
    const prior = { ...toTensor(golden.prior.map(toStepMask)), shape: [batch, 125, 1] };
    expectWithin((await aligner.run({ states, mask, features, prior })).logits.data, golden.logits.data, 1e-3);
    if (!golden.negativeLogits) return;
    const negative = await aligner.run({ states, mask, features: rollBatch(features), prior: rollBatch(prior) });
    expectWithin(negative.logits.data, golden.negativeLogits.data, 1e-3);
  });
});

describe.skipIf(!hasSharedData)('the selective loss against the reference', () => {
  test.each(readGoldenCases('alignment-losses.json'))('$name', async ({ positiveWeight, expected, ...inputs }) => {
    const feeds = {
      logits: toTensor(inputs.logits),
      negative: toTensor(inputs.negativeLogits),
      truth: toTensor(inputs.truth),
    };
    const session = await openInferenceSession((net) => {
      const [logits, negative] = ['logits', 'negative'].map((name) => ({
        ...net.addInput(`in/${name}`, feeds.truth.shape),
        requiresGrad: true,
      }));
      const terms = computeSelectiveLoss(logits, negative, net.addConstant(feeds.truth), positiveWeight);
      const gradients = computeGradients(terms.total);
      return { ...terms, gradLogits: gradients.get(logits), gradNegativeLogits: gradients.get(negative) };
    }, {});
    const results = await session.run({ 'in/logits': feeds.logits, 'in/negative': feeds.negative });
    for (const name in expected)
      expectWithin(results[name].data, expected[name], name.startsWith('grad') ? 1e-5 : 1e-4, name);
  });
});
