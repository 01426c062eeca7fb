import { expect, test } from 'vitest';
import { streamFrames } from '../../src-main/video/frames';
import { probeVideo } from '../../src-main/video/probe';
import { createVideo } from './support';

/** Each frame's luma is 20 plus 8 times its index within the second, so the picture shows whether its time is right. */
const createCountingVideo = (name, size, encoderArgs) =>
  createVideo(
    name,
    `-f lavfi -i color=s=16x16:r=25:d=4,geq=20+8*(N-25*floor(N/25)):128:128,scale=${size} -pix_fmt yuv420p ${encoderArgs}`,
  );

async function readFrames(video, options) {
  const size = { width: 16, height: 16 };
  const request = {
    span: { start: 400, end: 3600 },
    stepMs: 80,
    filters: ['scale=16:16'],
    size,
    pixelFormat: 'yuv420p',
  };
  const frames = [];
  for await (const { time, data } of streamFrames(video, await probeVideo(video), { ...request, ...options })) {
    frames.push({ time, shownTime: 1000 * Math.floor(time / 1000) + 40 * Math.round((data[0] - 20) / 8) });
  }
  return frames;
}

const X264 = '-c:v libx264 -qp 4 -x264-params b-adapt=0:scenecut=0';

test.each([
  ['every second frame is a reference', 'pyramid.mp4', `${X264}:bframes=3`, 40],
  ['every eighth frame is a reference', 'sparse.mp4', `${X264}:bframes=7:b-pyramid=none`, 38],
  ['MPEG-2 has two B-frames', 'broadcast.ts', '-c:v mpeg2video -q:v 1 -bf 2', 38],
  ['the container has no presentation times', 'old.avi', '-c:v mpeg4 -q:v 1 -bf 2', 40],
])('frame skipping keeps the right times and leaves no gaps where %s', async (_, name, encoderArgs, minFrameCount) => {
  const frames = await readFrames(await createCountingVideo(name, '64:64', encoderArgs), { allowsFastDecoding: true });
  expect(frames.map(({ shownTime }) => shownTime)).toEqual(frames.map(({ time }) => time));
  expect(new Set(frames.map(({ time }) => Math.floor(time / 80))).size).toBe(frames.length);
  expect(frames.length).toBeGreaterThanOrEqual(minFrameCount);
});

test('hardware decoding gives the frames of software decoding, also where there is no hardware', async () => {
  const video = await createCountingVideo('large.mp4', '1344:720', '-c:v libx264 -preset ultrafast -t 1');
  const frames = await readFrames(video, { allowsHardwareDecoding: true });
  expect(frames).toHaveLength(8);
  expect(frames).toEqual(await readFrames(video));
});
