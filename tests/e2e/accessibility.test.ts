import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { launchApp } from './app-driver';
import { cacheLandmarks } from '../support/shared-fixtures';
import { SAMPLE } from '../support/videos';

let window;

const getViolations = () => window.getAxeViolations();

beforeAll(async () => {
  await cacheLandmarks(SAMPLE.video);
  window = await launchApp();
  await window.button('Try the sample').click();
  await window.align();
  await window.press('n', 'Space', 'r', 'ArrowDown', 'u', 'ArrowDown');
});
afterAll(() => window.close());

describe.each(['light', 'dark'])('axe-core finds no violations in %s', (colorScheme) => {
  beforeAll(() => window.page.emulateMedia({ colorScheme }));

  it("in the editor, with a warning, find and replace, and the signer's box", async () => {
    await window.page
      .locator('#cue-text')
      .fill('A line that is far too long to be read in time, and so gives warnings');
    expect(await getViolations()).toEqual([]);
    for (const id of ['replace', 'signerBox']) await window.clickMenuItem(id);
    await window.button('Use this box').waitFor();
    expect(await getViolations()).toEqual([]);
    for (const id of ['replace', 'signerBox']) await window.clickMenuItem(id);
  });

  it.each([
    'align',
    'export',
    'commands',
    'keys',
    'settings',
    'qualityRules',
    'shift',
    'searchSign',
    'learn',
    'chooseEncoding',
  ])('in the dialog of %s', async (id) => {
    await window.clickMenuItem(id);
    const dialog = window.page.getByRole('dialog');
    await dialog.waitFor();
    expect(await getViolations()).toEqual([]);
    await window.dialogButton('Close').press('Escape');
    await dialog.waitFor({ state: 'detached' });
  });

  it('in the models and on the first screen', async () => {
    await window.clickMenuItem('showModels');
    await window.page.getByRole('listitem').first().waitFor();
    expect(await getViolations()).toEqual([]);
    await window.clickMenuItem('showEditor');
    await window.clickMenuItem('close');
    const recent = window.page.getByRole('button', { name: /^sample.srt Saved in Signcue/ });
    await recent.waitFor();
    expect(await getViolations()).toEqual([]);
    await recent.click();
    await window.waitForVideoFrame();
  });
});
