import { denormalisePixel } from '../../../src-main/encoders/signhiera/mask-units';
import { buildWindowFeatures, createWindowFeeds } from '../../../src-main/encoders/signhiera/window-network';
import { openInferenceSession } from '../../../src-main/nn/inference';
import { expectWithin, createGoldenTensor } from '../../support/golden';

/** The golden input, as frames of [y, x, colour]. */
export function createGoldenClip(frames) {
  const createFilled = (name, side) =>
    createGoldenTensor({ name, shape: [3, frames, side, side], scale: 1, offset: 0 }).data;
  const [fine, blocks] = [createFilled('input.video', 224), createFilled('input.video.blocks', 7)];
  return Array.from({ length: frames }, (_, t) => {
    const frame = new Float32Array(224 * 224 * 3);
    for (let index = 0; index < frame.length; index++) {
      const [plane, y, x] = [(index % 3) * frames + t, Math.floor(index / 672), Math.floor(index / 3) % 224];
      frame[index] = fine[(plane * 224 + y) * 224 + x] + blocks[(plane * 7 + (y >> 5)) * 7 + (x >> 5)];
    }
    return frame;
  });
}

/** The golden input is not a whole number of grey levels, so this opens the network with float pixels. */
export async function openGoldenWindow({ config, weights }, frameCount, provider?) {
  const buildOutputs = (net) => ({ features: buildWindowFeatures(net, config, { pixelType: 'float32' }) });
  const window = createGoldenClip(frameCount).map((frame) => frame.map(denormalisePixel));
  return {
    session: await openInferenceSession(buildOutputs, weights, { provider }),
    feeds: createWindowFeeds([window], config),
  };
}

/** The probe's indices refer only to `rows` of the tensor. */
export function expectProbe({ data }, rows, { shape: [count, width], indices, values }, label) {
  expectWithin([rows.length], [count], 0.5, label);
  const actual = indices.map((index) => data[rows[Math.floor(index / width)] * width + (index % width)]);
  expectWithin(actual, values, 1e-3, label);
}
