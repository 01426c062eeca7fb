import { copyFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createProjectForVideo } from '../../src-main/jobs/project';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { getResourcePath } from '../../src-main/store/paths';
import { readProject, writeProject } from '../../src-main/store/projects';
import { createTempDirectory } from '../support/files';

async function writeSampleProject() {
  const directory = join(createTempDirectory(), 'job');
  mkdirSync(directory);
  const video = join(directory, 'sample.mp4');
  copyFileSync(getResourcePath('sample', 'sample.mp4'), video);
  const subtitles = await loadSubtitles({ subtitles: getResourcePath('sample', 'sample.srt') });
  const predictions = subtitles.cues.map(({ start, end }) => ({ start: start + 900, end: end + 900, confidence: 0.5 }));
  const project = await createProjectForVideo(video, { subtitles, predictions, method: 'motion' });
  const path = join(directory, 'sample.signcue');
  await writeProject(path, project);
  return { directory, path, project };
}

it('reads back what it wrote, and finds the video after their directory has moved', async () => {
  const { directory, project } = await writeSampleProject();
  renameSync(directory, `${directory} moved`);
  const video = { ...project.video, path: join(`${directory} moved`, 'sample.mp4'), relativePath: 'sample.mp4' };
  expect(await readProject(join(`${directory} moved`, 'sample.signcue'))).toEqual({ ...project, video });
});

it('reads a project that a text editor saved with a byte order mark and CRLF', async () => {
  const { path, project } = await writeSampleProject();
  writeFileSync(path, '\ufeff' + readFileSync(path, 'utf8').replaceAll('\n', '\r\n'));
  expect((await readProject(path)).cues).toEqual(project.cues);
});

it('opens a project of the first release without loss, and keeps it compatible with that release', async () => {
  const released = join(import.meta.dirname, '../fixtures/version-1.signcue');
  const { video, ...stored } = JSON.parse(readFileSync(released, 'utf8'));
  const project = await readProject(released);
  expect(project).toEqual({ ...stored, video: { ...video, path: expect.any(String) } });
  const copy = join(createTempDirectory(), 'copy.signcue');
  await writeProject(copy, project);
  expect(JSON.parse(readFileSync(copy, 'utf8'))).toMatchObject(stored);
});

it('stores drafts in a version that the first release rejects', async () => {
  const { path, project } = await writeSampleProject();
  const drafted = {
    ...project.cues[0],
    text: { prior: 'Helo', draft: 'Hi', edited: 'Hello', draftFirst: true },
    translation: { choices: ['Hey', 'Hi'], picked: 1, confidence: 0.4 },
    hints: [{ word: 'hello', start: 600, end: 900 }],
  };
  await writeProject(path, { ...project, cues: [drafted] }, { overwrite: true });
  expect(await readProject(path)).toMatchObject({ version: 2, cues: [drafted] });
});

it.each([
  [(text) => text.slice(0, 500), /sample.signcue is damaged or is not a Signcue project/],
  [() => '[1, 2]', /sample.signcue is not a Signcue project/],
  [(text) => text.replace('"version": 1', '"version": 4'), /sample.signcue was saved by a newer Signcue/],
  [(text) => text.replace('"confidence": 0.5', '"confidence": "high"'), /damaged at cues.0.predicted.confidence/],
  [(text) => text.replace('"id": 1,', '"id": 0,'), /two cues have one id/],
])('names the file and the error of an invalid project (%#)', async (corrupt, message) => {
  const { path } = await writeSampleProject();
  writeFileSync(path, corrupt(readFileSync(path, 'utf8')));
  await expect(readProject(path)).rejects.toThrow(message);
});
