import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { loadModel } from '../../src-main/models/library';
import { getModelPath } from '../../src-main/store/model-library';
import { createTempDirectory } from '../support/files';
import { copySample } from './support';
import { launchApp } from './app-driver';
import { cacheLandmarks } from '../support/shared-fixtures';
import { SAMPLE } from '../support/videos';

let window, dialog;

beforeAll(async () => {
  await cacheLandmarks(SAMPLE.video);
  window = await launchApp();
  dialog = window.page.getByRole('dialog');
});
afterAll(() => window.app.close());

async function chooseDirectory(directory) {
  await window.stubDialogs(directory);
  await window.dialogButton('Choose a folder…').click();
}

it('trains a translator on a directory, after an empty directory, a duplicate name and a cancellation', async () => {
  await window.page.locator('header').getByText('Models').click();
  await window.button('Train a translator').click();
  await chooseDirectory(createTempDirectory());
  await dialog.getByText('has no video with subtitles').waitFor();
  expect(await window.dialogButton('Train').isDisabled()).toBe(true);

  const { directory } = copySample();
  await chooseDirectory(directory);
  await dialog.getByText(`1 video in ${basename(directory)}`).waitFor();
  expect(await dialog.getByLabel('Name').inputValue()).toBe(basename(directory));
  expect(await dialog.innerText()).toMatch(/non-commercial/i);
  await dialog.getByLabel('Name').fill('default');
  await dialog.getByText('already a model with this name').waitFor();
  expect(await window.dialogButton('Train').isDisabled()).toBe(true);

  await dialog.getByLabel('Name').fill('Our lessons');
  await dialog.getByLabel('Sign language').fill('Drawn signs');
  await dialog.getByLabel('Look at').selectOption('Landmarks alone');
  expect(await window.getAxeViolations()).toEqual([]);
  await window.dialogButton('Train').click();
  await window.dialogButton('Stop: Training a translator').click();
  await dialog.getByLabel('Name').waitFor();
  expect(existsSync(getModelPath('Our lessons'))).toBe(false);

  await window.dialogButton('Train').click();
  await dialog.getByText('“Our lessons” is ready, and is now in use').waitFor({ timeout: 200_000 });
  expect(await dialog.innerText()).toMatch(/Its score is \d+ out of 100/);
  await window.dialogButton('Done').click();
  await window.page.getByRole('listitem', { name: 'Our lessons' }).getByText('In use').waitFor();
  const { languages, parts, terms } = await loadModel('Our lessons');
  expect([languages, parts.text.config.network.kind]).toEqual([['Drawn signs'], 'transformer']);
  expect(terms).not.toMatch(/non-commercial/i);
});
