import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { fineTuneOnProjects } from '../../src-main/jobs/fine-tune';
import { loadModel } from '../../src-main/models/library';
import { createProjectForVideo } from '../../src-main/jobs/project';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { loadDataset } from '../../src-main/jobs/train/dataset';
import { writeProject } from '../../src-main/store/projects';
import { runCli } from '../support/cli';
import { copyToTempDirectory, createTempDirectory } from '../support/files';
import { SAMPLE } from '../support/videos';
import { cacheLandmarks } from '../support/shared-fixtures';

/** Writes a project in which each cue's edited span is its ground-truth span. */
async function writeCheckedProject({ video, subtitles, truth }) {
  const project = await createProjectForVideo(video, { subtitles: await loadSubtitles({ subtitles }) });
  const { cues } = await loadSubtitles({ subtitles: truth });
  project.cues = project.cues.map((cue, i) => ({ ...cue, edited: { start: cues[i].start, end: cues[i].end } }));
  const path = join(createTempDirectory(), 'talk.signcue');
  await writeProject(path, project);
  return path;
}

beforeAll(() => cacheLandmarks(SAMPLE.video));

test("ground truth comes from NAME.truth.srt or a project, and Signcue's output is never a prior", async () => {
  const directory = copyToTempDirectory({
    ...Object.fromEntries(['a', 'b', 'c', 'talk'].map((name) => [`${name}.mp4`, SAMPLE.video])),
    'a.srt': SAMPLE.subtitles,
    'a.truth.srt': SAMPLE.truth,
    'b.speech.srt': SAMPLE.subtitles,
    'c.signed.srt': SAMPLE.truth,
    'talk.signcue': await writeCheckedProject(SAMPLE),
  });
  const firstCues = (await loadDataset(directory)).map(({ cues: [{ prior, truth }] }) => [prior.start, truth?.start]);
  const [{ start }] = (await loadSubtitles({ subtitles: SAMPLE.truth })).cues;
  expect(firstCues).toEqual([
    [600, start],
    [600, undefined],
    [600, start],
  ]);
});

test('train align writes the same model for the same seed, and it aligns', async () => {
  const directory = copyToTempDirectory({
    'a.mp4': SAMPLE.video,
    'a.srt': SAMPLE.subtitles,
    'a.truth.srt': SAMPLE.truth,
  });
  const models = [0, 1].map(() => join(createTempDirectory(), 'mine.signcue-model'));
  for (const model of models) {
    const trained = runCli([
      'train',
      'align',
      directory,
      '-o',
      model,
      '--from-scratch',
      '--effort',
      '0.02',
      '--device',
      'cpu',
    ]);
    expect(trained.status, trained.stderr).toBe(0);
    expect(trained.stdout).toMatch(
      /Validated on \d held-out cues[^]*not shown to be better than the unaligned subtitles/,
    );
  }
  expect(readFileSync(models[0]).equals(readFileSync(models[1]))).toBe(true);
  const { parts, terms, score } = await loadModel(models[0]);
  expect(score).toMatch(/^F1@.50 [\d.]+ on \d cues held out/);
  expect(Object.keys(parts).sort()).toEqual(['boundaries', 'paper', 'words']);
  expect(terms).not.toContain('non-commercial');
  expect(runCli(['align', join(directory, 'a.mp4'), '--model', models[0]]).status).toBe(0);
  expect(existsSync(join(directory, 'a.signed.srt'))).toBe(true);
});

test('too few checked cues are rejected', async () => {
  await expect(fineTuneOnProjects([await writeCheckedProject(SAMPLE)])).rejects.toThrow('too few checked cues');
});
