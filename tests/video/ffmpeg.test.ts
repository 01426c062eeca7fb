import { chmodSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runFfmpeg } from '../../src-main/video/ffmpeg';
import { writeFixture } from '../subtitles/support';

test.skipIf(process.platform === 'win32')('the error for a crash of ffmpeg names the signal', async () => {
  const path = writeFixture('ffmpeg', '#!/bin/sh\nulimit -c 0\nkill -SEGV $$\n');
  chmodSync(path, 0o755);
  vi.stubEnv('SIGNCUE_FFMPEG', path);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(runFfmpeg([], { video: 'talk.ts' })).rejects.toThrow(/SIGSEGV.*talk\.ts/);
});
