import { spawnSync } from 'node:child_process';
import { copyFileSync, linkSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { getBlurredPath, blurVideo } from '../../src-main/jobs/blur';
import { getFfmpegPath } from '../../src-main/video/ffmpeg-path';
import { probeVideo } from '../../src-main/video/probe';
import {
  measureRetainedDetail,
  decodeGreyFrames,
  MAX_BLURRED_DETAIL_RATIO,
  MIN_UNBLURRED_DETAIL_RATIO,
} from '../vision/faces/support';
import { getFixturePath } from '../subtitles/support';
import { runCli } from '../support/cli';
import { canLinkToFiles, createTempDirectory } from '../support/files';
import { SAMPLE } from '../support/videos';
import { CLIP_FIXTURES, decodeFrameTimes, runFfmpegSync, createVideo, getExpectedTimes } from '../video/support';

const TEST_PATTERN_ARGS = ['-f', 'lavfi', '-i', 'testsrc2=160x90:d=1'];
const runBlur = (video, options = {}, control = {}) =>
  blurVideo({ video, output: getBlurredPath(video), device: 'cpu', ...options }, control);
const dumpFormat = (path) => spawnSync(getFfmpegPath(), ['-hide_banner', '-i', path], { encoding: 'utf8' }).stderr;

describe('a blurred copy', () => {
  it.each(CLIP_FIXTURES)('of %s keeps its frames, times, shape and tracks', async (name, { frames, display }) => {
    const video = getFixturePath(`video/${name}`);
    const { output } = await runBlur(video, { output: getBlurredPath(join(createTempDirectory(), name)) });
    const [before, after] = await Promise.all([video, output].map((path) => probeVideo(path)));
    expect(decodeFrameTimes(output)).toEqual(getExpectedTimes(name, frames));
    expect([after.width, after.height]).toEqual(display);
    expect(after.firstFrameMs).toBeCloseTo(before.firstFrameMs, 0);
    expect(Math.abs(after.durationMs - before.durationMs)).toBeLessThan(20);
    expect(after.audioCodec).toBe(before.audioCodec);
    expect(after.subtitleTracks.map(({ language }) => language)).toEqual(
      before.subtitleTracks.map(({ language }) => language),
    );
  });

  it('keeps every audio track bit for bit, and no identifying metadata', async () => {
    const directory = createTempDirectory();
    const chapters = join(directory, 'chapters.txt');
    writeFileSync(chapters, ';FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1000\nSTART=0\nEND=500\ntitle=secret chapter\n');
    const getToneArgs = (pitch, delay) => ['-itsoffset', delay, '-f', 'lavfi', '-i', `sine=${pitch}:d=1`];
    const video = createVideo(
      'phone.mp4',
      '-map 0 -map 1 -map 2 -map 0 -map 3 -map_chapters 4 -c:v:2 copy -disposition:v:2 attached_pic -timecode 10:00:00:00 ' +
        '-metadata location=+48.8584+002.2945/ -metadata title=secret -metadata creation_time=2021-03-04T05:06:07Z ' +
        '-metadata:s:a:0 handler_name=secret -metadata:s:a:1 language=spa -pix_fmt yuv420p -preset ultrafast',
      ...[...TEST_PATTERN_ARGS, ...getToneArgs(440, '0'), ...getToneArgs(660, '0.3')],
      ...['-i', createVideo('cover.png', '-frames:v 1', ...TEST_PATTERN_ARGS), '-f', 'ffmetadata', '-i', chapters],
    );
    const original = readFileSync(video);
    const sensitivePattern = /secret|48\.8584|2021-03|attached pic|Chapter|Data:|timecode/g;
    expect(new Set(dumpFormat(video).match(sensitivePattern)).size).toBe(7);

    const { output } = await runBlur(video);
    const listAudioPackets = (path) =>
      runFfmpegSync('-copyts', '-i', path, '-map', '0:a', '-c', 'copy', '-f', 'framecrc', '-').toString();
    expect(listAudioPackets(output)).toBe(listAudioPackets(video));
    expect(dumpFormat(output).match(sensitivePattern)).toBeNull();
    expect(readFileSync(output).includes('secret')).toBe(false);
    expect(dumpFormat(output).match(/(\(spa\))?: (Video|Audio):/g)).toEqual([': Video:', ': Audio:', '(spa): Audio:']);
    expect(readFileSync(video).equals(original)).toBe(true);
  });

  it('blurs a user box only during its span, in HDR video of an odd size', async () => {
    const hdr = 'format=yuv444p10le,setparams=color_trc=arib-std-b67:color_primaries=bt2020:colorspace=bt2020nc';
    const video = createVideo(
      'hdr.mkv',
      `-vf scale=161:91,noise=alls=60,${hdr} -frames:v 6 -c:v ffv1`,
      ...TEST_PATTERN_ARGS,
    );
    const blurBoxes = [{ start: 80, end: 160, box: { x: 0.5, y: 0, width: 0.5, height: 1 } }];
    const { output } = await runBlur(video, { blurBoxes });
    expect(await probeVideo(output)).toMatchObject({
      pixelFormat: 'yuv420p10le',
      coding: { width: 162, height: 92, colour: { transfer: 'arib-std-b67', primaries: 'bt2020', space: 'bt2020nc' } },
    });
    const [before, after] = [decodeGreyFrames(video, 161, 91), decodeGreyFrames(output, 162, 92)];
    const padWidth = ({ data }) => ({
      width: 162,
      height: 91,
      data: new Uint8Array(162 * 91).map((_, i) => data[i - Math.floor(i / 162)]),
    });
    const getRetainedDetail = (x) =>
      after.map((frame, i) => measureRetainedDetail(padWidth(before[i]), frame, { x, y: 45, size: 40 }));
    expect(getRetainedDetail(120).map((fraction) => fraction < MAX_BLURRED_DETAIL_RATIO)).toEqual([
      false,
      false,
      true,
      true,
      false,
      false,
    ]);
    expect(Math.min(...getRetainedDetail(40))).toBeGreaterThan(MIN_UNBLURRED_DETAIL_RATIO);
  });

  it('falls back to Matroska for a container without timestamps, and warns about converted tracks', async () => {
    const video = createVideo('old.avi', '-c:a pcm_s16le', ...TEST_PATTERN_ARGS, '-f', 'lavfi', '-i', 'sine=d=1');
    const { output } = await runBlur(video);
    expect(output).toMatch(/old\.blurred\.mkv$/);
    expect((await probeVideo(output)).audioCodec).toBe('pcm_s16le');
    const { warnings } = await runBlur(video, { output: join(dirname(video), 'web.webm') });
    expect(warnings).toContain('Sound track 1 of old.avi was converted, because .webm cannot hold pcm_s16le.');
  });

  it('is rejected for a recording whose timestamps reset, which could misplace the blur', async () => {
    const part = readFileSync(createVideo('part.ts', '-r 25', ...TEST_PATTERN_ARGS));
    const video = join(createTempDirectory(), 'joined.ts');
    writeFileSync(video, Buffer.concat([part, part]));
    await expect(runBlur(video)).rejects.toThrow('joined.ts is joined from parts whose times start again');
    expect(readdirSync(dirname(video))).toEqual(['joined.ts']);
  });

  it('leaves no file when aborted, and never replaces the original', async () => {
    const video = createVideo('clip.mp4', '-preset ultrafast', ...TEST_PATTERN_ARGS);
    const abortController = new AbortController();
    const onProgress = ({ stage, done }) => stage === 'Writing the copy' && done > 300 && abortController.abort();
    await expect(runBlur(video, {}, { signal: abortController.signal, onProgress })).rejects.toThrow('aborted');
    expect(readdirSync(dirname(video))).toEqual(['clip.mp4']);

    const link = join(dirname(video), 'link.mp4');
    (canLinkToFiles ? symlinkSync : linkSync)(video, link);
    await expect(runBlur(video, { output: link, overwrite: true })).rejects.toThrow('it is the original video');
    await expect(runBlur(video, { output: 'copy.gif' })).rejects.toThrow("copy.gif: a video's name must end in");
  });
});

it('signcue blur writes next to the video, and does not overwrite', () => {
  const video = join(createTempDirectory(), "-Ana's lesson, 100%.mp4");
  copyFileSync(createVideo('short.mp4', '-t 1 -preset ultrafast', '-i', SAMPLE.video), video);
  const first = runCli(['blur', video, '--json']);
  expect(JSON.parse(first.stdout)).toMatchObject({
    output: video.replace('.mp4', '.blurred.mp4'),
    faces: 1,
    warnings: [],
  });
  const again = runCli(['blur', video]);
  expect([again.status, again.stderr]).toEqual([1, expect.stringContaining('already exists')]);
});
