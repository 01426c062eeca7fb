import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { downloadFile } from '../../src-main/store/download';
import { getAuthorizationHeaders } from '../../src-main/store/http';
import { writeFixture } from '../subtitles/support';
import { hashSha256, startLocalServer } from '../support/published';

afterEach(() => void vi.unstubAllEnvs());

/** Serves a random file on the loopback interface. */
async function serveFile(handleRequest) {
  const content = randomBytes(1000);
  const requests = [];
  const { url, close } = await startLocalServer((request, response) => {
    handleRequest(response, content, requests.push(request));
  });
  onTestFinished(close);
  return { content, requests, url, file: { url: `${url}/model`, bytes: content.length, sha256: hashSha256(content) } };
}

const sendBusy = (response, seconds) => response.writeHead(429, { 'retry-after': seconds }).end();

test('a 429 is retried', async () => {
  const { file, content } = await serveFile((response, bytes, count) =>
    count < 3 ? sendBusy(response, '0') : response.end(bytes),
  );
  expect(readFileSync(await downloadFile(file)).equals(content)).toBe(true);
});

test.each([
  ['0', 4],
  ['3600', 1],
])('a server that keeps asking for a delay of %s s gets %i requests', async (seconds, requestCount) => {
  const { file, requests } = await serveFile((response) => sendBusy(response, seconds));
  await expect(downloadFile(file)).rejects.toThrow('429');
  expect(requests).toHaveLength(requestCount);
});

test('HF_TOKEN is for huggingface.co only', async () => {
  vi.stubEnv('HF_TOKEN', 'test-token');
  expect(getAuthorizationHeaders('https://huggingface.co/a/b')).toEqual({ authorization: 'Bearer test-token' });
  expect(getAuthorizationHeaders('https://huggingface.co.example/a')).toEqual({});
  const { file, requests, url } = await serveFile((response, bytes) => response.end(bytes));
  vi.stubEnv('SIGNCUE_MIRROR', url);
  await downloadFile({ ...file, url: 'https://huggingface.co/a/b' });
  expect(requests[0].headers).not.toHaveProperty('authorization');
});

test.each([true, false])("the publisher's mirror is used only if its checksum matches: %s", async (isIntact) => {
  const { file, requests, url } = await serveFile((response, bytes, count) =>
    count === 1 ? response.writeHead(404).end() : response.end(isIntact ? bytes : randomBytes(bytes.length)),
  );
  vi.stubEnv('SIGNCUE_MIRROR', url);
  const download = downloadFile({ ...file, url: 'https://download.openmmlab.com/mmpose/v1/projects/rtmw/a.zip' });
  await (isIntact ? download : expect(download).rejects.toThrow('404'));
  expect(requests[1].url).toBe('/huggingface.co/Tau-J/RTMPose/resolve/main/rtmw/a.zip');
});

describe('a proxy', () => {
  const stubVariables = (variables) => Object.entries(variables).forEach(([name, value]) => vi.stubEnv(name, value));

  beforeEach(() => {
    for (const name of ['http_proxy', 'https_proxy', 'all_proxy', 'no_proxy'])
      stubVariables({ [name]: undefined, [name.toUpperCase()]: undefined });
  });

  /** Downloads a file whose server fails, while `configure` names a proxy that answers a tunnelled request itself. */
  async function expectProxyDownload(configure) {
    const { file, content, requests } = await serveFile((response) => response.writeHead(404).end());
    const proxy = createServer((_, response) => response.end(content)).listen(0, '127.0.0.1');
    proxy.on('connect', (_, socket) => {
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.once('data', () =>
        socket.end(Buffer.concat([Buffer.from('HTTP/1.1 200 OK\r\ncontent-length: 1000\r\n\r\n'), content])),
      );
    });
    await once(proxy, 'listening');
    onTestFinished(() => void proxy.close().closeAllConnections());
    await configure(proxy.address().port);
    expect(readFileSync(await downloadFile(file)).equals(content)).toBe(true);
    expect(requests).toEqual([]);
  }

  /** The library reads GNOME's settings with `gsettings`, which this replaces, since few test machines have it. */
  function stubGnomeSettings(settings) {
    const lines = Object.entries(settings).map(([key, value]) => `org.gnome.system.proxy${key} ${value}\n`);
    const program = writeFixture('gsettings', `#!/bin/sh\n[ "$1" = list-recursively ] && echo "${lines.join('')}"\n`);
    chmodSync(program, 0o755);
    vi.stubEnv('PATH', dirname(program));
  }

  test('of the environment is used', () =>
    expectProxyDownload((port) => stubVariables({ http_proxy: `http://127.0.0.1:${port}` })));

  // On Windows and macOS, the settings can be changed only for the whole account.
  describe.runIf(process.platform === 'linux')('of the system is used', () => {
    test('from a host and port', () =>
      expectProxyDownload((port) =>
        stubGnomeSettings({ ' mode': "'manual'", '.http host': "'127.0.0.1'", '.http port': port }),
      ));

    test('from a PAC script', () =>
      expectProxyDownload(async (port) => {
        const script = `function FindProxyForURL() { return 'PROXY 127.0.0.1:${port}'; }`;
        const { url } = await serveFile((response) => response.end(script));
        stubGnomeSettings({ ' mode': "'auto'", ' autoconfig-url': `'${url}/proxy.pac'` });
      }));
  });
});
