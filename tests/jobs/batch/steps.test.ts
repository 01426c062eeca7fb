import { appendFileSync, existsSync, readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { findVideos } from '../../../src-main/jobs/batch/find';
import { openBatch } from '../../../src-main/jobs/batch/options';
import { planBatch } from '../../../src-main/jobs/batch/plan';
import { runBatch } from '../../../src-main/jobs/batch/run';
import { loadDataset } from '../../../src-main/jobs/train/dataset';
import { trainTranslatorOnDirectory } from '../../../src-main/jobs/train/train-translate';
import { Translator } from '../../../src-main/jobs/translation/translator';
import { computeSampledFingerprint } from '../../../src-main/store/fingerprint';
import { getResourcePath } from '../../../src-main/store/paths';
import { openSettings } from '../../../src-main/store/settings';
import { createTempDirectory } from '../../support/files';
import { writeFiles, encodeSampleClip, createSrt } from '../../support/batch';
import { cacheLandmarks } from '../../support/shared-fixtures';
import { SAMPLE } from '../../support/videos';

const clip = encodeSampleClip(1.5, 2.5);
const listVisibleFiles = (inputDirectory) => readdirSync(inputDirectory).filter((name) => !name.startsWith('.'));

async function runOnDirectory(inputDirectory, options = {}, control = {}) {
  const batch = await openBatch({ inputDirectory, method: 'motion', ...options });
  const rows = await runBatch(batch, await planBatch(batch, await findVideos(inputDirectory)), control);
  return rows.map(({ name, step, status }) => `${name} ${step} ${status}`);
}

test('an added flag runs only its step, and no output is ever an input', async () => {
  const inputDirectory = writeFiles({ 'a.mp4': clip, 'a.srt': createSrt('Hello.'), 'bare.mp4': clip });
  expect(await runOnDirectory(inputDirectory)).toEqual(['a.mp4 align aligned', 'bare.mp4 align failed']);

  const reports = [];
  const all = { translate: true, blur: true };
  expect(await runOnDirectory(inputDirectory, all, { onProgress: (progress) => reports.push(progress) })).toEqual([
    'a.mp4 align unchanged',
    'a.mp4 translate drafted',
    'a.mp4 blur blurred',
    'bare.mp4 align skipped',
    'bare.mp4 translate drafted',
    'bare.mp4 blur blurred',
  ]);
  const fractions = reports.map(({ done, total }) => done / total);
  expect([fractions[0], fractions.at(-1)]).toEqual([0, 1]);
  const blurring = reports.flatMap(({ running }) => running.filter(({ step }) => step === 'blur'));
  expect(Math.max(...blurring.map(({ fraction }) => fraction))).toBeGreaterThan(0.8);
  expect(listVisibleFiles(inputDirectory)).toEqual([
    ...['a.blurred.mp4', 'a.draft.srt', 'a.mp4', 'a.signed.srt', 'a.srt'],
    ...['bare.blurred.mp4', 'bare.draft.srt', 'bare.mp4'],
  ]);

  expect((await runOnDirectory(inputDirectory, all)).filter((row) => !row.endsWith('unchanged'))).toEqual([
    'bare.mp4 align skipped',
  ]);
  writeFiles({ 'a.blurred.srt': createSrt('Hello.') }, inputDirectory);
  expect((await loadDataset(inputDirectory)).map(({ path }) => path)).toEqual([join(inputDirectory, 'a.mp4')]);

  appendFileSync(join(inputDirectory, 'bare.blurred.mp4'), 'an edit');
  appendFileSync(join(inputDirectory, 'bare.draft.srt'), 'an edit');
  expect(await runOnDirectory(inputDirectory, { ...all, align: false, keepSigner: true })).toEqual([
    'a.mp4 translate unchanged',
    'a.mp4 blur blurred',
    'bare.mp4 translate kept',
    'bare.mp4 blur kept',
  ]);
});

test('a failed step does not affect the others, and outputs in a subdirectory are not inputs', async () => {
  const inputDirectory = writeFiles({ 'a.mp4': clip, 'a.srt': 'not subtitles' });
  const options = { output: join(inputDirectory, 'new'), translate: true, blur: true };
  expect(await runOnDirectory(inputDirectory, options)).toEqual([
    'a.mp4 align failed',
    'a.mp4 translate drafted',
    'a.mp4 blur blurred',
  ]);
  expect(await runOnDirectory(inputDirectory, options)).toEqual([
    'a.mp4 align failed',
    'a.mp4 translate unchanged',
    'a.mp4 blur unchanged',
  ]);
});

test('an abort while blurring leaves no copy, and the next run does only that step', async () => {
  const inputDirectory = writeFiles({ 'a.mp4': clip });
  const [options, abortController] = [{ align: false, translate: true, blur: true }, new AbortController()];
  const onProgress = ({ running }) =>
    running.some(({ stage }) => stage === 'Writing the copy') && abortController.abort();
  expect(await runOnDirectory(inputDirectory, options, { signal: abortController.signal, onProgress })).toEqual([
    'a.mp4 translate drafted',
    'a.mp4 blur waiting',
  ]);
  expect(existsSync(join(inputDirectory, 'a.blurred.mp4'))).toBe(false);
  expect(await runOnDirectory(inputDirectory, options)).toEqual(['a.mp4 translate unchanged', 'a.mp4 blur blurred']);
});

test('a new translator regenerates the blank drafts, and is loaded once', async () => {
  const inputDirectory = writeFiles({ 'a.mp4': clip, 'b.mp4': clip, 'c.mp4': clip });
  const options = { align: false, translate: true };
  await runOnDirectory(inputDirectory, options);
  expect(readFileSync(join(inputDirectory, 'a.draft.srt'), 'utf8')).toContain('[...]');

  const translator = join(createTempDirectory(), 'tiny.signcue-model');
  await cacheLandmarks(SAMPLE.video);
  await trainTranslatorOnDirectory(getResourcePath('sample'), {
    output: translator,
    effort: 0.02,
    device: 'cpu',
    threads: 1,
  });
  const [openSpy, translateSpy] = [vi.spyOn(Translator, 'open'), vi.spyOn(Translator.prototype, 'translateSpans')];
  expect(await runOnDirectory(inputDirectory, { ...options, translator })).toEqual(
    [...'abc'].map((name) => `${name}.mp4 translate drafted`),
  );
  await runOnDirectory(inputDirectory, { ...options, translator });
  expect(openSpy).toHaveBeenCalledOnce();
  expect(translateSpy).toHaveBeenCalledTimes(3);
  await expect(openBatch({ inputDirectory, translate: true, translator: 'default' })).rejects.toThrow('default');
});

test('changed quality rules change the recipe of drafts, and the defaults leave stored recipes valid', async () => {
  const getRecipe = async () =>
    (await openBatch({ inputDirectory: '.', method: 'motion', translate: true })).configKeys.get('translate');
  const settings = openSettings();
  const { quality } = settings.values;
  await settings.update({ quality: { ...quality, lineLength: 20 } });
  expect(await getRecipe()).toBe('{"method":"motion","quality":{"lineLength":20}}');
  await settings.update({ quality });
  expect(await getRecipe()).toBe('{"method":"motion"}');
});

test('records of the first release are still valid, also for a video large enough to be sampled', async () => {
  const inputDirectory = writeFiles({
    'a.mp4': 'not decoded',
    'a.srt': createSrt('Hello.'),
    'a.signed.srt': createSrt('Hello!'),
  });
  truncateSync(join(inputDirectory, 'a.mp4'), 65 * 2 ** 20);
  const fingerprintFile = (name) => computeSampledFingerprint(join(inputDirectory, name));
  const record = {
    version: 1,
    recipe: '{"method":"motion"}',
    video: {
      size: 65 * 2 ** 20,
      modified: statSync(join(inputDirectory, 'a.mp4')).mtimeMs,
      fingerprint: await fingerprintFile('a.mp4'),
    },
    subtitles: await fingerprintFile('a.srt'),
    outputName: 'a.signed.srt',
    output: await fingerprintFile('a.signed.srt'),
    checking: { cues: 1, doubtful: 0, worst: { number: 1, start: 200, text: 'Hello.', confidence: 0.9 }, warnings: [] },
  };
  writeFiles({ '.signcue-batch/a.signed/record.json': JSON.stringify(record) }, inputDirectory);
  expect(await runOnDirectory(inputDirectory)).toEqual(['a.mp4 align unchanged']);
  const otherFolder = writeFiles({ 'a.mp4': 'another video', 'a.srt': createSrt('Hello.') });
  expect(await runOnDirectory(otherFolder, { output: inputDirectory })).toEqual(['a.mp4 align kept']);
});
