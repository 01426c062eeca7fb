import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readCues } from '../support/cues';
import { createTempDirectory } from '../support/files';
import { writeFiles, readOutputs, encodeSampleClip, createSrt } from '../support/batch';
import { launchApp } from './app-driver';

/** A batch runs at a low priority, so other test files can starve it. */
const BATCH_TIMEOUT_MS = 180_000;

test('a batch is paired, paused, cancelled, aligned and retried, and a row opens at its least confident cue', async () => {
  const directory = writeFiles({
    'evening news.mp4': encodeSampleClip(0, 24),
    'evening news.en.srt': `${createSrt('Welcome.')}\n2\n00:00:50,000 --> 00:00:52,000\nAfter the end.\n`,
    'broken.mp4': 'not a video',
    'broken.srt': createSrt('Hello.'),
    'lost.srt': createSrt('Hello.'),
  });
  const window = await launchApp();
  onTestFinished(window.close);
  const { page, button } = window;
  page.setDefaultTimeout(BATCH_TIMEOUT_MS);
  const waitForSummary = (text) => page.locator('#folder-summary', { hasText: text }).waitFor();
  const getRow = (name) => page.locator('#folder-rows [role=listitem]', { hasText: name });

  await button('Folders').click();
  await window.stubDialogs(directory);
  await button('Choose a folder').click();
  await page.getByRole('radio', { name: /^Motion/ }).check();
  await waitForSummary('2 to do, 1 not used.');
  expect(await getRow('evening news.mp4').innerText()).toContain('evening news.en.srt');

  await button('Align 2 videos').click();
  await getRow('evening news.mp4').getByRole('progressbar').waitFor();
  await button('Pause').click();
  await button('Resume').click();
  await button('Cancel').click();
  expect(readOutputs(directory)).toEqual({});

  await page.getByRole('button', { name: /^Align \d video/ }).click();
  await waitForSummary('1 failed, 1 aligned');
  expect(await getRow('broken.mp4').innerText()).toContain('not a video');
  writeFiles({ 'broken.mp4': encodeSampleClip(2, 2) }, directory);
  await button('Retry failed').click();
  await waitForSummary('1 aligned, 1 done before');
  expect(Object.keys(readOutputs(directory))).toEqual(['broken.signed.srt', 'evening news.signed.srt']);

  const report = join(createTempDirectory(), 'report.json');
  await window.stubDialogs(report);
  await button('Save report').click();
  await page.locator('#message', { hasText: 'Saved report.json' }).waitFor();
  const { worst } = JSON.parse(readFileSync(report, 'utf8')).find(({ name }) => name === 'evening news.mp4').checking;
  expect(worst.number).toBe(2);

  await button('Open evening news.mp4: Align evening news.en.srt').click();
  await window.currentRow.filter({ hasText: worst.text }).waitFor();
  expect(window.errors).toEqual([]);
});

test('drafts and blurred copies are made for a video with no subtitles, and their rows open', async () => {
  const directory = writeFiles({ 'bare.mp4': encodeSampleClip(1.5, 2.5), 'broken.mp4': 'not a video' });
  const window = await launchApp([], { home: createTempDirectory() });
  onTestFinished(window.close);
  const { page, button } = window;
  page.setDefaultTimeout(BATCH_TIMEOUT_MS);
  const waitForSummary = (text) => page.locator('#folder-summary', { hasText: text }).waitFor();
  const expectAccessible = async () => {
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme });
      expect(await window.getAxeViolations()).toEqual([]);
    }
  };

  await button('Folders').click();
  await expectAccessible();
  await window.stubDialogs(directory);
  await button('Choose a folder').click();
  await waitForSummary('2 failed');
  for (const name of ['Draft captions', 'Blur faces', "Keep the signer's face"])
    await page.getByRole('checkbox', { name }).check();
  await waitForSummary('1 failed, 4 to do, 1 skipped.');
  await button('Agree and do 2 videos').click();
  await button('Pause').click();
  await expectAccessible();
  await button('Resume').click();
  await waitForSummary('3 failed, 1 drafted, 1 blurred, 1 skipped.');
  expect(Object.keys(readOutputs(directory))).toEqual(['bare.blurred.mp4', 'bare.draft.srt']);
  await expectAccessible();

  await button('Open bare.mp4: Blur faces').click();
  await button('Save a blurred copy…').waitFor();
  expect(await page.getByLabel("Keep the signer's face").isChecked()).toBe(true);
  await window.clickMenuItem('showFolders');
  await button('Open bare.mp4: Draft captions').click();
  await window.currentRow.waitFor();
  expect(await window.rows.count()).toBe((await readCues(join(directory, 'bare.draft.srt'))).length);
});
