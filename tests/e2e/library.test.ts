import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { AUXILIARY_FILES } from '../../src-main/models/catalogue';
import { startLocalServer, createUniSignFiles } from '../support/published';
import { launchApp } from './app-driver';

let window, mirror;
const rangeStarts = [];
const getCard = (name) => window.page.getByRole('listitem', { name, exact: true });
const clickCardButton = (name, button) => getCard(name).getByRole('button', { name: button }).click();

async function dismissError(error) {
  await window.page.getByRole('alert').getByText(error).waitFor();
  await window.button('Dismiss').click();
  expect(window.errors.splice(0)).toEqual([expect.stringContaining(error)]);
}

beforeAll(async () => {
  const content = Buffer.alloc(AUXILIARY_FILES.t5Tokeniser.bytes);
  // The T5 tokeniser has the wrong content and stalls until it is resumed. All else is missing.
  mirror = await startLocalServer((request, response, start) => {
    if (!/flan-t5-small.*spiece.model$/.test(request.url)) return response.writeHead(404).end();
    rangeStarts.push(start);
    response.writeHead(start ? 206 : 200, { 'content-length': content.length - start });
    if (start) response.end(content.subarray(start));
    else response.write(content.subarray(0, 500_000));
  });
  vi.stubEnv('SIGNCUE_MIRROR', mirror.url);
  window = await launchApp();
  await window.page.getByRole('banner').waitFor();
  await window.clickMenuItem('showModels');
  await window.page.getByLabel('Show experimental models').check();
});
afterAll(async () => {
  mirror.close();
  await window.close();
});

it('offers Uni-Sign with its details, and reports why a download failed', async () => {
  const card = await getCard('uni-sign-how2sign').textContent();
  for (const fact of ['uni-sign-how2sign', 'ASL', '1.3 GB', 'BLEU 14.5', 'CC BY-NC', 'Experimental']) {
    expect(card).toContain(fact);
  }
  expect(rangeStarts).toEqual([]);
  await clickCardButton('uni-sign-how2sign', 'Download');
  await dismissError('the server answered 404');
});

it('shows a download, stops it, resumes it and verifies it', async () => {
  const name = 'google/flan-t5-small';
  await clickCardButton(name, 'Download');
  await getCard(name)
    .getByText(/[kM]B of [\d.]+ MB/)
    .waitFor();
  expect(await window.getAxeViolations()).toEqual([]);
  await clickCardButton(name, /^Stop/);
  await clickCardButton(name, 'Resume');
  await dismissError('its checksum differs');
  expect(rangeStarts[1]).toBeGreaterThan(0);
});

it('names the files that are missing, and uses the first translator beside the aligner', async () => {
  const { directory, weights, tokeniser } = createUniSignFiles();
  await window.stubDialogs([weights, tokeniser]);
  await window.button('Add from files').click();
  await dismissError('The pose network: https://');
  await window.stubDialogs(directory);
  await window.button('Add from a folder').click();
  await window.page.getByRole('option', { name: 'ASL to English' }).click();
  await getCard('how2sign_pose_only_slt').getByText('In use').waitFor();
  expect(await getCard('default').getByText('In use').count()).toBe(1);
});
