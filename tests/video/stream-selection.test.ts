import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { getWaveform, preparePlayback } from '../../src-main/jobs/playback';
import { exportVideo } from '../../src-main/jobs/subtitled-video';
import { burnInSubtitles } from '../../src-main/video/add-subtitles';
import { getTrackCopyArgs } from '../../src-main/video/copy-tracks';
import { findTrimmedStreams } from '../../src-main/video/edit-lists';
import { probeVideo } from '../../src-main/video/probe';
import { reencodeVideo } from '../../src-main/video/reencode';
import { createTextCue, getReportPath, serializeCues, writeFixture } from '../subtitles/support';
import { createTempDirectory, hasSharedData } from '../support/files';
import { createVideo, runFfmpegSync } from './support';

async function exportWithCue(video, name) {
  const output = join(createTempDirectory(), name);
  await exportVideo({ video, output, cues: [createTextCue(100, 400, 'Text')], blur: false });
  return output;
}

async function burnInCue(video) {
  const output = join(createTempDirectory(), 'out.mkv');
  const path = writeFixture('cue.ass', serializeCues('ass', [createTextCue(100, 400, 'Text')]));
  await burnInSubtitles({ video, info: await probeVideo(video), output, tracks: [{ path }] });
  return output;
}

/** Writes a copy as `blur` does, without a search for faces. */
async function reencodeWithTracks(video, name) {
  const [info, output] = [await probeVideo(video), join(createTempDirectory(), name)];
  const { audio: isAudioTrimmed } = await findTrimmedStreams(video, info);
  const trackArgs = getTrackCopyArgs(video, info, output, { isAudioTrimmed }).args;
  const lastFrameMs = info.durationMs - 1000 / info.fps;
  await reencodeVideo({ video, info, output, trackArgs, lastFrameMs, stage: '', processFrame() {} });
  return output;
}

/** Counts the packets that are stored in the file, including those that an edit list hides. */
function countStoredPackets(path, stream) {
  const inputArgs = path.endsWith('.mp4') ? ['-ignore_editlist', '1'] : [];
  const listing = runFfmpegSync(...inputArgs, '-i', path, '-map', stream, '-c', 'copy', '-f', 'framecrc', '-');
  return listing.toString().match(/^0,/gm).length;
}

const createClip = (inputArgs = []) =>
  createVideo(
    'clip.mp4',
    '-t 3 -pix_fmt yuv420p -g 250 -bf 0 -fps_mode passthrough',
    ...[...inputArgs, '-f', 'lavfi', '-i', 'testsrc=s=64x36:r=25', '-f', 'lavfi', '-i', 'sine=r=48000'],
  );

describe('edit lists', () => {
  const clip = createClip();
  const trimmedClip = createVideo('trimmed.mp4', '-c copy', '-ss', '2', '-i', clip);

  test.each([
    ['a track in Matroska', (video) => exportWithCue(video, 'out.mkv')],
    ['a track in MP4', (video) => exportWithCue(video, 'out.mp4')],
    ['a burn-in', burnInCue],
    ['a re-encoded copy', (video) => reencodeWithTracks(video, 'out.mkv')],
  ])('%s holds no trimmed frame or sound', async (_, write) => {
    const output = await write(trimmedClip);
    expect(countStoredPackets(output, '0:v')).toBe(25);
    // One second is 47 packets, and the encoder adds its priming.
    expect(countStoredPackets(output, '0:a')).toBeLessThanOrEqual(50);
  });

  test('an untrimmed file can be copied', async () => {
    expect(await findTrimmedStreams(clip, await probeVideo(clip))).toEqual({ video: false, audio: false });
  });

  test('a file with several edits plays through an encoded proxy', async () => {
    const video = createClip(['-itsoffset', '1']);
    expect((await preparePlayback(video)).variant).toBe('original');
    const bytes = readFileSync(video);
    // Turns the empty edit that delays the video into an edit that shows its first second.
    bytes.writeInt32BE(0, bytes.indexOf('elst', bytes.lastIndexOf('moov')) + 16);
    writeFileSync(video, bytes);
    expect((await preparePlayback(video)).variant).toBe('proxy');
  });
});

test('the default audio track is played, and an export leaves out a track that ffmpeg cannot decode', async () => {
  const inputs = ['color=s=32x32', 'anullsrc', 'sine'].flatMap((source) => ['-f', 'lavfi', '-i', source]);
  const maps = '-map 0 -map 1 -map 2 -map 2 -c:a:2 alac -disposition:a:0 0 -disposition:a:1 default';
  const video = createVideo('phone.mov', `-t 0.4 -pix_fmt yuv420p ${maps}`, ...inputs);
  // This is the tag of an iPhone's spatial audio.
  writeFileSync(video, readFileSync(video, 'latin1').replaceAll('alac', 'apac'), 'latin1');
  expect(Math.max(...(await getWaveform(await preparePlayback(video))).peaks)).toBeGreaterThan(0.05);

  const output = join(createTempDirectory(), 'out.mp4');
  const { warnings } = await exportVideo({ video, output, cues: [createTextCue(100, 400, 'Text')], blur: false });
  expect(warnings).toEqual([expect.stringContaining('Sound track 3 of phone.mov')]);
  expect((await probeVideo(output)).audioTracks).toHaveLength(2);
});

describe.skipIf(!hasSharedData)('reported files', () => {
  test('a trimmed file exports only the 125 frames that play', async () => {
    const output = await exportWithCue(getReportPath('35-edit-list.mp4'), 'out.mkv');
    expect(countStoredPackets(output, '0:v')).toBe(125);
    expect(countStoredPackets(output, '0:a')).toBeLessThanOrEqual(Math.ceil((5 * 44_100) / 1024) + 2);
  });

  test('the default video stream is read, played and exported', async () => {
    const video = getReportPath('36-second-stream-default.mkv');
    expect(await probeVideo(video)).toMatchObject({ streamIndex: 1, width: 854 });
    expect(await preparePlayback(video)).toMatchObject({ isProxy: true, info: { width: 854 } });
    expect(await probeVideo(await exportWithCue(video, 'out.mkv'))).toMatchObject({ width: 854 });
  });

  test.each([
    ['a track in Matroska', (video) => exportWithCue(video, 'out.mkv')],
    ['a track in WebM', (video) => exportWithCue(video, 'out.webm')],
    ['a re-encoded copy', (video) => reencodeWithTracks(video, 'out.mp4')],
  ])('%s keeps the 10 bits and the tags of HDR', async (_, write) => {
    const video = createVideo('hlg.mov', '-c copy -frames:v 1', '-i', getReportPath('34-hlg-portrait.mov'));
    expect(await probeVideo(await write(video))).toMatchObject({
      pixelFormat: 'yuv420p10le',
      coding: { colour: { transfer: 'arib-std-b67', primaries: 'bt2020' } },
    });
  });
});
