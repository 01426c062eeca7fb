import { afterAll, beforeAll, expect, it } from 'vitest';
import { hasModel } from '../../src-main/store/model-library';
import { launchApp } from './app-driver';
import { copySample } from './support';
import { cacheLandmarks } from '../support/shared-fixtures';

let window, dialog, files;
const getCard = (name) => window.page.getByRole('listitem', { name });

beforeAll(async () => {
  files = copySample();
  await cacheLandmarks(files.video);
  window = await launchApp([files.video]);
  dialog = window.page.getByRole('dialog');
  await window.waitForVideoFrame();
});
afterAll(() => window.close());

it('labels a restricted model where it is chosen, trained from and exported with', async () => {
  await window.align('Best');
  for (const openDialog of [
    () => window.button('Align').click(),
    () => window.clickMenuItem('learn'),
    () => window.clickMenuItem('trainAligner'),
    () => window.button('Export').click(),
  ]) {
    await openDialog();
    await dialog.getByText('Not for paid work').first().waitFor();
    await window.dialogButton('Cancel').click();
  }
});

it('offers only Motion and training from scratch for paid work', async () => {
  await window.clickMenuItem('showModels');
  await getCard('default').getByText('Paid work: no').waitFor();
  await window.page.getByLabel('I use Signcue for paid work').check();
  await getCard('default').getByText('In use').waitFor({ state: 'detached' });
  await window.clickMenuItem('showEditor');
  await window.button('Align').click();
  await dialog.getByText('need a model that is for paid work').waitFor();
  expect(await dialog.getByRole('radio', { name: /^Motion/ }).isChecked()).toBe(true);
  await window.dialogButton('Cancel').click();

  await window.clickMenuItem('showModels');
  await window.button('Train an aligner').click();
  await window.stubDialogs(copySample().directory);
  await window.dialogButton('Choose a folder…').click();
  await dialog.getByText('1 video in').waitFor();
  await dialog.getByLabel('Name').fill('Ours');
  expect(await dialog.getByRole('radio').count()).toBe(1);
  expect(await window.getAxeViolations()).toEqual([]);
  await window.dialogButton('Train').click();
  await dialog.getByText('Learning hand shapes and movements').waitFor({ timeout: 200_000 });
  await window.dialogButton('Stop: Training an aligner').click();
  await dialog.getByLabel('Name').waitFor();
  expect(hasModel('Ours')).toBe(false);
});
