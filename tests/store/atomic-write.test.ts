import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { computeFingerprint } from '../../src-main/store/fingerprint';
import { checkWritable, writeViaTempFile, writeFileAtomic } from '../../src-main/store/atomic-write';
import { runFfmpeg } from '../../src-main/video/ffmpeg';
import { writeFixture } from '../subtitles/support';
import { canLinkToFiles, createTempDirectory } from '../support/files';

test('a file is replaced only with overwrite', async () => {
  const path = writeFixture('a.srt', 'old');
  await expect(writeFileAtomic(path, 'new')).rejects.toThrow('already exists');
  await writeFileAtomic(path, 'new', { overwrite: true });
  expect(readFileSync(path, 'utf8')).toBe('new');
});

test.runIf(canLinkToFiles)('a replaced file keeps its permissions and its link', async () => {
  const path = writeFixture('a.srt', 'old');
  const link = join(dirname(path), 'link.srt');
  chmodSync(path, 0o600);
  symlinkSync(path, link);
  await expect(writeFileAtomic(link, 'new')).rejects.toThrow('already exists');
  await writeFileAtomic(link, 'new', { overwrite: true });
  expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777, lstatSync(link).isSymbolicLink()]).toEqual([
    'new',
    0o600,
    true,
  ]);
});

test('a file created during a long write is not replaced', async () => {
  const path = join(createTempDirectory(), 'a.srt');
  await expect(writeViaTempFile(path, () => writeFile(path, 'theirs'))).rejects.toThrow('already exists');
  expect([readdirSync(dirname(path)), readFileSync(path, 'utf8')]).toEqual([['a.srt'], 'theirs']);
});

test('checkWritable rejects a missing parent directory and a directory as the target', async () => {
  const directory = createTempDirectory();
  await expect(checkWritable(join(directory, 'gone/a.srt'))).rejects.toThrow('its folder does not exist');
  await expect(checkWritable(directory, { overwrite: true })).rejects.toThrow('it is a folder');
  await checkWritable(join(directory, 'a.srt'));
  expect(readdirSync(directory)).toEqual([]);
});

test.runIf(process.platform === 'linux').each([
  ['Node', () => writeFile('/dev/full', 'x')],
  ['ffmpeg', () => runFfmpeg('-f lavfi -i color=d=1 -f rawvideo /dev/full'.split(' '), { video: 'a.mp4' })],
])('a disk that fills under %s leaves the old file intact', async (_, fillDisk) => {
  const path = writeFixture('a.mp4', 'old');
  const write = (tempPath) => writeFile(tempPath, 'half').then(fillDisk);
  await expect(writeViaTempFile(path, write, { overwrite: true })).rejects.toThrow(
    `Cannot write ${path}: the disk is full.`,
  );
  expect([readdirSync(dirname(path)), readFileSync(path, 'utf8')]).toEqual([['a.mp4'], 'old']);
});

test('a fingerprint depends on the content, not the name', async () => {
  const bytes = Buffer.alloc(3_000_000);
  const path = writeFixture('a.mp4', bytes);
  const first = await computeFingerprint(path);
  expect(await computeFingerprint(writeFixture('b.mov', bytes))).toBe(first);
  bytes[1_234_567] = 1;
  writeFileSync(path, bytes);
  expect(await computeFingerprint(path)).not.toBe(first);
});
