import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findVideos } from '../../src-main/jobs/batch/find';
import { findProjectOfVideo } from '../../src-main/jobs/find-project';
import { findVideoOfSubtitles } from '../../src-main/jobs/pair-files';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { loadProjectLabels, loadDataset } from '../../src-main/jobs/train/dataset';
import { computeFingerprint } from '../../src-main/store/fingerprint';
import { writeProject } from '../../src-main/store/projects';
import { mergeLicenseTerms } from '../../src-shared/models';
import { createProject as newProject } from '../../src-shared/project';
import { writeFiles, createSrt } from '../support/batch';

async function createProject(directory, projectName, videoName, { isEdited = true } = {}) {
  const path = join(directory, videoName);
  const project = newProject({ path, fingerprint: await computeFingerprint(path), durationMs: 9000 }, {});
  const span = { start: 0, end: 900 };
  project.cues = [{ id: 0, prior: span, edited: isEdited ? span : undefined, text: { prior: 'From the project.' } }];
  await writeProject(join(directory, projectName), project);
  return join(directory, projectName);
}

const loadTrainingTexts = async (directory, options) =>
  (await loadDataset(directory, options)).flatMap(({ cues }) => cues.map(({ text }) => text));

test('training does not pair a video with the subtitles of another part', async () => {
  const directory = writeFiles({ 'talk.mp4': '1', 'talk.part2.mp4': '2', 'talk.part2.srt': createSrt('Second part.') });
  expect((await loadDataset(directory)).map(({ path }) => path)).toEqual([join(directory, 'talk.part2.mp4')]);
});

test('training requires a language where a video has subtitles in several', async () => {
  const directory = writeFiles({ 'a.mp4': '1', 'a.de.srt': createSrt('Hallo.'), 'a.en.srt': createSrt('Hello.') });
  await expect(loadDataset(directory)).rejects.toThrow('could go with a.mp4: a.de.srt, a.en.srt');
  expect(await loadTrainingTexts(directory, { language: 'en' })).toEqual(['Hello.']);
});

test('training ignores the project of another video, with a warning', async () => {
  const directory = writeFiles({ 'a.mp4': '1', 'b.mp4': '2', 'a.srt': createSrt('From the file.') });
  const projectPath = await createProject(directory, 'a.signcue', 'b.mp4');
  const warnings = [];
  expect(await loadTrainingTexts(directory, { onWarning: (text) => warnings.push(text) })).toEqual(['From the file.']);
  expect(warnings).toEqual([expect.stringContaining('a.signcue is not used')]);

  writeFiles({ 'b.mp4': 'replaced' }, directory);
  await expect(loadProjectLabels(projectPath)).rejects.toThrow('made with another video');
});

test('unequal cue counts are an error, unless only the captions are needed', async () => {
  const directory = writeFiles({
    'a.mp4': '1',
    'a.srt': createSrt('One. Two.'),
    'a.truth.srt': createSrt('One.', 'Two.'),
  });
  await expect(loadDataset(directory)).rejects.toThrow(/a.truth.srt has 2 cues and .*a.srt has 1/);
  expect(await loadTrainingTexts(directory, { captionsOnly: true })).toEqual(['One.', 'Two.']);
});

test('align, the batch, training and the window all pair NAME.live.srt', async () => {
  const directory = writeFiles({ 'a.mp4': '1', 'a.live.srt': createSrt('Live.'), 'a.old.srt': createSrt('Old.') });
  const [video, subtitles] = ['a.mp4', 'a.live.srt'].map((name) => join(directory, name));
  expect((await loadSubtitles({ video })).path).toBe(subtitles);
  expect((await findVideos(directory)).videos).toMatchObject([{ candidates: ['a.live.srt'] }]);
  expect(await loadTrainingTexts(directory, { language: 'en' })).toEqual(['Live.']);
  expect(await findVideoOfSubtitles(subtitles)).toBe(video);
});

test('an exported video of drafts is not an input', async () => {
  const { videos, otherRows } = await findVideos(
    writeFiles({ 'a.mp4': '', 'a.draft.mp4': '', 'b.signed.draft.mkv': '' }),
  );
  expect(videos.map(({ name }) => name)).toEqual(['a.mp4']);
  expect(otherRows.map(({ name }) => name)).toEqual(['a.draft.mp4', 'b.signed.draft.mkv']);
});

test('a video finds its own recent project, also after a rename', async () => {
  const directory = writeFiles({ 'a.mp4': '1', 'a.srt': createSrt('New.'), 'copy.mp4': '1', 'other.mp4': '2' });
  const recentPaths = [
    await createProject(directory, 'of-other.signcue', 'other.mp4'),
    await createProject(directory, 'of-copy.signcue', 'copy.mp4'),
    await createProject(directory, 'unchanged.signcue', 'a.mp4', { isEdited: false }),
    await createProject(directory, 'edited.signcue', 'a.mp4'),
  ];
  expect((await findProjectOfVideo(join(directory, 'a.mp4'), recentPaths)).path).toBe(recentPaths[3]);
  renameSync(join(directory, 'other.mp4'), join(directory, 'moved.mp4'));
  expect((await findProjectOfVideo(join(directory, 'moved.mp4'), recentPaths)).path).toBe(recentPaths[0]);
});

test('merged license terms state each text once', () => {
  expect(mergeLicenseTerms('Own.', 'Own. Non-commercial.', '', 'Apache.', 'Apache.')).toBe(
    'Own. Non-commercial. Apache.',
  );
});
