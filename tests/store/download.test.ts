import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { getDownloadedBytes, downloadFile } from '../../src-main/store/download';
import { startLocalServer, hashSha256 } from '../support/published';

/** Serves a random file on the loopback interface. Each request goes to the next of `handlers`. */
async function serveFile(...handlers) {
  const content = randomBytes(200_000);
  const starts = [];
  const requests = [];
  const server = await startLocalServer((request, response, start) => {
    starts.push(start);
    requests.push(request);
    handlers.shift()(response, content, start);
  });
  onTestFinished(server.close);
  return {
    content,
    starts,
    requests,
    file: { url: `${server.url}/model`, bytes: content.length, sha256: hashSha256(content) },
  };
}

const sendFull = (response, content) => response.end(content);
const sendRange = (response, content, start) => response.writeHead(start ? 206 : 200).end(content.subarray(start));
const sendAndStall = (response, content) => response.write(content.subarray(0, 80_000));
const sendAndDisconnect = (response, content) =>
  sendAndStall(response, content) + setTimeout(() => response.destroy(), 500);

test('reports progress, and does not fetch a finished file again', async () => {
  const { file, content, starts } = await serveFile(sendFull);
  const progress = [];
  expect(
    readFileSync(await downloadFile(file, { onProgress: (update) => progress.push(update) })).equals(content),
  ).toBe(true);
  expect(progress.at(-1)).toMatchObject({ done: 200_000, total: 200_000 });
  await downloadFile(file);
  expect(starts).toEqual([0]);
});

test.each([
  ['honours', sendRange],
  ['ignores', sendFull],
])('resumes after a broken connection, with a server that %s ranges', async (_, handler) => {
  const { file, content, starts } = await serveFile(sendAndDisconnect, handler);
  await expect(downloadFile(file)).rejects.toThrow('it will carry on');
  expect(readFileSync(await downloadFile(file)).equals(content)).toBe(true);
  expect(starts[1]).toBeGreaterThan(0);
});

test('discards a file with the wrong checksum', async () => {
  const { file, starts } = await serveFile((response) => response.end(randomBytes(200_000)), sendRange);
  await expect(downloadFile(file)).rejects.toThrow('its checksum differs');
  await downloadFile(file);
  expect(starts).toEqual([0, 0]);
});

test("a captive portal's page does not replace a partial download", async () => {
  const { file, starts } = await serveFile(
    sendAndDisconnect,
    (response) => response.end('<html>Log in</html>'),
    sendRange,
  );
  await expect(downloadFile(file)).rejects.toThrow('it will carry on');
  await expect(downloadFile(file)).rejects.toThrow('its size differs');
  await downloadFile(file);
  expect(starts).toEqual([0, 80_000, 80_000]);
});

test('a server cannot fill the disk', async () => {
  const { file } = await serveFile(sendAndStall);
  const smallFile = { ...file, bytes: 1000 };
  await expect(downloadFile(smallFile)).rejects.toThrow('its size differs');
  expect(getDownloadedBytes(smallFile)).toBeLessThanOrEqual(1000);
});

test('a mirror holds each file under its host and path', async () => {
  const { file, requests } = await serveFile(sendFull);
  vi.stubEnv('SIGNCUE_MIRROR', `${file.url}/`);
  onTestFinished(() => void vi.unstubAllEnvs());
  await downloadFile({ ...file, url: 'https://localhost/a/b.zip' });
  expect(requests[0].url).toBe('/model/localhost/a/b.zip');
});

test('reports the HTTP error status', async () => {
  const { file } = await serveFile((response) => response.writeHead(404).end());
  await expect(downloadFile(file)).rejects.toThrow('the server answered 404');
});

test('reports an unreachable server', async () => {
  const { file } = await serveFile((response) => response.destroy());
  await expect(downloadFile(file)).rejects.toThrow(`Cannot reach ${file.url}`);
});

test('can be cancelled', async () => {
  const { file } = await serveFile(sendAndStall);
  const abortController = new AbortController();
  const downloading = downloadFile(file, { signal: abortController.signal, onProgress: () => abortController.abort() });
  await expect(downloading).rejects.toMatchObject({ name: 'AbortError' });
});
