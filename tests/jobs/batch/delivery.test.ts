import { appendFileSync, cpSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { setOutputDelivered, syncOutput } from '../../../src-main/jobs/batch/delivery';
import { findVideos } from '../../../src-main/jobs/batch/find';
import { openBatch } from '../../../src-main/jobs/batch/options';
import { planBatch } from '../../../src-main/jobs/batch/plan';
import { runBatch } from '../../../src-main/jobs/batch/run';
import { createProjectForVideo } from '../../../src-main/jobs/project';
import { loadSubtitles } from '../../../src-main/jobs/subtitles';
import { setText } from '../../../src-shared/edits/text';
import { acceptCues } from '../../../src-shared/edits/timing';
import { createSrt, encodeSampleClip, writeFiles } from '../../support/batch';
import { createTempDirectory } from '../../support/files';

async function runOnDirectory(inputDirectory, options = {}) {
  const batch = await openBatch({ inputDirectory, method: 'motion', ...options });
  return (await runBatch(batch, await planBatch(batch, await findVideos(inputDirectory))))[0];
}

async function createAlignedProject(video, subtitlesPath) {
  const subtitles = await loadSubtitles({ video, subtitles: subtitlesPath });
  const predictions = subtitles.cues.map(({ start, end }) => ({ start: start + 100, end, confidence: 0.2 }));
  return createProjectForVideo(video, { subtitles, predictions, method: 'motion' });
}

let alignedDirectory;
beforeAll(async () => {
  alignedDirectory = writeFiles({ 'a.mp4': encodeSampleClip(), 'a.srt': createSrt('Hello.', 'Goodbye.') });
  await runOnDirectory(alignedDirectory);
});

async function copyEpisode() {
  const directory = createTempDirectory();
  cpSync(alignedDirectory, directory, { recursive: true });
  const location = { outputDirectory: directory, name: 'a.mp4', step: 'align' };
  const project = await createAlignedProject(join(directory, 'a.mp4'), join(directory, 'a.srt'));
  const output = join(directory, 'a.signed.srt');
  return {
    directory,
    location,
    output,
    cues: project.cues,
    readOutput: () => readFileSync(output, 'utf8'),
    sync: (changes, exportedPath) => syncOutput({ location, project: { ...project, ...changes }, exportedPath }),
  };
}

test('an episode goes from aligned through reviewed to delivered, and back after a further edit', async () => {
  const { directory, cues, sync, readOutput } = await copyEpisode();
  expect(await sync({})).toBeUndefined();

  const edited = acceptCues(setText(cues, 0, 'Hi.'), new Set([0]));
  await sync({ cues: edited });
  expect(readOutput()).toContain('Hi.');
  expect(await runOnDirectory(directory)).toMatchObject({
    status: 'reviewing',
    checking: { cues: 2, checked: 1, doubtful: 1, worst: { number: 2 } },
  });

  const reviewed = acceptCues(edited, new Set([1]));
  expect((await sync({ cues: reviewed })).status).toBe('reviewed');
  await sync({ cues: reviewed }, join(directory, 'final.vtt'));
  await sync({ cues: reviewed });
  expect((await runOnDirectory(directory)).status).toBe('delivered');

  await sync({ cues: setText(reviewed, 1, 'Bye.') });
  expect(await runOnDirectory(directory)).toMatchObject({
    status: 'reviewed',
    reason: expect.stringContaining('Deliver it again'),
  });
});

test('other options or new subtitles never replace a reviewed output', async () => {
  const { directory, cues, sync, readOutput } = await copyEpisode();
  await sync({ cues: setText(cues, 0, 'Hi.') });
  expect((await runOnDirectory(directory, { encoding: 'windows-1252' })).status).toBe('reviewing');
  writeFiles({ 'a.srt': createSrt('New words.') }, directory);
  expect((await runOnDirectory(directory)).status).toBe('kept');
  expect(readOutput()).toContain('Hi.');
  expect((await runOnDirectory(directory, { overwrite: true })).status).toBe('aligned');
});

test('an output that another program changed is preserved, and cannot be marked as delivered', async () => {
  const { directory, location, output, cues, sync, readOutput } = await copyEpisode();
  appendFileSync(output, 'an edit');
  await sync({ cues: setText(cues, 0, 'Hi.') });
  expect(readOutput()).toContain('an edit');
  expect((await runOnDirectory(directory)).status).toBe('outdated');
  await expect(setOutputDelivered(location, true)).rejects.toThrow('lacks your edits');
});

test('a project that is not aligned, or has other subtitles, leaves the output as it is', async () => {
  const { directory, location, cues, sync, readOutput } = await copyEpisode();
  const original = readOutput();
  writeFiles({ 'other.srt': createSrt('Hola.') }, directory);
  const project = await createAlignedProject(join(directory, 'a.mp4'), join(directory, 'other.srt'));
  expect(await syncOutput({ location, project })).toBeUndefined();
  expect((await sync({ cues: setText(cues, 0, 'Hi.'), method: undefined })).status).toBe('outdated');
  expect(readOutput()).toBe(original);
});

test.each(['0.1.0', '0.2.0'])('an output that %s recorded is brought up to date', async (release) => {
  const directory = createTempDirectory();
  cpSync(resolve(import.meta.dirname, '../../fixtures/releases', release, 'videos'), directory, { recursive: true });
  const project = await createAlignedProject(join(directory, 'clip.mp4'), join(directory, 'clip.srt'));
  const location = { outputDirectory: join(directory, 'batch'), name: 'clip.mp4', step: 'align' };
  await syncOutput({ location, project: { ...project, cues: setText(project.cues, 0, 'Corrected.') } });
  expect(readFileSync(join(directory, 'batch/clip.signed.srt'), 'utf8')).toContain('Corrected.');
});
