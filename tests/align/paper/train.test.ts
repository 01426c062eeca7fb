import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { describe, expect, test } from 'vitest';
import { computeAlignmentCounts, scoreAlignment } from '../../../src-main/align/metrics';
import { alignWithPaper } from '../../../src-main/align/paper/align';
import { PaperNetwork } from '../../../src-main/align/paper/curves';
import { createPaperMethod } from '../../../src-main/align/paper/method';
import { trainPaperModel } from '../../../src-main/align/paper/train';
import { WordOdds } from '../../../src-main/align/paper/word-odds';
import { createPaperModel } from '../../../src-main/align/paper-inputs';
import { readSafetensors } from '../../../src-main/nn/safetensors';
import { createTempDirectory } from '../../support/files';
import { createToyEpisode, removeGroundTruth } from './toy-episode';

const FAST_TRAINING_OPTIONS = { device: 'cpu', threads: 1, effort: 0.002 };
const [WORDS, SENTENCES, FINE_TUNING, SELF_TRAINING] = [
  'Learning words',
  'Learning sentences',
  'Fine-tuning on true times',
  'Learning from its own labels',
];
const initialModel = await createPaperModel();

function computeF1At50(cues, predictions) {
  const truth = cues.map(({ text, truth }) => ({ text, ...truth }));
  return scoreAlignment([computeAlignmentCounts(truth, predictions)]).f1At50;
}

/** Adds a stub spotter that detects the sign for "one" every 4 s. */
function addSpotter({ video, cues }) {
  const posteriors = {
    getMeanProbability: () => 0.01,
    getProbabilities: (_, from, to) =>
      new Float32Array(to - from).map((_, index) => ((from + index) % 50 < 2 ? 1 : Math.exp(-9))),
  };
  const lexicon = { findEntries: () => [{ word: 'one', signs: [0], signedProbability: 0.6 }] };
  return { video: { ...video, wordOdds: new WordOdds(lexicon, posteriors) }, cues };
}

describe('a model trained on toy episodes', async () => {
  const { model } = await trainPaperModel(
    initialModel,
    [1, 2, 3].map((seed) => createToyEpisode(seed)),
    { ...FAST_TRAINING_OPTIONS, effort: 0.08 },
  );
  const network = await PaperNetwork.open(model, FAST_TRAINING_OPTIONS);

  test.each([-2000, 5000])('finds a lag of %i ms, and the cues, in a held-out episode', async (lagMs) => {
    const { video, cues } = createToyEpisode(9, { lagMs, cueCount: 100 });
    const { predictions, shiftMs } = await alignWithPaper(network, video, cues);
    expect(Math.abs(shiftMs - lagMs)).toBeLessThan(600);
    expect(computeF1At50(cues, predictions)).toBeGreaterThan(90);
  });

  test('aligns a video under 20 s, and keeps unsigned and fixed cues', async () => {
    const { video, cues } = createToyEpisode(4, { cueCount: 1 });
    const fixed = { start: 100, end: 900 };
    const inputCues = [
      { text: 'Hello', prior: fixed, fixed },
      { text: '[music]', prior: { start: 2000, end: 3000 } },
      ...cues,
    ];
    const { predictions, explainCue } = await createPaperMethod(network, video).alignCues(inputCues, inputCues);
    expect(predictions.slice(0, 2)).toMatchObject([{ ...fixed, confidence: 1 }, { confidence: undefined }]);
    expect(Math.abs(predictions[2].start - cues[0].truth.start)).toBeLessThan(500);
    const { curve, curveStart } = explainCue(2);
    expect(curve[Math.round((cues[0].truth.start + 1000 - curveStart) / 80)]).toBeGreaterThan(0.5);
    expect(explainCue(1).curve).toHaveLength(0);
  });

  test("extends the vocabulary with a user's words", async () => {
    const { video, cues } = createToyEpisode(5);
    const userEpisode = { video, cues: cues.map((cue) => ({ ...cue, text: 'Kia ora' })) };
    const { config } = (await trainPaperModel(model, [userEpisode], FAST_TRAINING_OPTIONS)).model;
    expect(config.vocabulary).toEqual([...model.config.vocabulary, 'kia', 'ora']);
  });

  test('pseudo-labels weakly labelled episodes, so that their wrong lag does not degrade it', async () => {
    const weak = removeGroundTruth(createToyEpisode(6, { lagMs: 0, cueCount: 40 }));
    const trained = await trainPaperModel(model, [weak], { ...FAST_TRAINING_OPTIONS, effort: 0.03 });
    expect(trained.stages).toEqual([SENTENCES, SELF_TRAINING, 'Fine-tuning on its own labels']);
    const { video, cues } = createToyEpisode(7);
    const { predictions } = await alignWithPaper(
      await PaperNetwork.open(trained.model, FAST_TRAINING_OPTIONS),
      video,
      cues,
    );
    expect(computeF1At50(cues, predictions)).toBeGreaterThan(90);
  });

  test('rejects features of another dimension', async () => {
    const video = { durationMs: 160, features: { data: new Float32Array(3), shape: [1, 3] } };
    await expect(network.predictCurves(video, [], 0)).rejects.toThrow('takes 2 features a row, and this video has 3');
  });
});

test.each([
  ['speech times', [removeGroundTruth(createToyEpisode(1))], [SENTENCES]],
  ['true times and a spotter', [addSpotter(createToyEpisode(1, { cueCount: 40 }))], [WORDS, SENTENCES, FINE_TUNING]],
  [
    'both',
    [createToyEpisode(1), removeGroundTruth(createToyEpisode(2))],
    [SENTENCES, FINE_TUNING, SELF_TRAINING, FINE_TUNING],
  ],
])('runs the stages that %s allow', async (_, episodes, expected) => {
  expect((await trainPaperModel(initialModel, episodes, FAST_TRAINING_OPTIONS)).stages).toEqual(expected);
});

test('a network trained only on weak labels uses the default lag', async () => {
  const { video, cues } = removeGroundTruth(createToyEpisode(1));
  const { model } = await trainPaperModel(initialModel, [{ video, cues }], FAST_TRAINING_OPTIONS);
  expect(await alignWithPaper(await PaperNetwork.open(model, FAST_TRAINING_OPTIONS), video, cues)).toMatchObject({
    shiftMs: 2700,
  });
});

test('self-training leaves out the cues below the threshold', async () => {
  const episodes = [createToyEpisode(1, { cueCount: 4 }), removeGroundTruth(createToyEpisode(2))];
  const trainHeadWeights = async (confidenceThreshold) =>
    (await trainPaperModel(initialModel, episodes, { ...FAST_TRAINING_OPTIONS, confidenceThreshold })).model.weights[
      'fc.layers.2.weight'
    ].data;
  expect(await trainHeadWeights(1)).not.toEqual(await trainHeadWeights(0));
});

test('resumes to the same result, and fine-tuning freezes the text encoder', async () => {
  const episode = createToyEpisode(1);
  const checkpointDirectory = createTempDirectory();
  const cancel = new AbortController();
  const onProgress = ({ stage }) => stage === FINE_TUNING && cancel.abort();
  await trainPaperModel(
    initialModel,
    [episode],
    { ...FAST_TRAINING_OPTIONS, checkpointDirectory },
    { signal: cancel.signal, onProgress },
  ).catch(() => {});
  const resultFile = readdirSync(checkpointDirectory).find((name) => !name.endsWith('.unfinished'));
  const before = (await readSafetensors(join(checkpointDirectory, resultFile))).tensors;

  const resumedStages = new Set();
  const resumed = await trainPaperModel(
    initialModel,
    [episode],
    { ...FAST_TRAINING_OPTIONS, checkpointDirectory },
    { onProgress: ({ stage }) => resumedStages.add(stage) },
  );
  expect([...resumedStages]).toEqual([FINE_TUNING]);
  expect(resumed.model).toEqual((await trainPaperModel(initialModel, [episode], FAST_TRAINING_OPTIONS)).model);
  expect(readdirSync(checkpointDirectory)).toEqual([]);
  const unchanged = Object.keys(before).filter((name) =>
    isDeepStrictEqual(before[name].data, resumed.model.weights[name].data),
  );
  expect(unchanged).toEqual(
    Object.keys(before).filter((name) => /^(text_model|transformer.encoder.layers)/.test(name)),
  );
});

test('trains with BERT and the recipe of the paper', async () => {
  const config = {
    ...initialModel.config,
    size: 'paper',
    network: { ...initialModel.config.network, dilations: [], dropout: 0.1 },
    vocabulary: ['[PAD]', '[UNK]', '[CLS]', '[SEP]', 'this', 'one', 're', '##d'],
    bert: { vocabulary: 8, positions: 16, width: 8, heads: 2, layers: 1, feedForward: 16 },
  };
  const { video, cues } = createToyEpisode(1);
  const { model } = await trainPaperModel({ config, weights: {} }, [{ video, cues }], FAST_TRAINING_OPTIONS);
  expect(model.weights['text_model.bert_model.embeddings.LayerNorm.bias'].data.some(Boolean)).toBe(true);
  const { predictions, shiftMs } = await alignWithPaper(
    await PaperNetwork.open(model, FAST_TRAINING_OPTIONS),
    video,
    cues,
  );
  expect([predictions.length, shiftMs]).toEqual([20, 2700]);
});

test('throws when there is nothing to train on', async () => {
  const episode = { ...createToyEpisode(1), cues: [{ text: '[music]', prior: { start: 0, end: 5000 } }] };
  await expect(trainPaperModel(initialModel, [episode], FAST_TRAINING_OPTIONS)).rejects.toThrow('nothing to train on');
});
