import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { exportVideo } from '../../src-main/jobs/subtitled-video';
import { streamFrames } from '../../src-main/video/frames';
import { getScaleFilters } from '../../src-main/video/filters';
import { probeVideo } from '../../src-main/video/probe';
import { EXPORT_FORMATS, SUBTITLE_FORMATS } from '../../src-shared/subtitles';
import { serializeCues, createTextCue, getFixturePath, parseInMemory, writeFixture } from '../subtitles/support';
import { createTempDirectory } from '../support/files';
import { CLIP_FIXTURES, createVideo, getExpectedTimes } from '../video/support';
import { launchApp } from './app-driver';

const SIZE = { width: 96, height: 96 };
const PLAIN = getFixturePath('video/no-audio.mp4');
const expectPoll = (read) => expect.poll(read, { timeout: 30_000 });

let window;
beforeAll(async () => void (window = await launchApp()));
afterAll(() => window.close());

/** Drops files on the start screen. */
async function openFromStartScreen(...files) {
  await window.clickMenuItem('close');
  await window.button('Open files').waitFor();
  await window.dropFiles(...files);
}

const selectOption = (name) => window.page.getByRole('dialog').getByRole('option', { name }).click();
const expectFirstRow = () => expectPoll(() => window.rows.first().textContent());

/** Decodes the frames as the tracker receives them. */
async function decodeAnalysisFrames(video, info) {
  const span = { start: 0, end: info.durationMs };
  const request = { span, stepMs: 1, filters: getScaleFilters(info, SIZE), size: SIZE, pixelFormat: 'rgb24' };
  const frames = [];
  for await (const { time, data } of streamFrames(video, info, request)) frames.push({ time, pixels: data.slice() });
  return frames;
}

/** Transfers the pixels as base64, because Playwright serialises an array of numbers very slowly. */
async function getDisplayedPixels() {
  const encoded = await window.page.evaluate(({ width, height }) => {
    const canvas = new OffscreenCanvas(width, height).getContext('2d', { willReadFrequently: true });
    canvas.imageSmoothingQuality = 'high';
    canvas.drawImage(document.querySelector('video'), 0, 0, width, height);
    const { data } = canvas.getImageData(0, 0, width, height);
    return new Uint8Array(data.filter((_, index) => index % 4 < 3)).toBase64();
  }, SIZE);
  return Buffer.from(encoded, 'base64');
}

function computeSquaredError(a, b) {
  let total = 0;
  for (let index = 0; index < a.length; index++) total += (a[index] - b[index]) ** 2;
  return total;
}

const findIndexOfExtreme = (reducer, values) => values.indexOf(reducer(...values));

async function getPlayheadMs() {
  const timestamp = await window.page.getByRole('timer').textContent();
  return Math.round(1000 * timestamp.split(':').reduce((seconds, field) => 60 * seconds + Number(field), 0));
}

/** Steps by frames and seconds to the end, and burns a cue into one frame. */
async function expectConsistentTimestamps(video, times, [width, height]) {
  const info = await probeVideo(video);
  const frames = await decodeAnalysisFrames(video, info);
  expect(frames.map(({ time }) => time)).toEqual(times);
  await openFromStartScreen(video);
  if (video.includes('two-subtitle-tracks')) await selectOption('Track 1');
  await window.waitForVideoFrame();
  expect(await window.page.locator('video').evaluate((video) => [video.videoWidth, video.videoHeight])).toEqual([
    width,
    height,
  ]);

  // Until the true times are read, a step has the average length.
  await expectPoll(() => window.press('ArrowLeft', '.').then(getPlayheadMs)).toBe(times[1]);
  const stops = [...times, info.durationMs];
  let stop = 1;
  for (const key of [',', 'ArrowRight', '.', 'ArrowRight']) {
    const distances = stops.map((time) => Math.abs(time - stops[stop] - 1000));
    stop = Math.min(
      { ',': stop - 1, '.': stop + 1, ArrowRight: findIndexOfExtreme(Math.min, distances) }[key],
      times.length,
    );
    await window.press(key);
    await expectPoll(getPlayheadMs).toBe(stops[stop]);
    const findDisplayedFrame = async () => {
      const displayedPixels = await getDisplayedPixels();
      return findIndexOfExtreme(
        Math.min,
        frames.map(({ pixels }) => computeSquaredError(displayedPixels, pixels)),
      );
    };
    await expectPoll(findDisplayedFrame).toBe(Math.min(stop, times.length - 1));
  }

  const output = join(createTempDirectory(), 'burned.mp4');
  await exportVideo({
    video,
    cues: [createTextCue(times[2], times[3], 'WWWWWWWW\n'.repeat(12))],
    output,
    burn: true,
    burnInStyle: { position: 'bottom' },
  });
  const burned = await decodeAnalysisFrames(output, await probeVideo(output));
  expect(burned.map(({ time }) => time)).toEqual(times);
  expect(
    findIndexOfExtreme(
      Math.max,
      burned.map(({ pixels }, index) => computeSquaredError(pixels, frames[index].pixels)),
    ),
  ).toBe(2);
}

test.each(CLIP_FIXTURES)('in %s the player, the analysis and the export agree', (name, { frames, display }) =>
  expectConsistentTimestamps(getFixturePath('video', name), getExpectedTimes(name, frames), display),
);

test.each([
  ['sound-first.mp4', 50, '-c:v copy', ['-itsoffset', '0.5', '-i', PLAIN, '-f', 'lavfi', '-i', 'sine=d=3']],
  [
    'sound-first.mkv',
    50,
    '-c:v copy -c:a libopus',
    ['-itsoffset', '0.5', '-i', PLAIN, '-f', 'lavfi', '-i', 'sine=d=3'],
  ],
  [
    'with-track.mp4',
    50,
    '-c:v copy -c:s mov_text',
    ['-i', PLAIN, '-i', getFixturePath('subtitles/10-angle-brackets.srt')],
  ],
  ['trimmed.mp4', 40, '-c copy', ['-ss', '0.4', '-i', PLAIN]],
  ['fragments.mp4', 50, '-c copy -movflags frag_keyframe+empty_moov', ['-i', PLAIN]],
  ['browser.webm', 50, '-c:v libvpx -b:v 1M -deadline realtime -live 1', ['-i', PLAIN]],
])('in %s they agree too', (name, frames, options, inputs) =>
  expectConsistentTimestamps(createVideo(name, options, ...inputs), getExpectedTimes(name, frames), [160, 90]),
);

test.each(SUBTITLE_FORMATS)('%s opens in the window', async (format) => {
  await openFromStartScreen(
    PLAIN,
    writeFixture(`cues.${format}`, serializeCues(format, [createTextCue(200, 1000, `From ${format}`)])),
  );
  if (format === 'eaf') await selectOption('edited');
  await expectFirstRow().toContain(`From ${format}`);
});

test('every format is exported from the window', async () => {
  const cues = [createTextCue(200, 1000, 'Going out')];
  await openFromStartScreen(PLAIN, writeFixture('out.srt', serializeCues('srt', cues)));
  await expectFirstRow().toContain('Going out');
  for (const format of Object.keys(EXPORT_FORMATS)) {
    const output = join(createTempDirectory(), `out.${format}`);
    await window.stubDialogs(output);
    await window.clickMenuItem('export');
    await window.page.getByRole('dialog').getByRole('combobox').selectOption(format);
    await window.dialogButton('Export…').click();
    await expectPoll(() => existsSync(output)).toBe(true);
    // SCC moves times to its frames.
    if (SUBTITLE_FORMATS.includes(format) && format !== 'scc')
      expect(parseInMemory(readFileSync(output)).cues).toEqual(cues);
    else expect(readFileSync(output)).toEqual(serializeCues(format, cues));
  }
});

test('a tier, a track and an encoding can be chosen', async () => {
  const tiers = serializeCues('eaf', [{ ...createTextCue(1000, 1800, 'Tiered'), prior: { start: 120, end: 400 } }]);
  await openFromStartScreen(PLAIN, writeFixture('tiers.eaf', tiers));
  await selectOption('prior');
  await expectFirstRow().toMatch(/0\.1.*Tiered/s);

  // A copy, because the fixture itself would reopen the project of an earlier test.
  const tracks = getFixturePath('video/two-subtitle-tracks.mkv');
  await openFromStartScreen(createVideo('tracks.mkv', '-map 0 -c copy -metadata title=Copy', '-i', tracks));
  await selectOption('Track 2, fra');
  await expectFirstRow().toContain('Café opens at nine.');

  await openFromStartScreen(PLAIN, getFixturePath('subtitles/07-windows-1250.srt'));
  await expectFirstRow().toContain('Dober večer');
  await window.press('Escape');
  await window.clickMenuItem('chooseEncoding');
  await selectOption('Western (Windows)');
  await expectFirstRow().toContain('Dober veèer');
  expect(window.errors).toEqual([]);
});
