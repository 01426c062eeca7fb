import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { getCueText, isDraft } from '../../src-shared/cue';
import { runCli } from '../support/cli';
import { readCues } from '../support/cues';
import { trainSampleTranslator } from '../support/translator';
import { copySample, expectPoll } from './support';
import { launchApp } from './app-driver';
import { cacheLandmarks } from '../support/shared-fixtures';

const { directory, video, subtitles, project } = copySample();
let window, page, translator;

const waitForMessage = (text) => page.locator('#message', { hasText: text }).waitFor();
const getDisplayedText = () => page.locator('#cue-text').inputValue();
const readTexts = async (path) => (await readCues(path)).map(({ text }) => text);

async function expectNoAxeViolations() {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    expect(await window.getAxeViolations()).toEqual([]);
  }
}

beforeAll(async () => {
  rmSync(subtitles);
  await cacheLandmarks(video);
  [translator, window] = await Promise.all([trainSampleTranslator(), launchApp([video])]);
  ({ page } = window);
});
afterAll(() => window.close());

it('gives cues to type into while there is no translator', async () => {
  await window.button('Translate the signing').click();
  await window.dialogButton('Get a translator').waitFor();
  await window.dialogButton('Agree and find phrases').click();
  await waitForMessage('ready to type into');
  await window.saveAs(project);
  const found = await window.readSavedCues(project);
  expect(found.length).toBeGreaterThan(6);
  expect(new Set(found.map(getCueText))).toEqual(new Set(['']));
  await page.keyboard.type('Typed');
  await window.press('Alt+Enter');
  await expectPoll(getDisplayedText).toBe('');
  await window.press('Escape');
  expect((await window.readSavedCues(project))[0]).toMatchObject({ edited: {}, text: { edited: 'Typed' } });
});

it('translates the other cues in one step of undo', async () => {
  expect(runCli(['models', 'add', translator]).status).toBe(0);
  await window.press('ControlOrMeta+t');
  await page.getByRole('radio', { name: /with no draft yet/ }).waitFor();
  await expectNoAxeViolations();
  await window.dialogButton('Translate').click();
  await waitForMessage('Translated');
  const [typed, ...drafts] = await window.readSavedCues(project);
  expect(getCueText(typed)).toBe('Typed');
  expect(drafts.filter((cue) => !isDraft(cue) || !getCueText(cue))).toEqual([]);
  await window.press('ControlOrMeta+z');
  await expectPoll(getDisplayedText).toBe('');
  await window.press('ControlOrMeta+Shift+z');
  expect(await window.readSavedCues(project)).toEqual([typed, ...drafts]);
});

it('picks an alternative, accepts it, and asks before drafts are exported', async () => {
  const { choices } = (await window.readSavedCues(project))[1].translation;
  await window.rows.nth(1).click();
  await page.getByRole('group', { name: 'Alternatives' }).getByRole('button').nth(2).click();
  expect(await getDisplayedText()).toBe(choices[2]);
  await window.press('Shift+A');
  expect(await getDisplayedText()).toBe(choices[1]);
  expect(await window.currentRow.innerText()).toContain('Doubtful');
  await expectNoAxeViolations();
  await window.press('Enter');
  await page.locator('#tally', { hasText: '2 of' }).waitFor();

  const exportWith = async (name, choice) => {
    await window.stubDialogs(join(directory, name));
    await window.button('Export').click();
    expect(await window.dialogButton('Export…').isDisabled()).toBe(true);
    await page.getByRole('radio', { name: choice }).check();
    expect(await window.getAxeViolations()).toEqual([]);
    await window.dialogButton('Export…').click();
    await waitForMessage(name);
    return readTexts(join(directory, name));
  };
  expect(await exportWith('checked.srt', /^Leave them out/)).toEqual(['Typed', choices[1]]);
  const allTexts = await exportWith('all.srt', /^Export them as drafts/);
  expect(allTexts).toHaveLength((await window.readSavedCues(project)).length);
  expect(allTexts.filter((text) => text && !text.startsWith('[?] '))).toEqual(['Typed', choices[1]]);
});

it("translates a cue again after its span has changed, without replacing the user's text", async () => {
  const before = await window.readSavedCues(project);
  await window.rows.nth(0).click();
  await window.press('r', 'Shift+T');
  await waitForMessage('Translated 1 cue');
  expect(await getDisplayedText()).toBe('Typed');
  await window.press('a');
  expect(await window.currentRow.innerText()).toContain('Existing: Typed');
  expect(await getDisplayedText()).toBe((await window.readSavedCues(project))[0].translation.choices[0]);
  await page.getByLabel('Show', { exact: true }).selectOption('Drafts');
  await page.getByText(`${before.length - 1} found`).waitFor();
  await window.button('Keep existing').click();
  const [first, ...others] = await window.readSavedCues(project);
  expect([getCueText(first), first.edited.end]).toEqual(['Typed', before[0].edited.end + 40]);
  expect(others).toEqual(before.slice(1));
});

it('accepts edits while 1,500 cues are translated, and keeps the partial results when cancelled', async () => {
  const [many, saved] = ['many.srt', 'many.signcue'].map((name) => join(directory, name));
  writeFileSync(many, '00:00:02,500 --> 00:00:06,000\nOld\n\n'.repeat(1500));
  await window.dropFiles(video, many);
  await page.locator('#tally', { hasText: '1,500 cues' }).waitFor();
  await window.saveAs(saved);
  await window.press('ControlOrMeta+t');
  await window.dialogButton('Translate').click();
  const getDraftCount = async () => parseInt((await page.locator('#tally').innerText()).match(/\d+(?= drafts?)/) ?? 0);
  await expectPoll(getDraftCount).toBeGreaterThan(1);

  await page.locator('#cue-text').fill('Mine');
  const beforeUndo = (await getDraftCount()) + 2;
  await expectPoll(getDraftCount).toBeGreaterThan(beforeUndo);
  await window.press('ControlOrMeta+z');
  expect(await getDisplayedText()).not.toBe('Mine');
  expect(await getDraftCount()).toBeGreaterThan(beforeUndo);
  await window.press('ControlOrMeta+Shift+z', 'ControlOrMeta+.');
  await waitForMessage('Stopped after');

  const cues = await window.readSavedCues(saved);
  expect(getCueText(cues[0])).toBe('Mine');
  expect(cues.filter(isDraft).length).toBeGreaterThan(beforeUndo);
  expect(cues.at(-1).text).toEqual({ prior: 'Old' });
});
