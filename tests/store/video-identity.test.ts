import { createHash } from 'node:crypto';
import { closeSync, copyFileSync, existsSync, openSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { rmSync, truncateSync, utimesSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { blurVideo } from '../../src-main/jobs/blur';
import { trackFaces } from '../../src-main/vision/track-faces';
import { preparePlayback } from '../../src-main/jobs/playback';
import { describeVideo } from '../../src-main/jobs/project';
import { hasConsent, setConsent } from '../../src-main/store/consent';
import { FeatureCache } from '../../src-main/store/feature-cache';
import { getFileVersion } from '../../src-main/store/file-version';
import { computeFingerprint } from '../../src-main/store/fingerprint';
import { getCachePath, getDataPath } from '../../src-main/store/paths';
import { createTempDirectory } from '../support/files';
import { writeFiles } from '../support/batch';
import { createSilentMp4 } from '../support/videos';

const SAMPLE_BYTES = 256 * 1024;
const LARGE_BYTES = 80 * 2 ** 20;
/** Just after the first sample, and well before the second. */
const UNSAMPLED_OFFSET = SAMPLE_BYTES + 10;

const createVideo = (color) => createSilentMp4('-f', 'lavfi', '-i', `color=${color}:s=64x64:d=0.4`);

function writeUnsampledByte(path, value) {
  const descriptor = openSync(path, 'r+');
  writeSync(descriptor, Uint8Array.of(value), 0, 1, UNSAMPLED_OFFSET);
  closeSync(descriptor);
}

/** Two padded videos that differ only in a byte that the sampled fingerprint skips. */
function createCollidingVideos(color) {
  const [source, directory] = [createVideo(color), createTempDirectory()];
  return ['a.mp4', 'b.mp4'].map((name, index) => {
    const path = join(directory, name);
    copyFileSync(source, path);
    truncateSync(path, LARGE_BYTES);
    writeUnsampledByte(path, index);
    return path;
  });
}

/** The key that Signcue 0.1.0 and 0.2.0 stored for a file over 64 MiB. */
function computeStoredKey(path) {
  const bytes = readFileSync(path);
  const hash = createHash('sha256').update(`${bytes.length}\n`);
  for (let index = 0; index < 256; index++) {
    const start = Math.round(index * ((bytes.length - SAMPLE_BYTES) / 255));
    hash.update(bytes.subarray(start, start + SAMPLE_BYTES));
  }
  return hash.digest('hex').slice(0, 32);
}

afterEach(() => rmSync(getCachePath(), { recursive: true, force: true }));

describe('fingerprints', () => {
  test('a small file has the key that earlier releases gave it', async () => {
    const expected = createHash('sha256').update('5\nvideo').digest('hex').slice(0, 32);
    expect(await computeFingerprint(join(writeFiles({ a: 'video' }), 'a'))).toBe(expected);
  });

  test('large videos that differ in one byte share no face cache and no consent mark', async () => {
    const [first, second] = createCollidingVideos('red');
    await trackFaces(first);
    expect((await trackFaces(first)).device).toBeUndefined();
    expect((await trackFaces(second)).device).toBeDefined();
    await setConsent(first, true);
    expect([await hasConsent(first), await hasConsent(second)]).toEqual([true, false]);
  });

  test('a memoized hash is dropped after an edit that restores the size and date', async () => {
    const [path] = createCollidingVideos('green');
    vi.setSystemTime(Date.now() + 60_000);
    onTestFinished(() => vi.useRealTimers());
    utimesSync(path, 1, 1);
    const before = await computeFingerprint(path);
    expect(await computeFingerprint(path)).toBe(before);
    expect(readdirSync(getCachePath('index'))).toHaveLength(1);
    writeUnsampledByte(path, 9);
    utimesSync(path, 1, 1);
    expect(await computeFingerprint(path)).not.toBe(before);
  });

  test('a stored project recognizes its large video, which opens without a full hash', async () => {
    const [path] = createCollidingVideos('blue');
    const storedKey = computeStoredKey(path);
    expect((await describeVideo(path)).fingerprint).toBe(storedKey);
    expect(await preparePlayback(path)).toMatchObject({ isProxy: false, sampledFingerprint: storedKey });
    expect(existsSync(getCachePath('index'))).toBe(false);
  });
});

describe('consent', () => {
  const writeStoredConsent = (path) =>
    writeFiles({ [`${computeStoredKey(path)}.json`]: '{"version":1,"video":"a.mp4"}' }, getDataPath('consent'));

  test('stored consent stays with its large video, and does not pass to a video with the same sampled hash', async () => {
    const [consented, colliding] = createCollidingVideos('yellow');
    writeStoredConsent(consented);
    expect([await hasConsent(colliding), await hasConsent(consented)]).toEqual([false, true]);
  });

  test('stored consent follows a renamed video, and can be withdrawn', async () => {
    const [consented] = createCollidingVideos('pink');
    writeStoredConsent(consented);
    const renamed = `${consented}.renamed.mp4`;
    renameSync(consented, renamed);
    expect(await hasConsent(renamed)).toBe(true);
    await setConsent(renamed, false);
    expect(await hasConsent(renamed)).toBe(false);
  });

  test('withdrawing removes training checkpoints, but only if the video had consent', async () => {
    const video = createVideo('orange');
    const directory = writeFiles({ 'translator-run': 'weights' }, getCachePath('training'));
    await setConsent(video, false);
    expect(readdirSync(directory)).toEqual(['translator-run']);
    await setConsent(video, true);
    await setConsent(video, false);
    expect(readdirSync(directory)).toEqual([]);
  });
});

describe('a video that changes while it is read', () => {
  const listCachedFiles = (kind) =>
    existsSync(getCachePath(kind))
      ? readdirSync(getCachePath(kind), { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
      : [];

  /** A job control that overwrites `video` when the job first reports `stage`, or any stage. */
  function replaceDuring(video, stage) {
    const replacement = readFileSync(createVideo('white'));
    let isReplaced = false;
    return {
      onProgress(progress) {
        if (isReplaced || progress.stage !== (stage ?? progress.stage)) return;
        isReplaced = true;
        writeFileSync(video, replacement);
      },
    };
  }

  test.each([
    ['Finding faces', 0],
    ['Writing the copy', 1],
  ])('is refused by blur during "%s", and leaves no output', async (stage, chunkCount) => {
    const [video, directory] = [createVideo('black'), createTempDirectory()];
    const blurring = blurVideo({ video, output: join(directory, 'out.mp4') }, replaceDuring(video, stage));
    await expect(blurring).rejects.toThrow(`${video} changed while it was being read`);
    expect(readdirSync(directory)).toEqual([]);
    expect(listCachedFiles('faces')).toHaveLength(chunkCount);
  });

  test.each([true, false])(
    'with its size and date restored, is accepted only if its content is intact: %s',
    async (isIntact) => {
      const video = join(writeFiles({ 'a.mp4': 'before' }), 'a.mp4');
      utimesSync(video, 1, 1);
      const cache = await FeatureCache.open('playback', video);
      await vi.waitUntil(async () => {
        writeFileSync(video, isIntact ? 'before' : 'edited');
        utimesSync(video, 1, 1);
        return (await getFileVersion(video)).stamp !== cache.video.version.stamp;
      });
      const writing = cache.write('entry', Uint8Array.of(1));
      await (isIntact ? writing : expect(writing).rejects.toThrow('changed while'));
      expect((await cache.read('entry')) !== undefined).toBe(isIntact);
    },
  );

  test('gets no playback copy', async () => {
    const video = createVideo('black');
    await expect(preparePlayback(video, { forceProxy: true, ...replaceDuring(video) })).rejects.toThrow(
      'changed while',
    );
    expect(listCachedFiles('playback')).toEqual([]);
  });
});
