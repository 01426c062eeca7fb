import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { copyFile, rename } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterEach, expect, test, vi } from 'vitest';
import { writeFileAtomic } from '../../src-main/store/atomic-write';
import { runCli } from '../support/cli';
import { createTempDirectory } from '../support/files';

// Only Windows locks files this way, so the failure is injected.
vi.mock('node:fs/promises', async (importOriginal) => {
  const original = await importOriginal();
  return { ...original, rename: vi.fn(original.rename), copyFile: vi.fn(original.copyFile) };
});
vi.mock('node:timers/promises', () => ({ setTimeout: async () => {} }));
afterEach(() => vi.resetAllMocks());

const LOCKED = Object.assign(new Error('locked'), { code: 'EPERM' });

test('a rename that fails briefly is retried', async () => {
  const directory = createTempDirectory();
  rename.mockRejectedValueOnce(LOCKED).mockRejectedValueOnce(LOCKED);
  await writeFileAtomic(join(directory, 'a.srt'), 'finished');
  expect(readdirSync(directory)).toEqual(['a.srt']);
});

test.each([
  ['renamed', [rename], /^recovered-\w+\.a\.srt$/],
  ['renamed or copied', [rename, copyFile], /^\.signcue-/],
])('a finished file that cannot be %s survives, and the error names it', async (_, failingCalls, expectedName) => {
  const directory = createTempDirectory();
  for (const call of failingCalls) call.mockRejectedValue(LOCKED);
  const error = await writeFileAtomic(join(directory, 'a.srt'), 'finished').catch((error) => error);
  runCli(['cache']);
  const names = readdirSync(directory);
  expect(names).toEqual([expect.stringMatching(expectedName)]);
  expect(error.message).toContain(`The finished file is at ${join(directory, names[0])}`);
  expect(readFileSync(join(directory, names[0]), 'utf8')).toBe('finished');
});

test("the next command removes a killed writer's temporary file, but not a running one's", async () => {
  const directory = createTempDirectory();
  const script = `
    import { writeViaTempFile } from '${pathToFileURL(resolve(import.meta.dirname, '../../src-main/store/atomic-write.ts'))}';
    await writeViaTempFile(process.argv[1], () => new Promise(() => (console.log(), setInterval(() => {}, 1000))));`;
  const writer = spawn(process.execPath, [
    '--import=tsx',
    '--input-type=module',
    '-e',
    script,
    join(directory, 'a.mp4'),
  ]);
  await once(writer.stdout, 'data');
  runCli(['cache']);
  const namesBeforeKill = readdirSync(directory);
  writer.kill('SIGKILL');
  await once(writer, 'exit');
  expect(namesBeforeKill).toHaveLength(1);
  expect(readdirSync(directory)).toEqual(namesBeforeKill);
  runCli(['cache']);
  expect(readdirSync(directory)).toEqual([]);
});
