import { appendFileSync, readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runCli } from '../support/cli';
import { createTempDirectory } from '../support/files';
import { encodeToBuffer, writeFiles, readOutputs, encodeSampleClip, createSrt, startBatch } from '../support/batch';

const MOTION_ARGS = ['--method', 'motion'];
const ALL_STEPS_ARGS = [...MOTION_ARGS, '--translate', '--blur'];
const clip = encodeSampleClip();
const cues = createSrt('Welcome.', 'This is a drawing.');
const waitUntil = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 10 });

const NAMES = ['a', 'b', 'c'];
const archive = writeFiles(
  Object.fromEntries(
    NAMES.flatMap((name, i) => [
      [`${name}.mp4`, encodeSampleClip(2 + i / 5, 2)],
      [`${name}.srt`, createSrt(name)],
    ]),
  ),
);

test('reports each invalid file with its cause, processes the rest as `align` would, and exits with 1', () => {
  const directory = writeFiles({
    'series/good.mp4': clip,
    'series/good.en.srt': cues,
    'own.mkv': encodeToBuffer('mkv', '-i', join(archive, 'a.mp4'), '-i', join(archive, 'a.srt')),
    'cut.mp4': clip.subarray(0, 5000),
    'cut.srt': cues,
    'nobody.mp4': encodeToBuffer('mp4', '-f', 'lavfi', '-i', 'color=s=64x64:d=1'),
    'nobody.srt': cues,
    'garbled.mp4': clip,
    'garbled.srt': 'not subtitles',
  });
  const output = join(createTempDirectory(), 'new');
  const { status, stdout, stderr } = runCli(['batch', directory, '-o', output]);

  expect(status).toBe(1);
  expect(stderr).toMatch(/series[/\\]good\.mp4 +good\.en\.srt +to do[^]*good\.mp4: aligned/);
  expect(stdout).toMatch(/cut\.mp4 +failed .*cut short/);
  expect(stdout).toMatch(/nobody\.mp4 +failed .*sign/);
  expect(stdout).toMatch(/garbled\.mp4 +failed .*garbled\.srt/);
  expect(stdout).toMatch(/good\.mp4 +aligned +\d of 2 +\d at 00:00:0/);
  expect(readOutputs(directory)).toEqual({});
  expect(Object.keys(readOutputs(output))).toEqual(['own.signed.ass', 'series/good.signed.srt']);

  runCli(['align', join(directory, 'series/good.mp4')]);
  expect(readOutputs(output)['series/good.signed.srt']).toBe(
    readFileSync(join(directory, 'series/good.signed.srt'), 'utf8'),
  );
});

test('a missing or empty directory is an error', () => {
  expect(runCli(['batch', join(archive, 'absent'), ...MOTION_ARGS])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('absent'),
  });
  expect(runCli(['batch', join(archive, 'a.mp4'), ...MOTION_ARGS]).stderr).toContain('a.mp4 is not a folder');
  expect(runCli(['batch', archive, '-o', join(archive, 'a.srt'), ...MOTION_ARGS]).stderr).toMatch(
    /^signcue: .*in the way/m,
  );
  expect(runCli(['batch', createTempDirectory(), ...MOTION_ARGS])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no videos'),
  });
});

test('--dry-run lists every step and writes nothing', () => {
  const directory = writeFiles({ 'a.mp4': clip });
  const { status, stdout } = runCli(['batch', directory, '--translate', '--keep-signer', '--dry-run']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/a\.mp4 +align +skipped +No subtitles.*\na\.mp4 +translate +to do\na\.mp4 +blur +to do/);
  expect(readdirSync(directory)).toEqual(['a.mp4']);
});

test('concurrent batches share the work, and a killed batch resumes to the same outputs', async () => {
  const sharedOutput = createTempDirectory();
  const sharedHome = createTempDirectory();
  const workers = NAMES.map(() => startBatch([archive, '-o', sharedOutput, ...ALL_STEPS_ARGS], sharedHome));
  const results = await Promise.all(workers.map(({ exited }) => exited));
  expect(results.map(({ status }) => status)).toEqual([0, 0, 0]);
  const log = workers.map((worker) => worker.log).join('');
  for (const done of ['aligned', 'drafted', 'blurred'])
    expect(log.match(new RegExp(`\\w+(?=\\.mp4: ${done})`, 'g')).sort()).toEqual(NAMES);
  expect(results.flatMap(({ rows }) => rows.map(({ status }) => status))).toEqual(
    Array(9 * NAMES.length).fill(expect.stringMatching(/^(aligned|drafted|blurred|unchanged)$/)),
  );

  const [output, home] = [createTempDirectory(), createTempDirectory()];
  const killed = startBatch([archive, '-o', output, ...ALL_STEPS_ARGS], home);
  await waitUntil(() => killed.log.includes(': drafted'));
  killed.child.kill('SIGKILL');
  await killed.exited;
  expect(Object.keys(readOutputs(output)).length).toBeLessThan(3 * NAMES.length);
  // Backdate the dead process's locks instead of waiting for them to become stale.
  const locks = readdirSync(output, { recursive: true }).filter((name) => name.endsWith('lock'));
  for (const lock of locks) utimesSync(join(output, lock), 1, 1);

  expect((await startBatch([archive, '-o', output, ...ALL_STEPS_ARGS], home).exited).status).toBe(0);
  expect(readOutputs(output)).toEqual(readOutputs(sharedOutput));
});

test('--watch waits for a video to finish copying', async () => {
  const directory = writeFiles({ 'new.srt': cues, 'new.mp4': '' });
  const watcher = startBatch([directory, '--watch', '--translate', ...MOTION_ARGS]);
  onTestFinished(() => void watcher.child.kill('SIGKILL'));
  await waitUntil(() => watcher.log.includes('Watching'));
  const chunkBytes = Math.ceil(clip.length / 8);
  for (let offset = 0; offset < clip.length; offset += chunkBytes) {
    await setTimeout(450);
    appendFileSync(join(directory, 'new.mp4'), clip.subarray(offset, offset + chunkBytes));
  }
  await waitUntil(() => watcher.log.includes('new.mp4: drafted'));
  expect(Object.keys(readOutputs(directory))).toEqual(['new.draft.srt', 'new.signed.srt']);
  // Windows cannot send Ctrl+C to one child process.
  if (process.platform === 'win32') return;

  watcher.child.kill('SIGINT');
  expect(await watcher.exited).toMatchObject({ status: 0, rows: [{ status: 'aligned' }, { status: 'drafted' }] });
});
