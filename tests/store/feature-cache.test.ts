import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { analyseVideo } from '../../src-main/vision/analyse';
import { trackFaces } from '../../src-main/vision/track-faces';
import { getFrameTimes, preparePlayback } from '../../src-main/jobs/playback';
import { loadCheckpoint, saveCheckpoint } from '../../src-main/nn/checkpoint';
import { getCachePath } from '../../src-main/store/paths';
import { createTempDirectory } from '../support/files';
import { createSilentMp4, SAMPLE } from '../support/videos';

const CORRUPTIONS = {
  emptied: () => Buffer.alloc(0),
  'zero-filled': (bytes) => Buffer.alloc(bytes.length),
  'changed in one bit': (bytes) => bytes.map((byte, index) => (index === bytes.length >> 1 ? byte ^ 64 : byte)),
};

const video = createSilentMp4(...'-ss 5 -t 0.6 -i'.split(' '), SAMPLE.video, '-s', '320x180');

const READERS = {
  landmarks: async () => (await analyseVideo(video, { device: 'cpu' })).track,
  faces: async () => ({ ...(await trackFaces(video, { device: 'cpu' })), device: undefined }),
  async playback() {
    const playable = await preparePlayback(video, { forceProxy: true });
    return [statSync(playable.path).size, await getFrameTimes(playable)];
  },
};

test.each(Object.keys(READERS))('a damaged entry of %s is rebuilt', async (kind) => {
  const expected = await READERS[kind]();
  const paths = readdirSync(getCachePath(kind), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.endsWith('.checksum'))
    .map(({ parentPath, name }) => join(parentPath, name));
  expect(paths).not.toEqual([]);
  for (const [name, corrupt] of Object.entries(CORRUPTIONS)) {
    const damaged = paths.map((path) => corrupt(readFileSync(path)));
    paths.forEach((path, index) => writeFileSync(path, damaged[index]));
    expect(await READERS[kind](), name).toEqual(expected);
    expect(
      paths.filter((path, index) => readFileSync(path).equals(damaged[index])),
      name,
    ).toEqual([]);
  }
});

test.each(Object.keys(CORRUPTIONS))('a checkpoint that was %s is not resumed', async (name) => {
  const path = join(createTempDirectory(), 'checkpoint');
  const checkpoint = { step: 3, loss: 0.1, state: { w: { data: new Float32Array(999).fill(1), shape: [999] } } };
  await saveCheckpoint(path, 'run', checkpoint);
  expect((await loadCheckpoint(path, 'run')).step).toBe(3);
  writeFileSync(path, CORRUPTIONS[name](readFileSync(path)));
  expect(await loadCheckpoint(path, 'run')).toBeUndefined();
});
