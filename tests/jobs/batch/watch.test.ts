import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openBatch } from '../../../src-main/jobs/batch/options';
import { watchDirectory } from '../../../src-main/jobs/batch/watch';
import { createSrt, writeFiles } from '../../support/batch';

vi.mock('node:timers/promises', { spy: true });

test('a transport stream is not processed while its copy stalls, though another video is', async () => {
  const subtitles = createSrt('Hello.');
  const inputDirectory = writeFiles({ 'a.ts': 'start', 'a.srt': subtitles, 'b.mp4': 'whole', 'b.srt': subtitles });
  const batch = await openBatch({ inputDirectory, method: 'motion' });
  const abortController = new AbortController();
  let clockMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => clockMs);
  onTestFinished(() => clock.mockRestore());
  setTimeout.mockImplementation(async (delayMs) => {
    clockMs += delayMs;
    if (clockMs === 45_000) appendFileSync(join(inputDirectory, 'a.ts'), 'rest');
    if (clockMs > 200_000) abortController.abort();
    abortController.signal.throwIfAborted();
  });

  const started = [];
  const processRows = async (rows) => {
    started.push(...rows.map(({ name }) => [name, clockMs]));
    return rows;
  };
  await watchDirectory(batch, processRows, abortController.signal);
  expect(started).toEqual([
    ['b.mp4', 3000],
    ['a.ts', 105_000],
  ]);
});
