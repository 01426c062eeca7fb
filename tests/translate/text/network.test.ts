// Tiny versions of both architectures, against PyTorch's outputs from tests/fixtures/text/record-networks.py.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { computeGradients } from '../../../src-main/nn/gradients';
import { stripWeightPrefix } from '../../../src-main/nn/model-file';
import { NetBuilder } from '../../../src-main/nn/net-builder';
import { readSafetensors } from '../../../src-main/nn/safetensors';
import { OnnxSession } from '../../../src-main/nn/session';
import { countElements } from '../../../src-main/nn/tensor';
import { trainNetwork } from '../../../src-main/nn/train';
import {
  COMPACT_TRANSFORMER_PRESET,
  PAPER_TRANSFORMER_PRESET,
  createTextModelConfig,
} from '../../../src-main/encoders/seq2seq/config';
import { trainBpeTokeniser } from '../../../src-main/translate/text/train-bpe';
import {
  createArchitecture,
  encodeInputFeatures,
  createTargetFeeds,
  addTargetInputs,
  computeTextLoss,
} from '../../../src-main/encoders/seq2seq/network';
import { convertT5Checkpoint } from '../../../src-main/encoders/seq2seq/t5-checkpoint';
import { createTokeniser } from '../../../src-main/encoders/seq2seq/tokeniser';
import { TextGenerator } from '../../../src-main/translate/text/generator';
import { sum } from '../../../src-shared/numbers';
import recorded from '../../fixtures/text/networks.json';
import { expectWithin, createGoldenTensor } from '../../support/golden';
import { scoreTokenIds } from '../../support/score-text';

const LENGTH = 9;
const createLetterTokeniser = (startId, endId) => ({
  kind: 'learned',
  pieces: [...'abcdefghijklmn'],
  merges: [],
  startId,
  endId,
});

const CONFIGS = {
  t5(weights) {
    const settings = { relative_attention_max_distance: 6, dropout_rate: 0 };
    return {
      ...convertT5Checkpoint({ weights, tokeniser: createLetterTokeniser(0, 1), config: settings }).config,
      prompt: [7, 4, 1],
    };
  },
  transformer: () =>
    createTextModelConfig(createLetterTokeniser(2, 2), 6, {
      ...COMPACT_TRANSFORMER_PRESET,
      width: 16,
      heads: 2,
      feedForward: 20,
      dropout: 0,
    }),
};

function buildLoss(net, config, [batch, steps, width], length, smoothing) {
  const memory = encodeInputFeatures(
    net,
    config,
    net.addInput('vectors', [batch, steps, width]),
    net.addInput('mask', [batch, steps]),
  );
  return computeTextLoss(net, config, memory, addTargetInputs(net, batch, length), { smoothing });
}

describe.each(Object.keys(CONFIGS))('%s', async (kind) => {
  const { tensors } = await readSafetensors(join(import.meta.dirname, `../../fixtures/text/tiny-${kind}.safetensors`));
  const { vectors, mask } = tensors;
  const weights = stripWeightPrefix('weight/', tensors);
  const config = CONFIGS[kind](weights);
  const expected = recorded[kind];
  const getClipFeatures = ({ clip, steps }) => ({
    data: vectors.data.slice(clip * 42, clip * 42 + steps * 6),
    shape: [steps, 6],
  });

  test("the loss of a padded batch and all of its gradients are PyTorch's", async () => {
    const net = NetBuilder.create(weights, { seed: 0, isFrozen: () => false });
    const loss = buildLoss(net, config, vectors.shape, LENGTH, expected.smoothing);
    const gradients = computeGradients(loss);
    const named = [...net.state.parameters].map(([name, parameter]) => [name, gradients.get(parameter)]);
    const session = await OnnxSession.open(net.serialize({ loss, ...Object.fromEntries(named) }), { threads: 1 });
    const results = await session.run({ ...tensors, mask, ...createTargetFeeds(config, expected.texts, LENGTH) });
    expect(results.loss.data[0]).toBeCloseTo(expected.loss, 4);
    expect([...net.state.parameters.keys()].sort()).toEqual(Object.keys(weights).sort());
    for (const name in weights) expectWithin(results[name].data, [...tensors[`gradient/${name}`].data], 2e-5, name);
  });

  test('the beams are those of transformers', async () => {
    const generator = await TextGenerator.open({ config, weights }, { threads: 1 });
    for (const search of expected.searches) {
      const actual = await generator.generateText(getClipFeatures(search), search);
      expect(actual.map(({ ids }) => ids)).toEqual(search.ids);
      expectWithin(
        actual.map(({ score }) => score),
        search.scores,
        1e-4,
      );
    }
  });

  test('texts longer than the initial cache capacity are scored as they were generated', async () => {
    const endless = { ...config, tokeniser: { ...config.tokeniser, endId: 13 } };
    const generator = await TextGenerator.open({ config: endless, weights }, { threads: 1 });
    const clip = getClipFeatures(expected.searches[0]);
    const actual = await generator.generateText(clip, { beams: 5, maxTokens: 90, stopLoops: false });
    const longest = actual.find(({ finishReason }) => finishReason === 'limit');
    expectWithin(await scoreTokenIds(generator, clip, longest.ids), longest.logProbs, 1e-4);
  });

  test('learns captions from scratch, with dropout, and its config survives JSON', async () => {
    const captions = ['¿Dónde está?', '¿Dónde vives, niño?', '你好'];
    const tokeniser = trainBpeTokeniser(captions);
    const network = { ...config.network, vocabulary: tokeniser.pieces.length, dropout: 0.05 };
    const fresh = { ...config, tokeniser, network };
    const clips = createGoldenTensor({ name: 'clips', shape: [3, 7, 6], scale: 1, offset: 0 });
    const feeds = createTargetFeeds(fresh, captions.map(createTokeniser(tokeniser).encode), 16);
    const trainedWeights = await trainNetwork({
      loss: (net) => buildLoss(net, fresh, clips.shape, 16, 0.1),
      batch: () => ({ vectors: clips, mask: { data: new Float32Array(21).fill(1), shape: [3, 7] }, ...feeds }),
      muon: createArchitecture(network).hiddenLayerPrefixes,
      steps: 250,
      learningRate: 0.02,
      device: 'cpu',
      threads: 1,
    });
    const generator = await TextGenerator.open(
      { config: JSON.parse(JSON.stringify(fresh)), weights: trainedWeights },
      { threads: 1 },
    );
    for (const [index, caption] of captions.entries()) {
      const [best] = await generator.generateText({
        data: clips.data.slice(index * 42, (index + 1) * 42),
        shape: [7, 6],
      });
      expect(best).toMatchObject({ text: caption, finishReason: 'end' });
    }
  });

  test('stops when cancelled, and rejects invalid inputs and configs', async () => {
    const generator = await TextGenerator.open({ config, weights }, { threads: 1 });
    const controller = new AbortController();
    const generation = generator.generateText(getClipFeatures(expected.searches[0]), { signal: controller.signal });
    controller.abort();
    await expect(generation).rejects.toThrow(/abort/);
    await expect(generator.generateText({ data: new Float32Array(5), shape: [1, 5] })).rejects.toThrow(
      /vectors of 6, not 5/,
    );
    expect(await generator.generateText({ data: new Float32Array(), shape: [0, 6] })).toEqual([]);
    await expect(TextGenerator.open({ config: { ...config, beams: 0 }, weights })).rejects.toThrow(
      /text part is damaged/,
    );
    await expect(TextGenerator.open({ config, weights: {} })).rejects.toThrow(/has no weights named/);
  });
});

test("the paper's size has about 10 million parameters", () => {
  const config = createTextModelConfig(
    { ...createLetterTokeniser(0, 1), pieces: Array(7000).fill('') },
    768,
    PAPER_TRANSFORMER_PRESET,
  );
  const net = NetBuilder.create({}, { seed: 0, isFrozen: () => false });
  buildLoss(net, { ...config, network: { ...config.network, dropout: 0, innerDropout: 0 } }, [1, 2, 768], 2, 0);
  expect(sum(Object.values(net.state.weights).map(({ shape }) => countElements(shape))) / 1e6).toBeCloseTo(10, 0);
});
