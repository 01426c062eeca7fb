import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { listModels, loadModel } from '../../src-main/models/library';
import { createProjectForVideo } from '../../src-main/jobs/project';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { buildCaptionedVideos } from '../../src-main/jobs/train/captions';
import { loadDataset } from '../../src-main/jobs/train/dataset';
import { loadPretrainedComponents, createInitialTextPart } from '../../src-main/jobs/train/init-translator';
import { trainTranslatorOnDirectory, trainTranslatorOnVideos } from '../../src-main/jobs/train/train-translate';
import { Translator } from '../../src-main/jobs/translation/translator';
import { writeProject } from '../../src-main/store/projects';
import { splitTrainValidation } from '../../src-main/translate/training/train';
import { scoreChrf, translateEpisodes, shuffleHypotheses } from '../bench/translation-scores';
import { runCli } from '../support/cli';
import { copyToTempDirectory, copySharedEpisodes, hasSharedData, createTempDirectory } from '../support/files';
import { loadFlan } from '../support/flan-t5';
import { SAMPLE } from '../support/videos';
import { cacheLandmarks } from '../support/shared-fixtures';
import { setTranslatorBatchSize, useTinyTranslator } from '../support/small-training';
import { createVideo } from '../video/support';

const FAST_TRAINING_OPTIONS = { device: 'cpu', threads: 1, effort: 0.05 };

const loadCaptions = async (directory) => buildCaptionedVideos(await loadDataset(directory), {});
const createSampleDirectory = () => copyToTempDirectory({ 'a.mp4': SAMPLE.video, 'a.truth.srt': SAMPLE.truth });

beforeAll(() => cacheLandmarks(SAMPLE.video));

test('speech-timed subtitles are aligned first, and sound labels are dropped', async () => {
  const [groundTruth] = await loadCaptions(createSampleDirectory());
  const [spoken] = await loadCaptions(copyToTempDirectory({ 'a.mp4': SAMPLE.video, 'a.srt': SAMPLE.subtitles }));
  expect([groundTruth.alignedCount, groundTruth.captions.length]).toEqual([0, 11]);
  expect(spoken.alignedCount).toBeGreaterThanOrEqual(9);
  for (const { text, start } of spoken.captions) {
    expect(Math.abs(start - groundTruth.captions.find((caption) => caption.text === text).start), text).toBeLessThan(
      800,
    );
  }
});

test('only checked text is trained on: no draft in a project, and no file of drafts', async () => {
  const directory = copyToTempDirectory({ 'a.mp4': SAMPLE.video, 'b.mp4': SAMPLE.video, 'b.draft.srt': SAMPLE.truth });
  const project = await createProjectForVideo(join(directory, 'a.mp4'), {
    subtitles: await loadSubtitles({ subtitles: SAMPLE.truth }),
  });
  const texts = [
    { draft: 'Invented' },
    { draft: 'Invented', edited: 'Two\nlines' },
    { draft: 'Invented', prior: 'Kept' },
  ];
  project.cues = texts.map((text, i) => ({ ...project.cues[i], edited: project.cues[i].prior, text }));
  await writeProject(join(directory, 'a.signcue'), project);
  const videos = await loadCaptions(directory);
  expect(videos.flatMap(({ captions }) => captions.map(({ text }) => text))).toEqual(['Two lines', 'Kept']);
  const output = join(directory, 'mine.signcue-model');
  await expect(trainTranslatorOnDirectory(directory, { output })).rejects.toThrow(
    `${directory} has 2 captions to learn from`,
  );
  expect(existsSync(output)).toBe(false);
});

test('held-out captions reach training neither alone nor joined to a neighbour', () => {
  const sentences = Array.from({ length: 95 }, (_, i) => ({ text: `${i}` }));
  sentences.forEach((sentence, i) => (sentence.next = sentences[i + 1]));
  const { training, validation } = splitTrainValidation(sentences);
  expect([training.length, validation.length]).toEqual([85, 10]);
  const trainingTexts = training.flatMap(({ text, next }) => [text, next?.text]);
  expect(validation.filter(({ text }) => trainingTexts.includes(text))).toEqual([]);
});

test('train translate writes the same model for the same seed, and does not overwrite', async () => {
  const directory = createSampleDirectory();
  const models = [0, 1].map(() => join(createTempDirectory(), 'mine.signcue-model'));
  const run = (model) =>
    runCli([
      'train',
      'translate',
      directory,
      '-o',
      model,
      '--effort',
      '0.05',
      '--encoder',
      'none',
      '--device',
      'cpu',
      '--json',
    ]);
  for (const model of models) {
    expect(JSON.parse(run(model).stdout)).toMatchObject({ videos: 1, captions: 11, validation: { captions: 2 } });
  }
  expect(readFileSync(models[0]).equals(readFileSync(models[1]))).toBe(true);
  expect((await loadModel(models[0])).terms).toBe('The terms of the videos that it was trained on.');
  expect(run(models[0])).toMatchObject({ status: 1, stderr: expect.stringContaining(models[0]) });
});

test("a translator in the library inherits its encoder's licence terms, and translates spans of any length", async () => {
  useTinyTranslator();
  const directory = createSampleDirectory();
  writeFileSync(
    join(directory, 'a.truth.srt'),
    readFileSync(SAMPLE.truth, 'utf8').replace(/^[A-Za-z].*$/gm, '手語の字幕。'),
  );
  await trainTranslatorOnDirectory(directory, {
    ...FAST_TRAINING_OPTIONS,
    effort: 0.6,
    name: 'mine',
    signLanguage: 'JSL',
  });
  const modelInfo = (await listModels()).find(({ name }) => name === 'mine');
  expect(modelInfo).toMatchObject({ kind: 'translator', inUse: true, languages: ['JSL'] });
  expect(modelInfo.terms).toContain((await loadModel('default')).terms);

  const [translator, [{ video, captions }]] = [await Translator.load(), await loadCaptions(directory)];
  expect((await translator.translate(video, captions[0])).text).toBe('手語の字幕。');
  expect((await translator.translate(video, { start: 0, end: 36e6 })).confidence).toBeLessThan(0.01);
  expect((await translator.translate(video, { start: 36e6, end: 37e6 })).text).toBe('');
  expect((await translator.translate(video, { start: 5000, end: 5001 })).text).not.toBe('');
});

test('training starts from the real T5, unless it cannot tokenise the captions', async () => {
  setTranslatorBatchSize(2);
  // The first two of its eight blocks, in the encoder and in the decoder.
  const { config, weights } = (await loadFlan()).part;
  const text = {
    config: { ...config, network: { ...config.network, encoderLayers: 2, decoderLayers: 2 }, maxTokens: 4 },
    weights: Object.fromEntries(Object.entries(weights).filter(([name]) => !/block\.[2-7]/.test(name))),
  };
  const t5 = { name: 'flan', terms: 'Apache.', parts: { text } };
  expect(() => createInitialTextPart(t5, ['¿CUÁNTOS NIÑOS HAY?'], {})).toThrow(/flan lacks letters.*NIÑOS/);
  await expect(loadPretrainedComponents({ from: 'default' })).rejects.toThrow('default is an aligner');

  const pretrained = { ...(await loadPretrainedComponents({})), t5 };
  const videos = await loadCaptions(createSampleDirectory());
  const { model } = await trainTranslatorOnVideos('mine', videos, pretrained, {
    ...FAST_TRAINING_OPTIONS,
    effort: 0.01,
  });
  const hasChanged = (name) => {
    const [before, after] = [t5, model].map(({ parts }) =>
      Buffer.from(parts.text.weights[name].data.slice(0, 512).buffer),
    );
    return !before.equals(after);
  };
  expect(['shared.weight', 'decoder.block.1.layer.1.EncDecAttention.k.weight'].map(hasChanged)).toEqual([false, true]);
  expect(model.parts.text.weights['encoder.feature_projection.feature_proj.weight'].shape[0]).toBe(512);
});

describe.skipIf(!hasSharedData)('on real signing', () => {
  test('a translator trained on one episode translates another far better than shuffled video', async () => {
    setTranslatorBatchSize(8);
    const directory = copySharedEpisodes('lsn-06', 'lsn-07');
    await cacheLandmarks(join(directory, 'lsn-07.mp4'));
    // Only this test tracks the other episode, so its first half is enough.
    const testPath = join(directory, 'lsn-06.mp4');
    renameSync(createVideo('half.mp4', '-t 55 -c copy', '-i', testPath), testPath);
    const [testVideo, trainingVideo] = await loadCaptions(directory);
    testVideo.captions = testVideo.captions.filter(({ end }) => end < 55_000);
    const { model } = await trainTranslatorOnVideos('lsn', [trainingVideo], await loadPretrainedComponents({}), {
      ...FAST_TRAINING_OPTIONS,
      effort: 0.9,
    });
    const rows = await translateEpisodes(await Translator.open(model), [testVideo]);
    expect(scoreChrf(rows)).toBeGreaterThan(1.5 * scoreChrf(shuffleHypotheses(rows)));
  });
});
