// The real Flan-T5, against the outputs that tests/fixtures/text/record-networks.py recorded from transformers.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { openInferenceSession } from '../../../src-main/nn/inference';
import { findRepetitionCutoff } from '../../../src-main/nn/repetition';
import {
  computeDecoderLogits,
  encodeTokens,
  createTargetFeeds,
  addTargetInputs,
} from '../../../src-main/encoders/seq2seq/network';
import { convertT5Checkpoint } from '../../../src-main/encoders/seq2seq/t5-checkpoint';
import { parseTokeniserJson, parseSentencePieceModel } from '../../../src-main/encoders/seq2seq/sentencepiece';
import { TextGenerator } from '../../../src-main/translate/text/generator';
import { flan } from '../../fixtures/text/networks.json';
import { hasSharedData, getSharedPath } from '../../support/files';
import { loadFlan } from '../../support/flan-t5';
import { expectWithin } from '../../support/golden';
import { scoreTokenIds } from '../../support/score-text';

const { directory, part, embedText } = await loadFlan();
const generator = await TextGenerator.open(part, { threads: 1 });
const { tokeniser } = generator;
afterAll(() => generator.release());

test.each(flan.cases)('$beams beams of at most $maxTokens tokens are those of transformers', async (expected) => {
  const actual = await generator.generateText(embedText(expected.prompt), expected);
  expect(actual.map(({ ids }) => ids)).toEqual(expected.ids);
  expect(actual[0].text).toBe(expected.text);
  expected.scores.forEach((score, rank) => expect(actual[rank].score).toBeCloseTo(score, 4));
});

test('the logits of padded texts are those of transformers', async () => {
  const { config, weights } = part;
  const [steps, length] = [200, 24];
  const session = await openInferenceSession(
    (net) => {
      const mask = net.addInput('mask', [1, steps]);
      const states = encodeTokens(net, config.network, net.addInput('ids', [1, steps], 'int32'), mask);
      return { logits: computeDecoderLogits(net, config, { states, mask }, addTargetInputs(net, 1, length)) };
    },
    weights,
    { threads: 1 },
  );
  for (const expected of [flan.cases[0], flan.cases.at(-1)]) {
    const ids = tokeniser.encode(expected.prompt);
    const createPadded = (Type, getValue) => ({
      data: new Type(steps).map((_, index) => getValue(index)),
      shape: [1, steps],
    });
    const { logits } = await session.run({
      ids: createPadded(Int32Array, (index) => ids[index] ?? 0),
      mask: createPadded(Float32Array, (index) => index < ids.length),
      ...createTargetFeeds(config, [expected.ids[0]], length),
    });
    const probes = logits.data.filter((_, index) => (index % config.network.vocabulary) % flan.everyNthLogit === 0);
    expectWithin(probes.subarray(0, expected.logits.length), expected.logits, 1e-3);
  }
  await session.release();
});

test('a text is scored as the search scored it', async () => {
  const features = embedText(flan.cases[0].prompt);
  const [best, second] = await generator.generateText(features);
  for (const { text, logProbs } of [second, best])
    expectWithin(await scoreTokenIds(generator, features, generator.tokeniser.encode(text)), logProbs, 1e-4);
});

test('a real repetition is truncated and reported', async () => {
  const features = embedText(`Repeat: ${'over and '.repeat(40)}`);
  const [looping] = await generator.generateText(features, { beams: 2, maxTokens: 40, stopLoops: false });
  const [stopped] = await generator.generateText(features, { beams: 2, maxTokens: 40 });
  expect(looping.finishReason).toBe('limit');
  expect(stopped.finishReason).toBe('loop');
  expect(stopped.ids.length).toBeLessThan(8);
});

test.skipIf(!hasSharedData)(
  "repetitions are detected in Uni-Sign's published translations, and in none of the true sentences",
  () => {
    const findRepeating = (name) =>
      readFileSync(getSharedPath('golden', `bleu-${name}.txt`), 'utf8')
        .split('\n')
        .map(tokeniser.encode)
        .filter((ids) => ids.some((_, index) => findRepetitionCutoff(ids.slice(0, index + 1))));
    expect(findRepeating('references')).toHaveLength(0);
    expect(findRepeating('hypotheses')).toHaveLength(42);
  },
);

test('texts are tokenised as by transformers', () => {
  for (const [text, ids] of flan.spellings) expect(tokeniser.encode(text), text).toEqual(ids);
});

test('a caption that contains a special token is encoded as text', () => {
  const ids = tokeniser.encode('a </s> b <pad>');
  expect(ids.indexOf(1)).toBe(ids.length - 1);
  expect(ids).not.toContain(0);
  expect(tokeniser.decode([0, ...tokeniser.encode('Hello there'), 2, 32_099, 32_127])).toBe('Hello there');
});

test('tokenizer.json and spiece.model give the same tokeniser, except for unused special tokens', () => {
  const json = parseTokeniserJson(readFileSync(join(directory, 'tokenizer.json'), 'utf8'), 'tokenizer.json');
  const { length } = part.config.tokeniser.pieces;
  const shortened = { ...json, pieces: json.pieces.slice(0, length), scores: json.scores.slice(0, length) };
  expect(shortened).toEqual(part.config.tokeniser);
});

test('files that are not unigram tokenisers are rejected by name', () => {
  const modelBytes = readFileSync(join(directory, 'spiece.model'));
  for (const bytes of [Buffer.alloc(0), modelBytes.subarray(0, 5000), Buffer.from('version https://git-lfs')]) {
    expect(() => parseSentencePieceModel(bytes, 'a.model')).toThrow(/^a\.model is damaged, or is not/);
  }
  for (const text of ['', '{"model":{"vocab":{"a":1}}}']) {
    expect(() => parseTokeniserJson(text, 'a.json')).toThrow(/^a\.json is damaged, or is not/);
  }
});

test("the first T5's weights, and another model's tokeniser, are rejected", () => {
  const { weights, config } = part;
  const ungated = Object.fromEntries(
    Object.entries(weights).map(([name, value]) => [name.replace('wi_0', 'wi'), value]),
  );
  expect(() => convertT5Checkpoint({ weights: ungated, tokeniser: config.tokeniser })).toThrow(
    /not the weights of T5 v1\.1/,
  );
  expect(() => convertT5Checkpoint({ weights, tokeniser: { ...config.tokeniser, pieces: ['a'] } })).toThrow(
    /another model's/,
  );
});
