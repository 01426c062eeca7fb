import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { serializeCues } from '../subtitles/support';
import { launchApp } from './app-driver';
import { copySample, expectPoll } from './support';

let window, page, files;
const getPath = (name) => join(files.directory, name);
const readFile = (name) => readFileSync(getPath(name), 'utf8');
const getStyle = (selector, property) =>
  page.locator(selector).evaluate((element, name) => getComputedStyle(element)[name], property);

async function addLanguageFile(name, content, language = '') {
  writeFileSync(getPath(name), content);
  await window.stubDialogs(getPath(name));
  await window.button('Languages').click();
  if (language) await page.getByLabel('New language').selectOption(language);
  await window.dialogButton('From subtitles or a script…').click();
  await page.locator('#message', { hasText: `from ${name}` }).waitFor();
}

beforeAll(async () => {
  files = copySample();
  writeFileSync(files.subtitles, readFile('sample.srt').replace('only a drawing', '<i>only</i> a drawng'));
  window = await launchApp([files.video]);
  ({ page } = window);
  await window.waitForVideoFrame();
  await window.saveAs(files.project);
});
afterAll(() => window.close());

it("shows the file's styles, and sets styles from the list and the text box", async () => {
  await page.locator('#cue-1').click();
  await expectPoll(() => page.locator('#cue-text').inputValue()).toBe('This figure is <i>only</i> a drawng.');
  for (const selector of ['#cue-1 .i', '#caption .i', '.backdrop .i'])
    expect(await getStyle(selector, 'fontStyle')).toBe('italic');
  await window.press(
    'F2',
    process.platform === 'darwin' ? 'Meta+ArrowLeft' : 'Home',
    ...Array(4).fill('Shift+ArrowRight'),
    'ControlOrMeta+b',
    'ControlOrMeta+u',
    'ControlOrMeta+u',
  );
  expect(await page.locator('#cue-text').inputValue()).toBe('<b>This</b> figure is <i>only</i> a drawng.');
  expect(await page.locator('#cue-text-counts').textContent()).toMatch(/each line: 29\.\s*13 char\/s/);

  await window.press('Escape', 'ArrowDown', 'ControlOrMeta+i', 'ControlOrMeta+8');
  await page.getByLabel('Colour').selectOption('Yellow');
  await page.getByRole('combobox', { name: 'Speaker' }).fill('Ana');
  expect(await getStyle('#raised-captions .i', 'color')).toBe('rgb(255, 255, 0)');
  await window.exportTo(getPath('styled.vtt'), { format: 'vtt' });
  expect(readFile('styled.vtt')).toContain('<b>This</b> figure is <i>only</i>');
  expect(readFile('styled.vtt')).toContain('line:10%\n<v Ana><c.yellow><i>Subtitles follow the voice.</i></c>');
});

it('underlines a misspelling, corrects it, and learns a name', async () => {
  await page.locator('#cue-1 .misspelled', { hasText: 'drawng' }).waitFor();
  await page.locator('#cue-0').click();
  await window.press('F7');
  await page.locator('mark', { hasText: 'Signcue' }).waitFor();
  await window.dialogButton('Add to my words').click();
  await window.dialogButton('drawing').click();
  expect(await window.getAxeViolations()).toEqual([]);
  await window.dialogButton('Change').click();
  await page.getByText('No spelling mistakes are left.').waitFor();
  await window.dialogButton('Done').click();
  expect(await page.locator('#cue-text').inputValue()).toBe('<b>This</b> figure is <i>only</i> a drawing.');
  expect(await page.locator('.misspelled').count()).toBe(0);
});

it('shows end times, timecode and frames', async () => {
  await page.locator('#cue-0').click();
  for (const expected of ['0:02.4', '00:00:02:10', '60']) {
    expect(await page.locator('#cue-0 .end').innerText()).toBe(expected);
    await window.press('F6');
  }
});

it('adds a language from subtitles, keeps it through edits, and exports a file for each', async () => {
  const spanish = [
    { start: 600, end: 2400, text: 'Bienvenidos a Signcue.' },
    { start: 3400, end: 5800, text: 'Esta figura es solamente un dibujo.' },
    { start: 7000, end: 11_400, text: 'Los subtítulos siguen a la voz. Las señas llegan después.' },
  ];
  await addLanguageFile('spanish.srt', serializeCues('srt', spanish));
  expect(await page.locator('#message').innerText()).toBe(
    'Added Spanish from spanish.srt: 8 cues to type, 2 drafts to check.',
  );
  const readCaptions = async () =>
    (await window.readSavedCues(files.project)).slice(0, 5).map(({ captions }) => captions?.es.text);
  const imported = [
    'Bienvenidos a Signcue.',
    spanish[1].text,
    'Los subtítulos siguen a la voz.',
    'Las señas llegan después.',
    undefined,
  ];
  expect(await readCaptions()).toEqual(imported);
  expect(JSON.parse(readFile('sample.signcue'))).toMatchObject({ version: 3, language: 'en', extraLanguages: ['es'] });

  await page.locator('#cue-0').click();
  await window.press('s');
  expect((await readCaptions()).slice(0, 2)).toEqual(['Bienvenidos', 'a Signcue.']);
  await window.press('ArrowDown', 'm');
  expect((await readCaptions())[1]).toBe(`a Signcue.\n${spanish[1].text}`);
  await window.press('Delete', ...Array(3).fill('ControlOrMeta+z'));
  expect(await readCaptions()).toEqual(imported);

  await page.locator('#cue-caption').focus();
  await page.locator('#cue-4').click();
  await page.keyboard.type('Signcue mira las manos,');
  await page.locator('#cue-2').click();
  await window.press('Enter');
  await page.locator('video').evaluate((video) => video.pause());
  expect(await window.getAxeViolations()).toEqual([]);

  await window.stubDialogs(getPath('final.srt'));
  await window.button('Export').click();
  await page.getByRole('radio', { name: /^Leave them out/ }).check();
  expect(await window.getAxeViolations()).toEqual([]);
  await window.dialogButton('Export…').click();
  await page.locator('#message', { hasText: 'final.es.srt' }).waitFor();
  const { cues } = await loadSubtitles({ subtitles: getPath('final.es.srt') });
  expect(cues.map(({ text }) => text)).toEqual([...imported.slice(0, 3), 'Signcue mira las manos,']);
  expect(readFile('final.srt')).toContain('The signing comes later.');
});

it('adds a right-to-left language from a script', async () => {
  await addLanguageFile(
    'hebrew.txt',
    Array.from({ length: 12 }, (_, index) => `Signcue ${index} שלום\n`).join(''),
    'he',
  );
  await page.locator('#cue-0').click();
  expect(await page.locator('#cue-caption').inputValue()).toBe('Signcue 0 שלום');
  await page.locator('#cue-caption').focus();
  for (const selector of ['#cue-caption', '#cue-0 .caption-text', '#caption .cue'])
    expect(await getStyle(selector, 'direction')).toBe('rtl');
});

it('types on an empty cue, until Escape makes letters commands again', async () => {
  await page.locator('#cue-text').fill('');
  await page.locator('#cue-0').click();
  await page.keyboard.type('So the eyes');
  expect(await page.locator('#cue-text').inputValue()).toBe('So the eyes');
  await page.locator('#cue-text').fill('');
  await window.press('Escape', 'r');
  expect((await window.readSavedCues(files.project))[0]).toMatchObject({
    edited: { start: 600, end: 2440 },
    text: { edited: '' },
  });
});

it('shows the other tiers of an ELAN file as lanes', async () => {
  await window.stubDialogs(getPath('tiers.eaf'));
  await window.button('Export').click();
  await page.getByRole('radio', { name: /^Leave them out/ }).check();
  await page.getByLabel('Format').selectOption('eaf');
  await window.dialogButton('Export…').click();
  await page.locator('#message', { hasText: 'tiers.eaf' }).waitFor();
  await window.dropFiles(files.video, getPath('tiers.eaf'));
  await page
    .getByRole('dialog')
    .getByText(/^edited/)
    .click();
  await page.getByRole('img', { name: 'captions-es: Bienvenidos a Signcue.' }).waitFor();
  expect(await page.locator('#tier-lanes span').allInnerTexts()).toEqual(['captions-es', 'captions-he']);
  expect(await window.getAxeViolations()).toEqual([]);
});
