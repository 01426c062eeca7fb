import { join } from 'node:path';
import { expect, test } from 'vitest';
import { renderBurnInPreview } from '../../src-main/jobs/burn-in-preview';
import { exportVideo } from '../../src-main/jobs/subtitled-video';
import { mean } from '../../src-shared/numbers';
import { encodeSampleClip, writeFiles } from '../support/batch';
import { decodeGreyFrames } from '../vision/faces/support';

const [WIDTH, HEIGHT] = [480, 270];
const directory = writeFiles({ 'signer.mp4': encodeSampleClip(2, 2) });
const request = { video: join(directory, 'signer.mp4'), cues: [{ start: 0, end: 2000, text: 'WWWWWWWW\nWWWWWWWW' }] };

const decodeFirstFrame = (path) => decodeGreyFrames(path, WIDTH, HEIGHT)[0].data;
const getRows = (pixels, from, to) => pixels.subarray(from * HEIGHT * WIDTH, to * HEIGHT * WIDTH);
const computeMeanDifference = (a, b) => mean(Array.from(a, (value, index) => Math.abs(value - b[index])));

async function exportFirstFrame(name, options) {
  const output = join(directory, name);
  await exportVideo({ ...request, ...options, output, burn: true, device: 'cpu' });
  return decodeFirstFrame(output);
}

test.each([false, true])(
  'with blur = %s, captions go in a band below a central signer, as in the preview',
  async (blur) => {
    const pixels = await exportFirstFrame(`auto-${blur}.mp4`, { blur });
    const band = getRows(pixels, 0.9, 1);
    expect(band.filter((luma) => luma < 30).length / band.length).toBeGreaterThan(0.8);
    expect(band.some((luma) => luma > 200)).toBe(true);

    const { jpeg, isPositionPending } = await renderBurnInPreview(request, 0);
    const preview = decodeFirstFrame(join(writeFiles({ 'preview.jpg': jpeg }), 'preview.jpg'));
    expect(isPositionPending).toBe(false);
    expect(computeMeanDifference(preview, pixels)).toBeLessThan(3);
  },
);

test('the position, size and background apply', async () => {
  const original = decodeFirstFrame(request.video);
  const measureChanges = async (name, burnInStyle) => {
    const pixels = await exportFirstFrame(name, { blur: false, burnInStyle });
    return [0, 0.5].map((from) =>
      computeMeanDifference(getRows(original, from, from + 0.5), getRows(pixels, from, from + 0.5)),
    );
  };
  const [smallTop] = await measureChanges('small.mp4', { position: 'top', size: 'small' });
  const [boxedTop, boxedBottom] = await measureChanges('boxed.mp4', {
    position: 'top',
    size: 'large',
    background: 'solid',
  });
  expect(boxedTop).toBeGreaterThan(2 * smallTop);
  expect(boxedBottom).toBeLessThan(2);
});
