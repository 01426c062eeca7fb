import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openAligner } from '../../src-main/jobs/align';
import { computeFingerprint } from '../../src-main/store/fingerprint';
import { getCachePath } from '../../src-main/store/paths';
import { listUntitledProjects } from '../../src-main/store/untitled-projects';
import { probeVideo } from '../../src-main/video/probe';
import { getChunkKey, planChunks } from '../../src-main/vision/chunks/chunks';
import { getCueSpan, toAlignmentCues } from '../../src-shared/cue';
import { createTempDirectory, getSharedPath, hasSharedData } from '../support/files';
import { cacheLandmarks } from '../support/shared-fixtures';
import { launchApp } from './app-driver';
import { expectPoll } from './support';

const toTimes = ({ start, end }) => [start, end];

test.skipIf(!hasSharedData)('the first cues are reviewed early, and reopening finishes the alignment', async () => {
  const [video, subtitles] = ['mp4', 'live.srt'].map((suffix) => getSharedPath('data/episodes', `lsn-07.${suffix}`));
  await cacheLandmarks(video);
  // Without these chunks, tracking resumes in the middle of the video.
  const [cacheDirectory, directory] = [
    getCachePath('landmarks', await computeFingerprint(video)),
    createTempDirectory(),
  ];
  const names = planChunks((await probeVideo(video)).durationMs, [], true)
    .slice(2)
    .map(getChunkKey);
  for (const name of names) renameSync(join(cacheDirectory, name), join(directory, name));

  const window = await launchApp([video, subtitles], { alignsOnOpen: true });
  onTestFinished(() => window.close());
  await window.rows.first().locator('[aria-label$="sure"]').waitFor();
  await window.button('Stop: Watching the signer').click();
  expect(await window.page.locator('#tally').innerText()).toMatch(/\d+ waiting/);
  await window.rows.first().click();
  await window.press('Enter');
  const [projectPath] = await listUntitledProjects();
  await expectPoll(async () => (await window.readSavedCues(projectPath))[0].edited).toBeDefined();
  const earlyCues = await window.readSavedCues(projectPath);
  expect(earlyCues.at(-1).predicted).toBeUndefined();

  const output = join(directory, 'early.srt');
  await window.stubDialogs(output, 0);
  await window.button('Export').click();
  expect(await window.page.locator('#export-checklist').innerText()).toContain('not aligned yet');
  await window.dialogButton('Export…').click();

  await window.clickMenuItem('close');
  await window.button('Open files').waitFor();
  for (const name of names) renameSync(join(directory, name), join(cacheDirectory, name));
  await window.dropFiles(video, subtitles);
  await window.page.locator('#message', { hasText: 'Aligned' }).waitFor();
  const expected = await (await openAligner(video, { method: 'motion' })).alignCues(toAlignmentCues(earlyCues));
  expect((await window.readSavedCues(projectPath)).map(getCueSpan).map(toTimes)).toEqual(expected.map(toTimes));
  expect(existsSync(output)).toBe(false);
});
