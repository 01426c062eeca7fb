import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { exportSubtitles } from '../../src-main/jobs/subtitles';
import { shiftSpan } from '../../src-shared/span';
import { createSrt, encodeSampleClip, encodeToBuffer, readOutputs, writeFiles } from '../support/batch';
import { runCli } from '../support/cli';
import { readCues } from '../support/cues';
import { createTempDirectory, getSharedPath, hasSharedData } from '../support/files';
import { launchApp } from './app-driver';
import { expectPoll } from './support';

const EXCERPT = { start: 29_000, end: 44_000 };

/** Cuts EXCERPT from a broadcast with an inset interpreter, with the cues that end early enough to be signed in it. */
async function createEpisodeDirectory() {
  const cutArgs = ['-ss', `${EXCERPT.start}ms`, '-to', `${EXCERPT.end}ms`];
  const directory = writeFiles({
    'episode.mp4': encodeToBuffer('mp4', ...cutArgs, '-i', getSharedPath('data/broadcast/lsp-01.mp4')),
  });
  const cues = (await readCues(getSharedPath('data/broadcast/lsp-01.speech.srt')))
    .filter(({ end }) => end < EXCERPT.end - 4000)
    .map((cue) => ({ ...cue, ...shiftSpan(cue, -EXCERPT.start) }));
  await exportSubtitles({ cues, output: join(directory, 'episode.es.srt') });
  return { directory, cueCount: cues.length };
}

async function openFolders(directory) {
  const window = await launchApp([], { home: createTempDirectory() });
  onTestFinished(window.close);
  await window.button('Folders').click();
  await window.stubDialogs(directory);
  await window.button('Choose a folder').click();
  await window.page.getByRole('radio', { name: /^Motion/ }).check();
  const waitForSummary = (text) =>
    window.page.locator('#folder-summary', { hasText: text }).waitFor({ timeout: 180_000 });
  return { window, waitForSummary };
}

test.skipIf(!hasSharedData)(
  'a broadcast is aligned, reviewed, styled, spell-checked, checked and delivered',
  async () => {
    const { directory, cueCount } = await createEpisodeDirectory();
    const output = join(directory, 'episode.signed.srt');
    const { window, waitForSummary } = await openFolders(directory);
    const { page, button } = window;
    const textBox = page.locator('#cue-text');
    const checklist = page.locator('#export-checklist');

    await waitForSummary('1 to do');
    await button('Align 1 video').click();
    await waitForSummary('1 aligned');
    await page.getByRole('button', { name: /^Open episode.mp4/ }).click();
    await page.locator('#message', { hasText: 'Aligned' }).waitFor({ timeout: 100_000 });

    await window.rows.nth(1).click();
    await textBox.fill('Yo soy Patricia Barreto.');
    await textBox.selectText();
    await window.press('ControlOrMeta+I');
    await expectPoll(() => readFileSync(output, 'utf8')).toContain('<i>Yo soy Patricia Barreto.</i>');

    const words = new Set((await readCues(output)).flatMap(({ text }) => text.match(/\p{L}+/gu)));
    const dictionary = writeFiles({ 'es.aff': 'SET UTF-8\nTRY aeiou\n', 'es.dic': [words.size, ...words].join('\n') });
    await window.rows.nth(3).click();
    await textBox.fill('Yo me encuentro fenomenl.');
    await window.stubDialogs(join(dictionary, 'es.dic'));
    await window.clickMenuItem('checkSpelling');
    await window.dialogButton('Import a dictionary for Spanish…').click();
    await window.dialogButton('fenomenal').click();
    await window.dialogButton('Change').click();
    await window.dialogButton('Done').click();
    await expectPoll(() => readFileSync(output, 'utf8')).toContain('Yo me encuentro fenomenal.');

    await button('Export').click();
    await checklist.getByText('Broken quality rules').waitFor();
    expect(runCli(['check', output]).status).toBe(1);
    await checklist.locator('details[open]').getByRole('button').first().click();
    await window.press('ControlOrMeta+A', 'f');
    await window.press('ControlOrMeta+A', 'Enter');
    await page.locator('#tally', { hasText: new RegExp(`^\\s*(\\d+) of \\1 cues checked`) }).waitFor();
    await button('Folders').click();
    await waitForSummary('1 reviewed');

    await button('Editor').click();
    const delivery = join(createTempDirectory(), 'episode.vtt');
    await window.exportTo(delivery, { format: 'vtt' });
    await button('Folders').click();
    await waitForSummary('1 delivered');
    expect(await window.getAxeViolations()).toEqual([]);
    expect(readFileSync(delivery, 'utf8')).toContain('<i>Yo soy Patricia Barreto.</i>');
    expect(await readCues(delivery)).toEqual(await readCues(output));
    expect((await readCues(delivery)).length).toBeGreaterThanOrEqual(cueCount);
    expect(JSON.parse(runCli(['check', delivery, '--json']).stdout).counts).toMatchObject({ draft: 0, overlap: 0 });

    await button('Look again').click();
    await waitForSummary('1 delivered');
  },
);

test('a watched folder aligns a video that arrives later, which can then be marked as delivered', async () => {
  const directory = writeFiles({ 'late.srt': createSrt('Hello.') });
  const { window, waitForSummary } = await openFolders(directory);
  await waitForSummary('1 not used');
  await window.button('Watch this folder').click();
  await window.button('Stop watching').waitFor();
  writeFiles({ 'late.mp4': encodeSampleClip(2, 2) }, directory);
  await waitForSummary(/^\s*1 aligned\./);
  expect(Object.keys(readOutputs(directory))).toEqual(['late.signed.srt']);

  await window.button('Stop watching').click();
  await window.page.getByRole('checkbox', { name: /^Delivered late.mp4/ }).click();
  await waitForSummary('1 delivered');
});
