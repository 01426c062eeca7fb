import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { getFrameTimes, preparePlayback, getThumbnails, getWaveform } from '../../src-main/jobs/playback';
import { getCachePath } from '../../src-main/store/paths';
import { getFixturePath, writeFixture } from '../subtitles/support';
import { CLIP_FIXTURES, decodeFrameTimes, runFfmpegSync, createVideo, getExpectedTimes } from '../video/support';

const getRoundedTimes = async (playback) => [...(await getFrameTimes(playback))].map(Math.round);

const decodeJpegs = (jpegs) =>
  runFfmpegSync(
    '-f',
    'mjpeg',
    '-i',
    writeFixture('all.mjpeg', Buffer.concat(jpegs)),
    '-pix_fmt',
    'gray',
    '-f',
    'rawvideo',
    '-',
  );

test.each(CLIP_FIXTURES)(
  '%s plays upright, with every frame at its expected time',
  async (name, { frames, display }) => {
    const playback = await preparePlayback(getFixturePath('video', name));
    expect(playback.isProxy).toBe(/mpeg2|prores|subtitle-tracks/.test(name));
    expect(playback.info).toMatchObject({ width: display[0], height: display[1], codec: 'h264', interlaced: false });
    expect(await getRoundedTimes(playback)).toEqual(getExpectedTimes(name, frames));
  },
);

test.each(['variable-rate.mp4', 'rotated.mp4', 'late-start.mkv'])('a proxy of %s keeps its frames', async (name) => {
  const { frames, display } = Object.fromEntries(CLIP_FIXTURES)[name];
  const proxy = await preparePlayback(getFixturePath('video', name), { forceProxy: true });
  expect(proxy).toMatchObject({ offsetMs: 0, info: { width: display[0], height: display[1], rotated: false } });
  expect(await getRoundedTimes(proxy)).toEqual(getExpectedTimes(name, frames));
});

test.each([
  ['ten-bit.mp4', '-pix_fmt yuv420p10le -preset ultrafast', [162, 92]],
  ['b-frames.avi', '-bf 2', [162, 92]],
  ['broadcast.mxf', '-ar 48000', [162, 92]],
  ['odd-size.mov', '-s 161x91 -c:v png', [162, 92]],
  ['4k.mkv', '-t 0.08 -s 3840x2160 -c:v mjpeg', [1280, 720]],
])('%s plays through a proxy', async (name, options, [width, height]) => {
  const video = createVideo(
    name,
    `-f lavfi -i color=s=162x92:d=1 -f lavfi -i sine=d=1 -aspect ${width}:${height} ${options}`,
  );
  const proxy = await preparePlayback(video);
  expect(proxy).toMatchObject({
    isProxy: true,
    info: { width, height, pixelFormat: expect.stringMatching(/420p$/), hasAudio: true },
  });
  expect(await getRoundedTimes(proxy)).toEqual(decodeFrameTimes(video));
});

test('a cancelled proxy leaves nothing, and a finished one is reused', async () => {
  const video = createVideo('clip.mpg', '-f lavfi -i testsrc2=s=64x64:d=2');
  const listCacheFiles = () =>
    readdirSync(getCachePath('playback'), { recursive: true }).filter((name) => name.includes('.'));
  await preparePlayback(getFixturePath('video/prores-ten-hour.mov'));
  const before = listCacheFiles();
  const abortController = new AbortController();
  const onProgress = () => setTimeout(() => abortController.abort());
  await expect(preparePlayback(video, { signal: abortController.signal, onProgress })).rejects.toMatchObject({
    name: 'AbortError',
  });
  expect(listCacheFiles()).toEqual(before);

  const fractions = [];
  const record = { onProgress: ({ done, total }) => fractions.push(done / total) };
  await preparePlayback(video, record);
  expect([fractions[0], fractions.splice(0).at(-1)]).toEqual([0, 1]);
  await preparePlayback(video, record);
  expect(fractions).toEqual([]);
});

test('a thumbnail shows its box at its time', async () => {
  // The left half grows brighter by 20 each second, and the right half is black.
  const source = "color=s=64x32:d=10:r=10,format=gray,geq='if(lt(X,32),20*T,0)'";
  const video = createVideo('ramp.mp4', '-pix_fmt yuv420p -g 30 -output_ts_offset 5', '-f', 'lavfi', '-i', source);
  const [left, right] = [0, 0.5].map((x) => ({ x, y: 0, width: 0.5, height: 1 }));
  const requests = [9000, 1000, 2000, 2000, 60_000].map((time, index) => ({ time, box: index === 3 ? right : left }));
  const jpegs = await getThumbnails(await preparePlayback(video), requests, { width: 16, height: 16 });
  const pixels = decodeJpegs(jpegs);
  expect(requests.map((_, index) => Math.round(pixels[256 * index + 136] / 20))).toEqual([9, 1, 2, 0, 10]);
});

test('thumbnails on both sides of a change of frame size show their own frames, at their own aspect ratio', async () => {
  const parts = ['0x404040:s=64x32', 'white:s=32x64'].map((source) =>
    readFileSync(createVideo('part.h264', `-f lavfi -i color=${source}:d=1 -bf 0`)),
  );
  const video = createVideo(
    'resized.mkv',
    '-c copy',
    '-fflags',
    '+genpts',
    '-i',
    writeFixture('both.h264', Buffer.concat(parts)),
  );
  const jpegs = await getThumbnails(await preparePlayback(video), [{ time: 0 }, { time: 500 }, { time: 1500 }], {
    width: 32,
    height: 16,
  });
  const pixels = decodeJpegs(jpegs);
  const getLevels = (x) => jpegs.map((_, index) => Math.round(pixels[512 * index + 256 + x] / 64));
  expect([getLevels(16), getLevels(4)]).toEqual([
    [1, 1, 4],
    [1, 1, 0],
  ]);
});

test.each(['late.mkv', 'late.ts'])(
  'the waveform of %s counts from the first frame, not from the start of the audio',
  async (name) => {
    const inputs = ['-itsoffset', '1', '-f', 'lavfi', '-i', 'color=s=32x32:d=2', '-f', 'lavfi', '-i'];
    const beep = "aevalsrc='0.5*sin(2000*t)*between(t,2,2.5)':d=3";
    const playback = await preparePlayback(
      createVideo(name, '-fps_mode passthrough -output_ts_offset 3', ...inputs, beep),
    );
    const { stepMs, peaks } = await getWaveform(playback);
    expect(Math.abs(peaks.findIndex((peak) => peak > 0.2) * stepMs - 1000)).toBeLessThanOrEqual(20);
    expect(Math.max(...peaks)).toBeCloseTo(0.5, 0);
  },
);

test('a video without audio has no waveform', async () => {
  expect(await getWaveform(await preparePlayback(getFixturePath('video/no-audio.mp4')))).toBeUndefined();
});
