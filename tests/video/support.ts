import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FFMPEG_ENVIRONMENT } from '../../src-main/video/ffmpeg';
import { getFfmpegPath } from '../../src-main/video/ffmpeg-path';
import { getFixturePath } from '../subtitles/support';
import { createTempDirectory } from '../support/files';

export const CLIP_FIXTURES = Object.entries(JSON.parse(readFileSync(getFixturePath('video/expected.json'), 'utf8')));

export const runFfmpegSync = (...args) =>
  execFileSync(getFfmpegPath(), ['-v', 'error', ...args], {
    maxBuffer: 2 ** 28,
    env: { ...process.env, ...FFMPEG_ENVIRONMENT },
  });

/** Runs ffmpeg with `args`, then the space-separated `outputArgs`, and returns the path of the new file. */
export function createVideo(name, outputArgs, ...args) {
  const path = join(createTempDirectory(), name);
  runFfmpegSync(...args, ...outputArgs.split(' '), `file:${path}`);
  return path;
}

/** The expected time of each frame of a fixture clip, in milliseconds. */
export const getExpectedTimes = (name, frames) =>
  Array.from({ length: frames }, (_, index) =>
    name !== 'variable-rate.mp4' ? 40 * index : Math.round(index < 30 ? (index * 100) / 3 : 1000 + (index - 30) * 100),
  );

/** Decodes every frame, and returns the times in milliseconds from the first. */
export function decodeFrameTimes(path) {
  const args = ['-map', '0:v:0', '-fps_mode', 'passthrough', '-enc_time_base', '1/90000', '-f', 'framecrc', '-'];
  const listing = runFfmpegSync('-copyts', '-i', path, ...args).toString();
  const ticks = [...listing.matchAll(/^0, *-?\d+, *(-?\d+)/gm)].map((match) => Number(match[1]));
  return ticks.map((tick) => Math.round((tick - ticks[0]) / 90));
}
