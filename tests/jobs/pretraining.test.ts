import { copyFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { HIERA_CONFIGS } from '../../src-main/encoders/signhiera/config';
import { openAligner } from '../../src-main/jobs/align';
import { loadModel, saveModel } from '../../src-main/models/library';
import { buildCaptionedVideos } from '../../src-main/jobs/train/captions';
import { loadDataset } from '../../src-main/jobs/train/dataset';
import { trainAlignerOnDirectory } from '../../src-main/jobs/train/train-align';
import { pretrainOnDirectory } from '../../src-main/jobs/train/train-pretrain';
import { trainTranslatorOnDirectory } from '../../src-main/jobs/train/train-translate';
import { openVisualEncoder } from '../../src-main/features/registry';
import { Translator } from '../../src-main/jobs/translation/translator';
import { OnnxSession } from '../../src-main/nn/session';
import { setConsent } from '../../src-main/store/consent';
import { writeChecksummedFile } from '../../src-main/store/checksummed-file';
import { computeFingerprint } from '../../src-main/store/fingerprint';
import { getCachePath } from '../../src-main/store/paths';
import { runCli } from '../support/cli';
import { createTempDirectory } from '../support/files';
import { writeFiles, encodeSampleClip, createSrt } from '../support/batch';
import { useTinyTranslator } from '../support/small-training';
import { createUntrainedHiera, TINY_HIERA_CONFIG } from '../encoders/signhiera/tiny';

const { side } = HIERA_CONFIGS.compact;
const FAST_TRAINING_OPTIONS = { effort: 0.001, device: 'cpu', threads: 1, batch: 2 };
const CAPTIONS = ['A', 'B', 'C', 'D', 'E'];

/** The largest vertical gradient of the green channel around the eyes and mouth, in the sample's signer crop. */
function measureFaceDetail(getGreen) {
  let maxGradient = 0;
  for (let y = 13; y < 24; y++) {
    for (let x = 28; x < 36; x++) maxGradient = Math.max(maxGradient, Math.abs(getGreen(x, y) - getGreen(x, y + 1)));
  }
  return maxGradient;
}
const [MAX_BLURRED_DETAIL, MIN_UNBLURRED_DETAIL] = [20, 40];

const listFiles = (directory) =>
  readdirSync(directory, { recursive: true })
    .map((name) => join(directory, name))
    .filter((path) => statSync(path).isFile());

/** Returns the tensors passed as the network input `name` during `run`. */
async function captureInputs(name, run) {
  const spy = vi.spyOn(OnnxSession.prototype, 'run');
  await run();
  const inputs = spy.mock.calls.flatMap(([feeds]) => feeds[name] ?? []);
  spy.mockRestore();
  return inputs;
}

let directory, video, encoder, result;

beforeAll(async () => {
  directory = writeFiles({
    'a.mp4': encodeSampleClip(2, 10),
    'a.truth.srt': createSrt(...CAPTIONS),
    'broken.mp4': 'not a video',
  });
  video = join(directory, 'a.mp4');
  encoder = join(createTempDirectory(), 'encoder.signcue-model');
  await setConsent(video, true);
  result = runCli(['train', 'pretrain', directory, '-o', encoder, '--effort', '0.001', '--device', 'cpu', '--json']);
  await setConsent(video, false);
});
afterEach(() => setConsent(video, false));

describe('train pretrain', () => {
  test('trains both stages, writes a preview image, and reports the skipped video', async () => {
    expect(result.status, result.stderr).toBe(0);
    const { picture, ...summary } = JSON.parse(result.stdout);
    expect(summary).toMatchObject({
      videos: 1,
      captions: 5,
      warnings: [expect.stringMatching(/broken.mp4.*left out/)],
    });
    expect(summary.stages).toHaveLength(2);
    expect(readFileSync(picture).readUInt32BE(20)).toBe(3 * side);
    expect(Object.keys((await loadModel(encoder)).parts)).toEqual(['signhiera']);
  });

  const listClipFiles = () => listFiles(getCachePath('clips')).filter((path) => path.endsWith('.rgb'));

  test('no cached frame shows the face, though the video had consent', () => {
    const bytes = Buffer.concat(listClipFiles().map((path) => readFileSync(path)));
    expect(bytes.length).toBeGreaterThan(50 * 3 * side ** 2);
    for (let start = 0; start < bytes.length; start += 3 * side ** 2) {
      expect(measureFaceDetail((x, y) => bytes[start + 3 * (y * side + x) + 1])).toBeLessThan(MAX_BLURRED_DETAIL);
    }
  });

  test('the network is fed nothing but those frames', async () => {
    const output = join(createTempDirectory(), 'again.signcue-model');
    // The same frames, and so the same cached clips, with fewer blocks.
    const from = join(createTempDirectory(), 'tiny.signcue-model');
    const signhiera = createUntrainedHiera({
      ...HIERA_CONFIGS.compact,
      width: 8,
      stages: [1, 1, 1],
      decoder: TINY_HIERA_CONFIG.decoder,
    });
    await saveModel(from, { ...(await loadModel(encoder)), parts: { signhiera } });
    const run = (control) =>
      pretrainOnDirectory(directory, { ...FAST_TRAINING_OPTIONS, from, output, overwrite: true }, control);
    const countDistinctValues = async () =>
      Math.max(...(await captureInputs('pixels', run)).map(({ data }) => new Set(data).size));
    expect(await countDistinctValues()).toBeGreaterThan(50);
    const original = readFileSync(listClipFiles()[0]);
    for (const path of listClipFiles()) {
      writeFileSync(path, readFileSync(path).fill(128));
      await writeChecksummedFile(`${path}.checksum`, Buffer.from(await computeFingerprint(path)));
    }
    expect(await countDistinctValues()).toBeLessThan(6);

    // Without a matching checksum, a clip is cut again.
    writeFileSync(listClipFiles()[0], Buffer.alloc(original.length));
    const controller = new AbortController();
    const onProgress = ({ note }) => note?.startsWith('loss') && controller.abort();
    await expect(run({ onProgress, signal: controller.signal })).rejects.toThrow(/abort/i);
    expect(readFileSync(listClipFiles()[0]).equals(original)).toBe(true);
  });

  test("needs no captions, and overwrites its earlier preview image but not the user's file", async () => {
    const uncaptioned = writeFiles({ 'b.mp4': readFileSync(video), 'other.rebuilt.png': 'mine' });
    const run = (name) =>
      pretrainOnDirectory(uncaptioned, { ...FAST_TRAINING_OPTIONS, output: join(uncaptioned, name) });
    expect((await run('bare.signcue-model')).stages).toHaveLength(1);
    rmSync(join(uncaptioned, 'bare.signcue-model'));
    await run('bare.signcue-model');
    await expect(run('other.signcue-model')).rejects.toThrow(/other.rebuilt.png already exists/);
  });

  test('rejects a directory without signing, and an initial model without a SignHiera', async () => {
    const options = { ...FAST_TRAINING_OPTIONS, output: join(createTempDirectory(), 'none.signcue-model') };
    await expect(pretrainOnDirectory(createTempDirectory(), options)).rejects.toThrow(/has no video with signing/);
    await expect(pretrainOnDirectory(directory, { ...options, from: 'default' })).rejects.toThrow(/holds no SignHiera/);
  });
});

describe('consent', () => {
  test('the face reaches SignHiera only while the video has consent, and withdrawing it deletes those features', async () => {
    const [{ video: tracked }] = await buildCaptionedVideos(await loadDataset(directory), {});
    const visualEncoder = await openVisualEncoder(await loadModel(encoder), FAST_TRAINING_OPTIONS);
    const measureInputDetail = async (span) =>
      (await captureInputs('frames', () => visualEncoder.encode(tracked, span))).map(({ data }) =>
        measureFaceDetail((x, y) => data[3 * (y * side + x) + 1]),
      );
    const span = { start: 2000, end: 4000 };
    expect((await measureInputDetail(span))[0]).toBeLessThan(MAX_BLURRED_DETAIL);
    expect(await measureInputDetail(span)).toEqual([]);
    const blurredFiles = listFiles(getCachePath('signhiera'));

    await setConsent(video, true);
    expect((await measureInputDetail(span))[0]).toBeGreaterThan(MIN_UNBLURRED_DETAIL);
    expect(listFiles(getCachePath('signhiera'))).toHaveLength(blurredFiles.length + 1);

    await setConsent(video, false);
    expect(listFiles(getCachePath('signhiera'))).toEqual(blurredFiles);
    expect((await measureInputDetail({ start: 4000, end: 6000 }))[0]).toBeLessThan(MAX_BLURRED_DETAIL);
  });

  test('a training run that has seen the face saves nothing once consent is withdrawn', async () => {
    useTinyTranslator();
    await setConsent(video, true);
    const output = join(createTempDirectory(), 'withdrawn.signcue-model');
    // An abort makes the training loop save a checkpoint at its next step.
    const abortController = new AbortController();
    const onProgress = ({ note }) => {
      if (!note?.startsWith('loss') || abortController.signal.aborted) return;
      runCli(['consent', '--withdraw', video]);
      abortController.abort();
    };
    const control = { onProgress, signal: abortController.signal };
    await expect(
      trainTranslatorOnDirectory(directory, { ...FAST_TRAINING_OPTIONS, effort: 1, encoder, output }, control),
    ).rejects.toThrow('consent for a.mp4 was withdrawn');
    expect(listFiles(getCachePath('training')).filter((path) => path.includes('translator-'))).toEqual([]);
  });

  test('consent is keyed by content, not by path, and applies only to videos', () => {
    const consentDirectory = writeFiles({ 'a.mp4': readFileSync(video), 'a.srt': createSrt('one') });
    const runConsent = (...args) =>
      JSON.parse(runCli(['consent', consentDirectory, '--json', ...args]).stdout).map(({ consented }) => consented);
    expect(runConsent('--give')).toEqual([true]);
    copyFileSync(join(consentDirectory, 'a.mp4'), join(consentDirectory, 'renamed.mp4'));
    writeFiles({ 'a.mp4': 'another video of the same name', 'later.mp4': 'one that came later' }, consentDirectory);
    expect(runConsent()).toEqual([false, false, true]);
    expect(runConsent('--withdraw')).toEqual([false, false, false]);
    expect(runCli(['consent', '--give', join(consentDirectory, 'a.srt')]).stderr).toMatch(/a.srt is not a video/);
  });
});

describe('a model that is trained on the encoder embeds it', () => {
  const trainWithEncoder = async (train) => {
    const output = join(createTempDirectory(), 'trained.signcue-model');
    await train(directory, { ...FAST_TRAINING_OPTIONS, encoder, output });
    return output;
  };

  test('a translator', async () => {
    useTinyTranslator();
    const model = await trainWithEncoder((path, options) =>
      trainTranslatorOnDirectory(path, { ...options, effort: 1 }),
    );
    expect(Object.keys((await loadModel(model)).parts.signhiera.weights)).not.toContain('mask_token');
    const [{ video: tracked, captions }] = await buildCaptionedVideos(await loadDataset(directory), {});
    const translator = await Translator.load({ ...FAST_TRAINING_OPTIONS, model });
    const texts = [];
    for (const caption of captions) texts.push((await translator.translate(tracked, caption)).text);
    expect(texts.filter((text, i) => text === CAPTIONS[i]).length, texts.join()).toBeGreaterThanOrEqual(3);
  });

  test('an aligner', async () => {
    const model = await trainWithEncoder(trainAlignerOnDirectory);
    const { config, weights } = (await loadModel(model)).parts.paper;
    expect(config).toMatchObject({ features: 'signhiera', featureWidth: 128 });
    const encoderWeight = (await loadModel(encoder)).parts.signhiera.weights.pos_embed_spatial;
    expect(weights['video_model.pos_embed_spatial'].data).toEqual(encoderWeight.data);
    const aligner = await openAligner(video, { model, method: 'paper', device: 'cpu' });
    const [{ start, end }] = await aligner.alignCues([{ prior: { start: 2000, end: 4000 }, text: 'two' }]);
    expect(end).toBeGreaterThan(start);
  });
});
