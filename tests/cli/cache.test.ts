import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { computeFingerprint } from '../../src-main/store/fingerprint';
import { getCachePath, getDataPath } from '../../src-main/store/paths';
import { runCli } from '../support/cli';
import { createTempDirectory } from '../support/files';
import { SAMPLE } from '../support/videos';

function writeZeros(path, bytes) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, Buffer.alloc(bytes));
  return path;
}

const getSizesByKind = (...args) =>
  Object.fromEntries(
    JSON.parse(runCli(['cache', ...args, '--json']).stdout).kinds.map(({ kind, bytes }) => [kind, bytes]),
  );

it('lists the cache, and clears one video, one kind or all of it, and nothing else', async () => {
  expect(runCli(['cache']).stdout).toContain(`Nothing is stored in ${getCachePath()}`);
  const key = await computeFingerprint(SAMPLE.video);
  writeZeros(getCachePath('landmarks', key, 'a.f32'), 1000);
  writeZeros(getCachePath('landmarks', 'another', 'a.f32'), 200);
  writeZeros(getCachePath('playback', `${key}-proxy.mp4`), 30);
  writeZeros(getCachePath('training', 'run', 'step.safetensors'), 4);
  const preservedPaths = [
    writeZeros(getDataPath('models', 'mine.signcue-model'), 1),
    writeZeros(getCachePath('window', 'lock'), 1),
    writeZeros(join(createTempDirectory(), 'mine'), 1),
    writeZeros(getCachePath('another-program', 'x'), 5),
  ];

  expect(getSizesByKind()).toEqual({ landmarks: 1200, playback: 30, training: 4 });
  expect(runCli(['cache']).stdout).toMatch(/^landmarks +2 kB +2 +Points of the body/m);
  expect(getSizesByKind('clear', SAMPLE.video)).toEqual({ landmarks: 1000, playback: 30 });
  expect(getSizesByKind('clear', '--kind', 'training')).toEqual({ training: 4 });
  expect(getSizesByKind('list')).toEqual({ landmarks: 200 });

  const outside = runCli(['cache', 'clear', '--kind', '../models']);
  expect([outside.status, outside.stderr]).toEqual([1, expect.stringContaining('The cache has no kind "../models"')]);
  symlinkSync(dirname(preservedPaths[2]), getCachePath('landmarks', 'link'), 'junction');
  getSizesByKind('clear');
  expect(getSizesByKind()).toEqual({});
  expect(preservedPaths.filter((path) => !existsSync(path))).toEqual([]);
});
