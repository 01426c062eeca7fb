import { chmodSync, existsSync, readdirSync } from 'node:fs';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { getCachePath } from '../../src-main/store/paths';
import { getFfmpegPath } from '../../src-main/video/ffmpeg-path';
import { getFixturePath, writeFixture } from '../subtitles/support';
import { expectPoll } from './support';
import { launchApp } from './app-driver';

const listTempFiles = () =>
  existsSync(getCachePath('playback'))
    ? readdirSync(getCachePath('playback'), { recursive: true }).filter((name) => name.includes('.signcue-'))
    : [];

/** Returns an ffmpeg whose encodes never end. Each holds one of `sockets` open while it runs. */
async function createHangingFfmpeg() {
  const sockets = new Set();
  const server = createServer((socket) => sockets.add(socket.resume().on('close', () => sockets.delete(socket))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  const hang = `exec '${process.execPath}' -e 'net.connect(${server.address().port}, "127.0.0.1").resume()'`;
  const path = writeFixture(
    'ffmpeg',
    `#!/bin/sh\ncase "$*" in *-progress*) ${hang};; esac\nexec '${getFfmpegPath()}' "$@"\n`,
  );
  chmodSync(path, 0o755);
  return { path, sockets };
}

// Windows has no signals: it terminates a process and its subprocesses unconditionally.
test.skipIf(process.platform === 'win32')(
  'cancelling and closing kill a job that does not respond, with its ffmpeg, and remove its file',
  async () => {
    const { path, sockets } = await createHangingFfmpeg();
    // The window has to write a playback copy of this format.
    const window = await launchApp([getFixturePath('video/prores-ten-hour.mov')], { env: { SIGNCUE_FFMPEG: path } });
    const listJobProcessIds = () =>
      window.evaluateInMain(({ app }) =>
        app.getAppMetrics().flatMap(({ name, pid }) => (name === 'Signcue jobs' ? [pid] : [])),
      );

    /** A suspended process runs no signal or exit handler, like one inside native code. */
    async function suspendJob() {
      await expectPoll(() => [sockets.size, listTempFiles().length]).toEqual([1, 1]);
      for (const pid of await listJobProcessIds()) process.kill(pid, 'SIGSTOP');
    }

    await suspendJob();
    await window.clickMenuItem('cancelJob');
    await expectPoll(() => [sockets.size, listTempFiles()]).toEqual([0, []]);

    await window.button('Make a copy that can be played').click();
    await suspendJob();
    // Other calls that were pending in the suspended process fail with it.
    expect(window.errors.splice(0).filter((error) => !error.includes('The job stopped without warning'))).toEqual([]);
    await window.close();
    expect(listTempFiles()).toEqual([]);
    await expectPoll(() => sockets.size).toBe(0);
  },
);
