import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { getCueText, isDraft } from '../../src-shared/cue';
import { createTextCue, serializeCues } from '../subtitles/support';
import { createSpokenSample, seedWhisperDownload } from '../support/speech';
import { launchApp } from './app-driver';
import { expectPoll } from './support';

const video = createSpokenSample();
const project = join(dirname(video), 'talk.signcue');
let window, page;

const waitForMessage = (text) => page.locator('#message', { hasText: text }).waitFor({ timeout: 200_000 });

beforeAll(async () => {
  await seedWhisperDownload();
  window = await launchApp([video]);
  ({ page } = window);
});
afterAll(() => window.close());

it('installs the speech model and drafts captions that are timed to the signing, in one step', async () => {
  await window.waitForVideoFrame();
  await window.button('Transcribe the speech').click();
  await page.getByLabel('Speech model').selectOption('whisper-base');
  await page.getByRole('radio', { name: /^Motion/ }).check();
  expect(await window.getAxeViolations()).toEqual([]);
  await window.dialogButton('Download and transcribe').click();
  await waitForMessage('Aligned 3 cues');
  await window.saveAs(project);
  const cues = await window.readSavedCues(project);
  expect(cues.map(isDraft)).toEqual([true, true, true]);
  expect(getCueText(cues[1])).toContain('only a drawing');
  expect(Math.abs(cues[1].prior.start - 3400)).toBeLessThan(300);
  expect(cues[1].predicted.start).toBeGreaterThan(cues[1].prior.start + 500);
});

it('undoes it, and translates the other audio track at its speech times', async () => {
  await window.press('ControlOrMeta+z', 'ControlOrMeta+z');
  await expectPoll(() => window.rows.count()).toBe(0);
  await window.button('Transcribe').click();
  await page.getByLabel('Audio track').selectOption('Track 2, spa');
  await page.getByLabel('Translate into English').check();
  await page.getByLabel('Time the captions to the signing').uncheck();
  await window.dialogButton('Transcribe').click();
  await waitForMessage('from Spanish speech');
  const cues = await window.readSavedCues(project);
  expect(cues.map(getCueText).join(' ')).toContain('family');
  expect(cues.filter((cue) => cue.predicted)).toEqual([]);
});

it('adds English from the speech as a second language of Spanish subtitles', async () => {
  const subtitles = join(dirname(video), 'spanish.srt');
  const spanish = [
    createTextCue(1000, 2500, 'Buenos días a todos.'),
    createTextCue(2600, 6500, 'Hoy vamos a hablar de la familia y de los amigos.'),
  ];
  writeFileSync(subtitles, serializeCues('srt', spanish));
  await window.waitForVideoFrame();
  await window.dropFiles(video, subtitles);
  await page.locator('#cue-0 [lang=es]').waitFor();
  await window.button('Languages').click();
  await window.dialogButton('English from the speech…').click();
  await page.getByLabel('Speech model').selectOption('whisper-base');
  await page.getByLabel('Audio track').selectOption('Track 2, spa');
  expect(await window.getAxeViolations()).toEqual([]);
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /translate$/i })
    .click();
  await waitForMessage('Added English from the speech: 2 drafts to check.');
  expect(await page.locator('.caption-text[lang=en]').allInnerTexts()).toEqual([
    expect.stringMatching(/^Good/),
    expect.stringContaining('family'),
  ]);
});

it('lists the experimental models only on request', async () => {
  await window.button('Models').click();
  await page.getByRole('listitem', { name: 'whisper-base' }).getByText('In use').waitFor();
  const uniSign = page.getByRole('listitem', { name: 'uni-sign-how2sign' });
  expect(await uniSign.count()).toBe(0);
  await page.getByLabel('Show experimental models').check();
  await uniSign.waitFor();
});
