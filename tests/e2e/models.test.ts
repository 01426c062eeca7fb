import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { loadModel, saveModel } from '../../src-main/models/library';
import { readCues } from '../support/cues';
import { hasSharedData, getSharedPath } from '../support/files';
import { copySample, expectPoll } from './support';
import { launchApp } from './app-driver';
import { cacheLandmarks } from '../support/shared-fixtures';
import { SAMPLE } from '../support/videos';

let window, files;
const getTermsNotice = () => window.page.locator('#terms');

beforeAll(async () => {
  await cacheLandmarks(SAMPLE.video);
  files = copySample();
  window = await launchApp([files.video]);
  await window.waitForVideoFrame();
});
afterAll(() => window.close());

it("shows the model's terms before its first use, and offers motion instead", async () => {
  await window.button('Align').click();
  expect(await getTermsNotice().innerText()).toMatch(/non-commercial/i);
  await window.button('Use Motion instead').click();
  expect(await window.page.getByRole('radio', { name: /^Motion/ }).isChecked()).toBe(true);
  expect(await getTermsNotice().count()).toBe(0);
  await window.dialogButton('Cancel').click();

  await window.align('Paper');
  await window.button('Align').click();
  await window.page.getByRole('dialog').getByText('default').waitFor();
  expect(await getTermsNotice().count()).toBe(0);
  await window.dialogButton('Cancel').click();
});

it.skipIf(!hasSharedData)('searches real signing for a sign, and plays the best match', async () => {
  const [video, subtitles] = ['mp4', 'speech.srt'].map((suffix) =>
    getSharedPath('data', 'episodes', `asl-05.${suffix}`),
  );
  await cacheLandmarks(video);
  await window.dropFiles(video, subtitles);
  await window.page.locator('header', { hasText: 'asl-05' }).waitFor();
  await window.align('Best');
  await window.clickMenuItem('searchSign');
  const matches = window.page.getByRole('group', { name: 'Signs found' }).getByRole('button', { name: /^0:\d\d/ });

  async function searchWord(word) {
    await window.page.getByLabel('Word').fill(word);
    await window.press('Enter');
    await matches.or(window.page.getByRole('dialog').getByText(word)).first().waitFor();
    return (await matches.count()) > 0;
  }
  expect(await searchWord('qwxz')).toBe(false);
  // Which of the words is found first depends on the model.
  const subtitleWords = (await readCues(subtitles)).flatMap(({ text }) => text.toLowerCase().match(/[a-z]{4,}/g) ?? []);
  for (const word of new Set(subtitleWords)) if (await searchWord(word)) break;
  expect(await matches.count()).toBeGreaterThan(0);
  await expectPoll(() => window.page.locator('video').evaluate(({ played }) => played.length)).toBeGreaterThan(0);
});

it("adds, uses and removes a colleague's model", async () => {
  const path = join(files.directory, 'theirs.signcue-model');
  await saveModel(path, { ...(await loadModel()), name: 'theirs', terms: 'Only for our school.' });
  await window.clickMenuItem('showModels');
  await window.stubDialogs(path);
  await window.button('Add from files').click();
  const getCard = (name) => window.page.getByRole('listitem', { name });
  await getCard('theirs').getByRole('button', { name: 'Use' }).click();
  await getCard('theirs').getByText('In use').waitFor();

  await window.clickMenuItem('showEditor');
  await window.button('Align').click();
  expect(await getTermsNotice().innerText()).toContain('Only for our school.');
  await window.dialogButton('Cancel').click();

  await window.clickMenuItem('showModels');
  await getCard('theirs').getByRole('button', { name: 'Remove…' }).click();
  await getCard('default').getByText('In use').waitFor();
  expect(await getCard('theirs').count()).toBe(0);
});
