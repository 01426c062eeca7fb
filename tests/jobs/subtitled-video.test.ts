import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { exportVideo } from '../../src-main/jobs/subtitled-video';
import { loadSubtitles } from '../../src-main/jobs/subtitles';
import { probeVideo } from '../../src-main/video/probe';
import { createTextCue, getFixturePath, addSourceIndexes, writeFixture } from '../subtitles/support';
import { createTempDirectory, toAllowedFileName } from '../support/files';
import { decodeFrameTimes, runFfmpegSync, createVideo, getExpectedTimes } from '../video/support';

const cues = [createTextCue(200, 320, 'Grüße & <Enter>'), createTextCue(360, 400, 'Two\nlines')];

async function exportToTempFile(video, name, request = {}) {
  const output = join(createTempDirectory(), name);
  await exportVideo({ video, cues, output, ...request });
  return output;
}

test.each([
  ['late-start.mp4', 'mkv', 50],
  ['mpeg2-interlaced-late-start.m2t', 'mp4', 50],
  ['variable-rate.mp4', 'mov', 40],
  ['prores-ten-hour.mov', 'mp4', 10],
  ['mpeg2-with-sound.mp4', 'webm', 25],
])('a track added to %s as %s reads back at the same times', async (name, extension, frames) => {
  const output = await exportToTempFile(getFixturePath('video', name), toAllowedFileName(`-it's: "é".${extension}`));
  expect((await loadSubtitles({ video: output })).cues).toEqual(cues);
  expect(decodeFrameTimes(output)).toEqual(getExpectedTimes(name, frames));
});

test('the video keeps its existing tracks, and the new one is the default', async () => {
  const video = await exportToTempFile(getFixturePath('video/two-subtitle-tracks.mkv'), 'three.mkv');
  const loaded = await loadSubtitles({ video });
  expect(loaded.cues).toEqual(cues);
  expect(loaded.tracks.map(({ label }) => label)).toEqual(['Track 1', 'Track 2, eng', 'Track 3, fra']);
});

test.each(['mp4', 'mkv'])('a rotated video stays upright as %s', async (extension) => {
  const output = await exportToTempFile(getFixturePath('video/rotated.mp4'), `upright.${extension}`);
  expect(await probeVideo(output)).toMatchObject({ width: 90, height: 160 });
});

test('burned subtitles show on just their frames, from a UTF-16 file with custom styling', async () => {
  const video = createVideo(
    'late.ts',
    '-f lavfi -i color=s=320x180:d=0.6 -f lavfi -i sine=d=0.6 -output_ts_offset 100',
  );
  const script = '[Script Info]\nScriptType: v4.00+\n[Events]\nFormat: Layer, Start, End, Style, Text\n';
  const line = 'Dialogue: 0,10:00:00.20,10:00:00.32,Default,{\\an8\\fs60}Hello';
  const subtitles = writeFixture('top.ass', Buffer.from(`\ufeff${script}${line}\n`, 'utf16le'));
  const { source, cues } = await loadSubtitles({ video, subtitles });
  const output = await exportToTempFile(video, 'burned.mp4', { source, cues: addSourceIndexes(cues), burn: true });
  const pixels = runFfmpegSync('-i', output, '-vf', 'crop=320:90:0:0', '-pix_fmt', 'gray', '-f', 'rawvideo', '-');
  const frames = Array.from({ length: pixels.length / 28_800 }, (_, index) =>
    pixels.subarray(28_800 * index, 28_800 * (index + 1)),
  );
  expect(frames.flatMap((frame, index) => (frame.some((value) => value > 128) ? [index] : []))).toEqual([5, 6, 7]);
  expect(await probeVideo(output)).toMatchObject({ hasAudio: true, durationMs: 600, subtitleTracks: [] });
});

test('the original is never replaced by its copy', async () => {
  const directory = createTempDirectory();
  const video = join(directory, 'talk.mp4');
  copyFileSync(getFixturePath('video/no-audio.mp4'), video);
  await expect(exportVideo({ video, cues, output: video, overwrite: true })).rejects.toThrow(
    'it is the original video',
  );
  await expect(exportVideo({ video, cues, output: join(directory, 'talk.avi') })).rejects.toThrow('must end in .mp4');
  expect(readdirSync(directory)).toEqual(['talk.mp4']);
});
