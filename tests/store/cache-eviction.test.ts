import { existsSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test } from 'vitest';
import { MAX_CACHE_BYTES } from '../../src-main/store/cache-eviction';
import { FeatureCache } from '../../src-main/store/feature-cache';
import { getCachePath } from '../../src-main/store/paths';
import { runCli } from '../support/cli';
import { writeFiles } from '../support/batch';

async function cacheVideo(content, kind = 'landmarks') {
  const path = join(writeFiles({ 'a.mp4': content }), 'a.mp4');
  const cache = await FeatureCache.open(kind, path);
  await cache.write('entry', Buffer.alloc(1000));
  return { path, cache, directory: getCachePath(kind, cache.video.key) };
}

/** Makes everything in the cache `days` old. */
function backdateCache(days) {
  const time = new Date(Date.now() - days * 86_400_000);
  for (const name of readdirSync(getCachePath(), { recursive: true })) utimesSync(getCachePath(name), time, time);
}

const getPresence = (videos) => videos.map(({ directory }) => existsSync(directory));

afterEach(() => rmSync(getCachePath(), { recursive: true, force: true }));

test('the data of a deleted video can be cleared by its path, or with --missing', async () => {
  const videos = [await cacheVideo('one'), await cacheVideo('two'), await cacheVideo('three')];
  for (const { path } of videos.slice(0, 2)) rmSync(path);
  expect(runCli(['cache', 'clear', videos[0].path]).status).toBe(0);
  expect(getPresence(videos)).toEqual([false, true, true]);
  expect(runCli(['cache', 'clear', videos[0].path]).stderr).toContain('nothing is cached for it');
  runCli(['cache', 'clear', '--missing']);
  expect(getPresence(videos)).toEqual([false, false, true]);
});

test('any command expires the data of a deleted video after 7 days, and other data after 90', async () => {
  const videos = [await cacheVideo('deleted', 'playback'), await cacheVideo('present')];
  rmSync(videos[0].path);
  for (const [days, expected] of [
    [6, [true, true]],
    [8, [false, true]],
    [91, [false, false]],
  ]) {
    backdateCache(days);
    runCli(['cache']);
    expect(getPresence(videos), `${days} days`).toEqual(expected);
  }
});

test('a kind over its size limit loses the least recently used video, unless that is pinned', async () => {
  const limit = MAX_CACHE_BYTES.clips;
  onTestFinished(() => void (MAX_CACHE_BYTES.clips = limit));
  const videos = [await cacheVideo('a', 'clips'), await cacheVideo('b', 'clips'), await cacheVideo('c', 'clips')];
  backdateCache(1);
  await videos[0].cache.read('entry');
  videos[2].cache.pin();
  MAX_CACHE_BYTES.clips = 2500;
  videos.push(await cacheVideo('d', 'clips'));
  expect(getPresence(videos)).toEqual([true, false, true, true]);
});
