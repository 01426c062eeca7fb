import { createServer } from 'node:http';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { getFixturePath } from '../subtitles/support';
import { copySample, expectPoll } from './support';
import { launchApp } from './app-driver';

let window, files, server;
const requests = [];

beforeAll(async () => {
  server = createServer((request, response) => response.end(String(requests.push(request.url))));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  files = copySample();
  window = await launchApp([files.video]);
  await window.waitForVideoFrame();
});
afterAll(async () => {
  server.close();
  await window.app.close();
});

const canPlay = (url) =>
  window.page.evaluate(
    (src) =>
      new Promise((resolve) =>
        Object.assign(document.createElement('video'), {
          onloadedmetadata: () => resolve(true),
          onerror: () => resolve(false),
          src,
        }),
      ),
    url,
  );

it('gives the page no Node and no inline script', async () => {
  const preferences = await window.evaluateInMain(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
  const found = await window.page.evaluate(() => {
    document.body.append(Object.assign(document.createElement('script'), { textContent: 'window.ran = true' }));
    return ['require', 'process', 'electron', 'ran'].filter((name) => name in globalThis);
  });
  expect(found).toEqual([]);
});

it('lets the page read the open video and no other file', async () => {
  const mediaUrl = await window.page.locator('video').getAttribute('src');
  const other = getFixturePath('video/no-audio.mp4');
  expect(await canPlay(mediaUrl)).toBe(true);
  for (const url of [
    pathToFileURL(other).href,
    other,
    `/media/${encodeURIComponent(other)}`,
    '/assets/..%2F..%2F..%2Fresources/sample/sample.mp4',
  ])
    expect(await canPlay(url), url).toBe(false);
});

it('reaches no server, and cannot navigate away or open a window', async () => {
  const address = `http://127.0.0.1:${server.address().port}/`;
  expect(await canPlay(address)).toBe(false);
  await window.page.evaluate(async (url) => {
    await fetch(url, { mode: 'no-cors' }).catch(() => {});
    open(url);
    location.href = url;
  }, address);
  await new Promise((resolve) => setTimeout(resolve, 500));
  const pages = await window.evaluateInMain(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows().map(({ webContents }) => webContents.getURL()),
  );
  expect(pages).toEqual(['signcue://app/index.html']);
  expect(requests).toEqual([]);
});

it('restores the edits after a renderer crash', async () => {
  const readText = (selector) =>
    window.evaluateInMain(
      ({ BrowserWindow }, code) => BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(code),
      `document.querySelector('${selector}')?.innerText ?? ''`,
    );
  await window.clickMenuItem('toggleSigned');
  await expectPoll(() => readText('#tally')).toContain('1 of 12');
  await expectPoll(() => readText('#save-state[data-stage=saved]')).toContain('Saved');
  await window.evaluateInMain(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    return new Promise((resolve) => webContents.once('did-finish-load', () => resolve(true)));
  });
  await expectPoll(() => readText('#tally')).toContain('1 of 12');
});
