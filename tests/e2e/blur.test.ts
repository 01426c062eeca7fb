import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { getCachePath } from '../../src-main/store/paths';
import { measureRetainedDetail, decodeGreyFrames, MAX_BLURRED_DETAIL_RATIO } from '../vision/faces/support';
import { serializeCues, createTextCue, writeFixture } from '../subtitles/support';
import { SAMPLE } from '../support/videos';
import { createVideo } from '../video/support';
import { expectPoll } from './support';
import { launchApp } from './app-driver';

const [WIDTH, HEIGHT] = [480, 270];
const FACE = { x: 240, y: 78, size: 26 };
const SIGN = { x: 40, y: 40, size: 40 };

describe('blurring a video that has no subtitles', () => {
  let window, video, project;
  const readStoredBoxes = async () =>
    (await window.readSavedCues(project)) && JSON.parse(readFileSync(project, 'utf8')).blurBoxes;
  const measurePreviewDetail = async (square) => {
    const greys = await window.page.locator('#blur-preview').evaluate((canvas) => {
      const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
      return [...data.filter((_, i) => i % 4 === 1)];
    });
    return measureRetainedDetail(decodeGreyFrames(video, WIDTH, HEIGHT)[0], { data: greys }, square);
  };

  beforeAll(async () => {
    const graph =
      `[0]scale=${WIDTH}:${HEIGHT},split[main][copy];[copy]crop=120:120:180:20[guest];` +
      "[main][guest]overlay=350:140:enable='between(n,30,32)'[both];[both][1]overlay=16:16";
    const inputs = ['-ss', '6', '-i', SAMPLE.video, '-f', 'lavfi', '-i', 'testsrc=48x48', '-filter_complex', graph];
    video = createVideo('lesson.mp4', '-t 2.4 -an -pix_fmt yuv420p -preset ultrafast', ...inputs);
    project = join(dirname(video), 'lesson.signcue');
    window = await launchApp([video]);
    await window.waitForVideoFrame();
  });
  afterAll(() => window.close());

  it('previews the blur, and goes to a review interval from the keyboard', async () => {
    await window.press('ControlOrMeta+Shift+B');
    await window.page.getByText('Hiding up to 2 faces').waitFor();
    await expectPoll(() => measurePreviewDetail(FACE)).toBeLessThan(MAX_BLURRED_DETAIL_RATIO);
    expect(await measurePreviewDetail(SIGN)).toBeGreaterThan(0.5);
    await window.press('Tab', 'Tab', 'Tab', 'Tab', 'ArrowDown');
    await expectPoll(() => window.page.locator('#blur-preview').getAttribute('data-time')).toMatch(/^1(160|200)$/);
    expect(await window.getAxeViolations()).toEqual([]);
  });

  it('adds a box, stores it in the project and undoes it', async () => {
    await window.saveAs(project);
    await window.press('Tab', 'Enter');
    await window.page.getByLabel('From', { exact: true }).fill('0');
    const { x, y, width, height } = await window.page.locator('#box-drawing').boundingBox();
    await window.page.mouse.move(x + 0.02 * width, y + 0.04 * height);
    await window.page.mouse.down();
    await window.page.mouse.move(x + 0.15 * width, y + 0.26 * height);
    await window.page.mouse.up();
    expect(await window.getAxeViolations()).toEqual([]);
    await window.button('Use this box').click();
    expect(await readStoredBoxes()).toMatchObject([{ start: 0, end: 2400, box: { width: expect.closeTo(0.13, 1) } }]);
    await window.press('ControlOrMeta+Z');
    expect(await readStoredBoxes()).toBeUndefined();
    await window.press('ControlOrMeta+Shift+Z');
    await window.page.getByTitle('Go there').click();
    await expectPoll(() => measurePreviewDetail(SIGN)).toBeLessThan(MAX_BLURRED_DETAIL_RATIO);
  });

  it('writes the copy', async () => {
    const output = join(dirname(video), 'safe.mp4');
    await window.stubDialogs(output);
    await window.button('Save a blurred copy…').click();
    await window.page.locator('#message', { hasText: `Saved the blurred copy as ${output}` }).waitFor();
    const [[before], [after]] = [video, output].map((path) => decodeGreyFrames(path, WIDTH, HEIGHT));
    expect(
      Math.max(measureRetainedDetail(before, after, FACE), measureRetainedDetail(before, after, SIGN)),
    ).toBeLessThan(MAX_BLURRED_DETAIL_RATIO);
  });

  it('keeps a person on a click on their face, in the copy too, and hides them on another', async () => {
    const face = window.button('Keep face 1 from the left');
    await face.click();
    await expectPoll(() => measurePreviewDetail(FACE)).toBeGreaterThan(0.5);
    expect(await window.getAxeViolations()).toEqual([]);
    const output = join(dirname(video), 'kept.mp4');
    await window.stubDialogs(output);
    await window.button('Save a blurred copy…').click();
    await window.page.locator('#message', { hasText: `Saved the blurred copy as ${output}` }).waitFor();
    const [[before], [after]] = [video, output].map((path) => decodeGreyFrames(path, WIDTH, HEIGHT));
    expect(measureRetainedDetail(before, after, FACE)).toBeGreaterThan(0.5);

    await face.click();
    await expectPoll(() => measurePreviewDetail(FACE)).toBeLessThan(MAX_BLURRED_DETAIL_RATIO);
    await window.button('Forget my clicks').click();
  });

  it('leaves the signer unblurred on request', async () => {
    await window.page.getByLabel("Keep the signer's face").check();
    await window.page.getByText("The signer's face stays. Hiding up to 1 face").waitFor();
    await expectPoll(() => measurePreviewDetail(FACE)).toBeGreaterThan(0.5);
  });

  it('has the box in a second project of the video, whose export blurs by default', async () => {
    await window.stubDialogs(writeFixture('other.srt', serializeCues('srt', [createTextCue(0, 2000, 'Hello')])));
    await window.clickMenuItem('openSubtitles');
    await window.rows.first().waitFor();
    await window.page.locator('#cue-text').fill('<i>Hello</i> <Enter>');
    await window.press('Tab');
    await window.page.locator('#caption .i', { hasText: 'Hello' }).waitFor();

    const output = join(dirname(video), 'burned.mp4');
    await window.stubDialogs(output);
    await window.button('Export').click();
    await window.page.getByRole('radio', { name: /burned in/ }).check();
    await window.page.getByRole('dialog').getByLabel('Position').selectOption('bottom');
    expect(await window.page.getByRole('dialog').getByLabel('Blur faces').isChecked()).toBe(true);
    expect(await window.getAxeViolations()).toEqual([]);
    await window.dialogButton('Export…').click();
    await window.page.locator('#message', { hasText: `Exported to ${output}` }).waitFor();
    const [[before], [after]] = [video, output].map((path) => decodeGreyFrames(path, WIDTH, HEIGHT));
    expect(
      Math.max(measureRetainedDetail(before, after, FACE), measureRetainedDetail(before, after, SIGN)),
    ).toBeLessThan(MAX_BLURRED_DETAIL_RATIO);

    await window.press('ControlOrMeta+Shift+B');
    await window.page.getByText('My boxes (1)').waitFor();
    await window.page.getByText('Hiding up to 2 faces').waitFor();
  });

  it('shows the cache and clears it', async () => {
    await window.clickMenuItem('cache');
    await window.dialogButton('Clear faces').waitFor();
    expect(await window.getAxeViolations()).toEqual([]);
    await window.dialogButton('Clear faces').click();
    await window.dialogButton('Clear faces').waitFor({ state: 'detached' });
    await window.dialogButton('Clear landmarks').waitFor();
    await window.dialogButton('Clear all').click();
    await window.page.getByText('Nothing is stored.').waitFor();
    expect(readdirSync(getCachePath('landmarks'))).toEqual([]);
  });
});
