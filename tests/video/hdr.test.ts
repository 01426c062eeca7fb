import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { renderBurnInPreview } from '../../src-main/jobs/burn-in-preview';
import { getThumbnails, preparePlayback } from '../../src-main/jobs/playback';
import { exportVideo } from '../../src-main/jobs/subtitled-video';
import { mapScriptColors } from '../../src-main/subtitles/ass-burn-in';
import { getScaleFilters } from '../../src-main/video/filters';
import { streamFrames } from '../../src-main/video/frames';
import { probeVideo } from '../../src-main/video/probe';
import { createTextCue, writeFixture } from '../subtitles/support';
import { createTempDirectory } from '../support/files';
import { createVideo, runFfmpegSync } from './support';

const [WIDTH, HEIGHT] = [192, 108];
/** Signals for a grey card of 26 nits and reference white (ITU-R BT.2408), and for the red of BT.709. */
const PATCH_SIGNALS = {
  smpte2084: { grey: [0.38, 0.38, 0.38], white: [0.58, 0.58, 0.58], red: [0.533, 0.328, 0.219] },
  'arib-std-b67': { grey: [0.38, 0.38, 0.38], white: [0.75, 0.75, 0.75], red: [0.656, 0.306, 0.186] },
};
/** 26 / 203 and 0.75 of the SDR peak at gamma 2.4, then red with under 2.2% of green and blue light. */
const EXPECTED_RANGES = [
  ...Array(3).fill([103, 113]),
  ...Array(3).fill([221, 231]),
  [215, 255],
  ...Array(2).fill([0, 52]),
];

/** The top half shows the three patches, and the bottom half is black. */
function createHdrVideo(transfer) {
  const patches = Object.values(PATCH_SIGNALS[transfer]).flat();
  const samples = Uint16Array.from([...patches, ...Array(9).fill(0)], (signal) => 65535 * signal);
  const filters = [
    `scale=${WIDTH}:${HEIGHT}:flags=neighbor,format=rgb48le,scale=out_color_matrix=bt2020,format=yuv420p10le`,
    `setparams=color_trc=${transfer}:color_primaries=bt2020:colorspace=bt2020nc:range=tv,loop=2:1`,
  ];
  const input = ['-f', 'rawvideo', '-pix_fmt', 'rgb48le', '-s', '3x2', '-i', writeFixture('patches.rgb', samples)];
  return createVideo('hdr.mkv', `-vf ${filters.join()} -c:v ffv1`, ...input);
}

const decodeFirstFrame = (path, pixelFormat = 'rgb24') =>
  runFfmpegSync('-i', path, '-frames:v', '1', '-pix_fmt', pixelFormat, '-f', 'rawvideo', '-');

function expectToneMapped(pixels, width = WIDTH) {
  const values = [1, 3, 5].flatMap((sixth) => {
    const offset = 3 * (20 * width + Math.round((sixth * width) / 6));
    return [...pixels.subarray(offset, offset + 3)];
  });
  expect(values).toSatisfy(() => EXPECTED_RANGES.every(([min, max], i) => values[i] >= min && values[i] <= max));
}

describe.each(Object.keys(PATCH_SIGNALS))('%s', (transfer) => {
  const video = createHdrVideo(transfer);
  const burnInStyle = { position: 'bottom', size: 'large' };
  const request = { video, cues: [createTextCue(0, 120, '■■■■')], burn: true, blur: false, burnInStyle };

  async function exportCopy(name) {
    const output = join(createTempDirectory(), name);
    await exportVideo({ ...request, output });
    return output;
  }

  test('analysis reads tone-mapped frames, also at an odd size', async () => {
    const [info, size] = [await probeVideo(video), { width: 161, height: 91 }];
    const frameRequest = { span: { start: 0, end: 40 }, stepMs: 1, size, pixelFormat: 'rgb24' };
    const frames = await Array.fromAsync(
      streamFrames(video, info, { ...frameRequest, filters: getScaleFilters(info, size) }),
    );
    expectToneMapped(frames[0].data, size.width);
  });

  test('the proxy, its thumbnails and the burn-in preview are tone-mapped', async () => {
    const playback = await preparePlayback(video);
    expect(playback.info.coding.colour).toEqual({ space: 'bt709', primaries: 'bt709', transfer: 'bt709' });
    const [thumbnail] = await getThumbnails(playback, [{ time: 0 }], { width: WIDTH, height: HEIGHT });
    const { jpeg } = await renderBurnInPreview(request, 0);
    for (const path of [playback.path, writeFixture('thumbnail.jpg', thumbnail), writeFixture('preview.jpg', jpeg)])
      expectToneMapped(decodeFirstFrame(path));
  });

  test('a burned copy keeps 10 bits and its tags, and its text is at reference white', async () => {
    const output = await exportCopy('burned.mp4');
    expect(await probeVideo(output)).toMatchObject({
      pixelFormat: 'yuv420p10le',
      coding: { colour: { transfer, primaries: 'bt2020', space: 'bt2020nc' } },
    });
    const textLuma = Math.max(...decodeFirstFrame(output, 'gray').subarray(0.6 * WIDTH * HEIGHT));
    expect(Math.abs(textLuma / 255 - PATCH_SIGNALS[transfer].white[0])).toBeLessThan(0.07);
  });

  test('a copy in M4V is tone-mapped', async () => {
    expectToneMapped(decodeFirstFrame(await exportCopy('burned.m4v')));
  });
});

test('the colours of styles and override tags are mapped, and their transparency stays', () => {
  const createScript = (primary, back, override) =>
    `Format: Name, PrimaryColour, BackColour\nStyle: A,${primary},${back}\nDialogue: {\\3c${override}&}\\c&H0000FF&`;
  expect(mapScriptColors(createScript('&H600000FF', 65535, '&HFF'), ([red, green]) => [red >> 1, green, 1])).toBe(
    createScript('&H6001007F', '&H0001FF7F', '&H0001007F'),
  );
});
