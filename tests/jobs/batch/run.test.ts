import { appendFileSync, cpSync, readFileSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findVideos } from '../../../src-main/jobs/batch/find';
import { openBatch } from '../../../src-main/jobs/batch/options';
import { planBatch } from '../../../src-main/jobs/batch/plan';
import { runBatch } from '../../../src-main/jobs/batch/run';
import { createTempDirectory } from '../../support/files';
import { writeFiles, readOutputs, encodeSampleClip, createSrt } from '../../support/batch';

const clip = encodeSampleClip();
const createEpisodeDirectory = (...names) =>
  writeFiles(
    Object.fromEntries(
      names.flatMap((name) => [
        [`${name}.mp4`, clip],
        [`${name}.srt`, createSrt(`Hello, ${name}.`)],
      ]),
    ),
  );

async function runOnDirectory(inputDirectory, options = {}, control = {}) {
  const batch = await openBatch({ inputDirectory, method: 'motion', ...options });
  const rows = await runBatch(batch, await planBatch(batch, await findVideos(inputDirectory)), control);
  return rows.map(({ status }) => status);
}

test('a rerun processes only changed inputs and missing outputs, also in a copy of the directory', async () => {
  const first = createEpisodeDirectory('a', 'b', 'c', 'd');
  expect(await runOnDirectory(first)).toEqual(['aligned', 'aligned', 'aligned', 'aligned']);
  const inputDirectory = createTempDirectory();
  cpSync(first, inputDirectory, { recursive: true });
  expect(await runOnDirectory(inputDirectory)).toEqual(['unchanged', 'unchanged', 'unchanged', 'unchanged']);

  writeFiles({ 'b.srt': createSrt('New words.'), 'c.mp4': encodeSampleClip(1.5, 2.5) }, inputDirectory);
  rmSync(join(inputDirectory, 'd.signed.srt'));
  expect(await runOnDirectory(inputDirectory)).toEqual(['unchanged', 'aligned', 'aligned', 'aligned']);
  expect(readOutputs(inputDirectory)['b.signed.srt']).toContain('New words.');
  expect(await runOnDirectory(inputDirectory, { encoding: 'windows-1252' })).toEqual([
    'aligned',
    'aligned',
    'aligned',
    'aligned',
  ]);
});

test("an edited output and a user's file are preserved, even when the inputs change", async () => {
  const inputDirectory = createEpisodeDirectory('a', 'b');
  writeFileSync(join(inputDirectory, 'b.signed.srt'), 'my own work');
  expect(await runOnDirectory(inputDirectory)).toEqual(['aligned', 'kept']);
  appendFileSync(join(inputDirectory, 'a.signed.srt'), 'an edit');
  writeFiles({ 'a.srt': createSrt('New words.') }, inputDirectory);
  const edited = readOutputs(inputDirectory);
  expect(await runOnDirectory(inputDirectory)).toEqual(['kept', 'kept']);
  expect(readOutputs(inputDirectory)).toEqual(edited);

  expect(await runOnDirectory(inputDirectory, { overwrite: true })).toEqual(['aligned', 'aligned']);
  writeFiles(edited, inputDirectory);
  expect(await runOnDirectory(inputDirectory)).toEqual(['kept', 'kept']);
});

test('a file saved while its video is being processed is preserved', async () => {
  const inputDirectory = writeFiles({ 'a.mp4': encodeSampleClip(2, 2), 'a.srt': createSrt('Hello.') });
  const onProgress = ({ running }) =>
    running.length > 0 && writeFileSync(join(inputDirectory, 'a.signed.srt'), 'just saved');
  expect(await runOnDirectory(inputDirectory, {}, { onProgress })).toEqual(['kept']);
  expect(readOutputs(inputDirectory)).toEqual({ 'a.signed.srt': 'just saved' });
});

test('an old output that a kill left next to its new record is regenerated', async () => {
  const inputDirectory = createEpisodeDirectory('a');
  await runOnDirectory(inputDirectory);
  const old = readOutputs(inputDirectory);
  writeFiles({ 'a.srt': createSrt('New words.') }, inputDirectory);
  await runOnDirectory(inputDirectory);
  writeFiles(old, inputDirectory);
  expect(await runOnDirectory(inputDirectory)).toEqual(['aligned']);
});

test('an abort leaves rows waiting and releases their locks', async () => {
  const inputDirectory = writeFiles({ 'a.mp4': encodeSampleClip(2.4, 2), 'a.srt': createSrt('Hello.') });
  const abortController = new AbortController();
  const onProgress = ({ running }) => running.length > 0 && abortController.abort();
  expect(await runOnDirectory(inputDirectory, {}, { signal: abortController.signal, onProgress })).toEqual(['waiting']);
  expect(readOutputs(inputDirectory)).toEqual({});
  expect(await runOnDirectory(inputDirectory, {}, { signal: AbortSignal.timeout(9000) })).toEqual(['aligned']);
});

test("another directory's batch does not replace outputs of the same name, and a moved directory renews its own", async () => {
  const root = writeFiles({
    ...{ 'season1/ep01.mp4': clip, 'season1/ep01.srt': createSrt('First season.') },
    ...{ 'season2/ep01.mp4': clip, 'season2/ep01.srt': createSrt('Second season.') },
  });
  const output = join(root, 'done');
  expect(await runOnDirectory(join(root, 'season1'), { output })).toEqual(['aligned']);
  expect(await runOnDirectory(join(root, 'season2'), { output })).toEqual(['kept']);
  expect(readOutputs(output)['ep01.signed.srt']).toContain('First season.');

  renameSync(join(root, 'season1'), join(root, 'moved'));
  expect(await runOnDirectory(join(root, 'moved'), { output })).toEqual(['unchanged']);
  writeFiles({ 'moved/ep01.srt': createSrt('Corrected.') }, root);
  expect(await runOnDirectory(join(root, 'moved'), { output })).toEqual(['aligned']);
  expect(await runOnDirectory(join(root, 'season2'), { output, overwrite: true })).toEqual(['aligned']);
});

test('a video replaced by one of equal size and date is not taken for done', async () => {
  const inputDirectory = createEpisodeDirectory('a');
  const videoPath = join(inputDirectory, 'a.mp4');
  utimesSync(videoPath, 1000, 1000);
  await runOnDirectory(inputDirectory);
  const bytes = readFileSync(videoPath);
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(videoPath, bytes);
  utimesSync(videoPath, 1000, 1000);
  const batch = await openBatch({ inputDirectory, method: 'motion' });
  expect(await planBatch(batch, await findVideos(inputDirectory))).toMatchObject([{ status: 'waiting' }]);
});
