import { afterAll, beforeAll, beforeEach, expect, it } from 'vitest';
import { COMMANDS } from '../../src-shared/commands';
import { getCueSpan, getCueText } from '../../src-shared/cue';
import { copySample, expectPoll } from './support';
import { launchApp } from './app-driver';

let window, files, original;
const readProjectCues = () => window.readSavedCues(files.project);
const readSpans = async () => (await readProjectCues()).map(getCueSpan);
const getPlayheadText = () => window.page.getByRole('timer').innerText();

beforeAll(async () => {
  files = copySample();
  window = await launchApp([files.video]);
  await window.waitForVideoFrame();
  await window.saveAs(files.project);
  original = await readProjectCues();
});
afterAll(() => window.close());

beforeEach(async () => {
  await window.page.locator('#cue-list').focus();
  while (await window.button('Undo').isEnabled()) await window.press('ControlOrMeta+Z');
  expect(await readProjectCues()).toEqual(original);
  await window.page.locator('#cue-list').evaluate((list) => list.scrollTo(0, 0));
  await window.page.locator('#cue-0').click();
});

it('sets and nudges edges by frames, from the keyboard', async () => {
  await window.press('ArrowDown', '.', '.', 'i', 'ArrowRight', 'o', 'r', 'r', 'q');
  expect((await readProjectCues())[1]).toEqual({ ...original[1], edited: { start: 3440, end: 4560 } });
  expect(await getPlayheadText()).toBe('0:03.440');
});

it('accepts typed times, and rejects invalid input', async () => {
  const end = window.page.getByLabel('End', { exact: true });
  await end.fill('2,9');
  await end.press('Enter');
  await end.fill('soon');
  await end.press('Enter');
  expect(await end.inputValue()).toBe('0:02.900');
  expect((await readSpans())[0]).toEqual({ start: 600, end: 2900 });
});

it('splits, merges, swaps, deletes and inserts', async () => {
  const readTexts = async () => (await readProjectCues()).slice(0, 3).map(getCueText);
  await window.press('ArrowRight', 's');
  expect(await readTexts()).toEqual(['Welcome', 'to Signcue.', 'This figure is only a drawing.']);
  expect((await readSpans())[1]).toEqual({ start: 1600, end: 2400 });
  await window.press('m', 'x');
  expect(await readTexts()).toEqual([
    'This figure is only a drawing.',
    'Welcome\nto Signcue.',
    'Subtitles follow the voice.',
  ]);
  await window.press('Delete', 'Home', 'ArrowLeft', 'c');
  await window.page.keyboard.type('Just some words');
  await window.press('Escape');
  expect(await readTexts()).toEqual([
    'This figure is only a drawing.',
    'Just some words',
    'Subtitles follow the voice.',
  ]);
});

it('shifts a selection, and ripples without counting cues as checked', async () => {
  await window.press('ArrowDown', 'Shift+ArrowDown', 'h');
  await window.page.keyboard.type('-0.25');
  await window.press('Enter');
  const readShifts = async () => (await readProjectCues()).map((cue) => getCueSpan(cue).start - cue.prior.start);
  expect((await readShifts()).slice(0, 4)).toEqual([0, -250, -250, 0]);
  await window.press('ArrowDown', '.', 'Shift+I');
  expect(await readShifts()).toEqual([0, -250, -250, ...Array(9).fill(40)]);
  expect(await window.page.locator('#tally').innerText()).toContain('0 of 12');
});

it('snaps a dragged edge to its neighbour, and cancels a drag on Escape', async () => {
  await window.drag(2380, 3300);
  expect((await readSpans())[0]).toEqual({ start: 600, end: 3400 });
  await window.page.mouse.move(...(await window.getTimelinePoint(8000, 'edited')));
  await window.page.mouse.down();
  await window.page.mouse.move(...(await window.getTimelinePoint(12_000, 'edited')));
  await window.press('Escape');
  await window.page.mouse.up();
  expect((await readProjectCues())[2]).toEqual(original[2]);
});

it('marks a cue as not signed, and resets an edited one', async () => {
  await window.press('u', 'ArrowDown', 'w', 'p');
  expect((await readProjectCues()).slice(0, 2)).toEqual([{ ...original[0], signed: false }, original[1]]);
  await window.page.getByLabel('Show', { exact: true }).selectOption('Not signed');
  expect(await window.rows.allInnerTexts()).toEqual([
    expect.stringContaining('Welcome'),
    expect.stringContaining('[music]'),
  ]);
  await window.page.getByLabel('Show', { exact: true }).selectOption('All cues');
});

it('finds and replaces', async () => {
  await window.press('ControlOrMeta+R');
  await window.page.keyboard.type('SIGNCUE');
  await window.page.getByLabel('Replace with').fill('the app');
  await window.button('Replace all').click();
  expect(getCueText((await readProjectCues())[0])).toBe('Welcome to the app.');
  expect((await readProjectCues()).map(getCueText).join()).not.toContain('Signcue');
  await window.button('Show all cues').click();
});

it('warns of a long line and fixes it in one step', async () => {
  await window.page.locator('#cue-text').fill('This one line is a little too long for the rule');
  await window.page.getByRole('button', { name: /^Fix: Line too long/ }).click();
  expect(getCueText((await readProjectCues())[0])).toBe('This one line\nis a little too long for the rule');
});

it('shows markup as text, and right-to-left text from the right', async () => {
  const markup = '<img src=x onerror="document.title=1"><b>bold</b>';
  await window.page.locator('#cue-text').fill(markup);
  expect(await window.page.locator('#caption').innerText()).toBe(markup.replace('<b>bold</b>', 'bold'));
  expect(await window.page.locator('img, b').count()).toBe(0);
  await window.page.locator('#cue-text').fill('שלום, עולם!');
  for (const selector of ['#caption .cue', '#cue-text', '#cue-0 .text'])
    expect(await window.page.locator(selector).evaluate((element) => getComputedStyle(element).direction)).toBe('rtl');
});

it('loops a cue with its lead-in, at the chosen speed', async () => {
  const video = window.page.locator('video');
  await window.press('ArrowDown', 'Shift+L', 'l', 'l', 'l', 'F5');
  await expectPoll(() => video.evaluate(({ playbackRate }) => playbackRate)).toBe(2);
  const restart = await video.evaluate(
    (element) =>
      new Promise((resolve) => {
        let furthest = 0;
        element.ontimeupdate = () => (furthest = Math.max(furthest, element.currentTime));
        element.onseeking = () => furthest > 4 && resolve(element.currentTime);
      }),
  );
  expect(restart).toBeCloseTo(2.7, 0);
  await window.press('Space', 'Shift+L', 'j', 'j', 'j');
});

it('has every command in the menus, and runs them from there and from the list of commands', async () => {
  const missing = await window.evaluateInMain(
    ({ Menu }, ids) => ids.filter((id) => !Menu.getApplicationMenu().getMenuItemById(id)),
    COMMANDS.map(({ id }) => id),
  );
  expect(missing).toEqual([]);
  await window.clickMenuItem('endLater');
  // A menu's command comes through the main process, so a key pressed at once could overtake it.
  await expectPoll(async () => (await readSpans())[0]).toEqual({ start: 600, end: 2440 });
  await window.press('ControlOrMeta+K');
  await window.page.locator('dialog input:focus').waitFor();
  await window.page.keyboard.type('end later');
  await window.press('Enter');
  await expectPoll(async () => (await readSpans())[0]).toEqual({ start: 600, end: 2480 });
});

it('remembers a rebound key and the layout', async () => {
  await window.press('F1');
  await window.page.getByRole('button', { name: /^Mark as not signed or signed U$/ }).click();
  await window.press('y', 'Escape');
  const getSplitter = () => window.page.getByRole('separator', { name: 'Width of the cue list' });
  await getSplitter().press('ArrowLeft');
  const splitterValue = await getSplitter().getAttribute('aria-valuenow');
  await window.close();

  window = await launchApp([files.project]);
  expect(await getSplitter().getAttribute('aria-valuenow')).toBe(splitterValue);
  await window.press('u', 'ArrowDown', 'y');
  expect((await readProjectCues()).slice(0, 2).map((cue) => cue.signed)).toEqual([undefined, false]);
});

it('releases keyboard input as soon as Escape closes a dialog', async () => {
  await window.clickMenuItem('keys');
  const isConnected = await window.page.getByRole('dialog').evaluate(async (dialog) => {
    dialog.requestClose();
    await Promise.resolve();
    return dialog.isConnected;
  });
  expect(isConnected).toBe(false);
});
