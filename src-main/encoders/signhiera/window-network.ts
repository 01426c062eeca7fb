// SignHiera for feature extraction: whole windows of RGB bytes, with no masked units.
import type { NetBuilder } from '../../nn/net-builder';
import { ONNX_DATA_TYPES } from '../../nn/onnx-graph';
import {
  addOnnxOp,
  concat,
  div,
  DYNAMIC,
  mean,
  pad,
  reshape,
  slice,
  sub,
  transpose,
  type GraphTensor,
} from '../../nn/ops';
import type { InputFeeds } from '../../nn/session';
import {
  FRAMES_PER_STEP,
  getHieraFeatureDim,
  getMaskUnitLayout,
  TOKEN_KERNEL_SIZE,
  TOKEN_STRIDE,
  type HieraConfig,
} from './config';
import { countClipSteps, PIXEL_MEAN, PIXEL_STD_DEV } from './mask-units';
import { buildHieraStages, getPatchParameters, VALUES_PER_PIXEL } from './network';

/** Frames of [y, x, colour], from 0 to 255. Floats are for a comparison with a reference that has no byte input. */
export type RgbWindow = (Uint8Array | Float32Array)[];

/** To a multiple of 4, because WebGPU's convolution gives wrong results for 9 input channels. */
const padChannels = (x: GraphTensor): GraphTensor => pad(x, 1, 0, 4 * Math.ceil(x.shape[1] / 4) - x.shape[1]);

/** `frames` [batch, time, pixels, 3] to tokens [batch, units, tokens, width]. It equals `embedPatches` on all units. */
function embedFrames(net: NetBuilder, frames: GraphTensor, config: HieraConfig): GraphTensor {
  const { side, width } = config;
  const { unitsPerSide, tokensPerSide } = getMaskUnitLayout(config);
  const [batch] = frames.shape;
  const floats = addOnnxOp('Cast', [frames], frames.shape, { to: ONNX_DATA_TYPES.float32 });
  const planes = transpose(div(sub(div(floats, 255), PIXEL_MEAN), PIXEL_STD_DEV));
  const steps = reshape(planes, [batch, -1, 3 * FRAMES_PER_STEP, side ** 2]);
  // The temporal taps become channels, so that the convolution is 2-D: the previous frame, then the step's two.
  const previousFrames = slice(pad(slice(steps, 2, 3), 1, 1, 0), 1, 0, -1);
  const images = reshape(concat([previousFrames, steps], 2), [-1, VALUES_PER_PIXEL, side, side]);
  const { kernel, bias } = getPatchParameters(net, config);
  const weight = reshape(transpose(kernel, 1, 2), [width, VALUES_PER_PIXEL, TOKEN_KERNEL_SIZE, TOKEN_KERNEL_SIZE]);
  const [gridSize, margin] = [side / TOKEN_STRIDE, TOKEN_KERNEL_SIZE - TOKEN_STRIDE];
  const grid = addOnnxOp(
    'Conv',
    [padChannels(images), padChannels(weight), bias],
    [DYNAMIC, width, gridSize, gridSize],
    {
      strides: [TOKEN_STRIDE, TOKEN_STRIDE],
      pads: [margin, margin, margin, margin],
    },
  );
  const tokens = transpose(reshape(grid, [-1, width, gridSize ** 2])); // [batch × steps, y × x, width]
  const byUnit = transpose(reshape(tokens, [-1, tokensPerSide, unitsPerSide, tokensPerSide * width]), 1, 2);
  return reshape(byUnit, [batch, -1, tokensPerSide ** 2, width]);
}

/** Returns spatially pooled features [batchSize, steps, featureDim] for the inputs of `createWindowFeeds`. */
export function buildWindowFeatures(
  net: NetBuilder,
  config: HieraConfig,
  { batchSize = 1, pixelType = 'uint8' }: { batchSize?: number; pixelType?: 'uint8' | 'float32' } = {},
): GraphTensor {
  const frames = net.addInput('frames', [batchSize, DYNAMIC, config.side ** 2, 3], pixelType);
  const units = {
    steps: net.addInput('steps', [batchSize, DYNAMIC], 'int32'),
    spatialIndices: net.addInput('places', [batchSize, DYNAMIC], 'int32'),
    // A single window has no padding.
    validMask: batchSize > 1 ? net.addInput('validMask', [batchSize, DYNAMIC]) : undefined,
  };
  const [last] = buildHieraStages(net, embedFrames(net, frames, config), units, config).slice(-1);
  return mean(reshape(last, [batchSize, -1, getMaskUnitLayout(config).unitsPerStep, getHieraFeatureDim(config)]), 2);
}

/** Pads `windows` to the longest of them, and to `batchSize`. A window with an odd frame count repeats its last frame. */
export function createWindowFeeds(windows: RgbWindow[], config: HieraConfig, batchSize = windows.length): InputFeeds {
  const { unitsPerStep } = getMaskUnitLayout(config);
  const stepCount = Math.max(...windows.map(countClipSteps));
  const [frameCount, frameLength, unitCount] = [
    stepCount * FRAMES_PER_STEP,
    3 * config.side ** 2,
    stepCount * unitsPerStep,
  ];
  const pixels = new (windows[0][0] instanceof Float32Array ? Float32Array : Uint8Array)(
    batchSize * frameCount * frameLength,
  );
  const validMask = new Float32Array(batchSize * unitCount).fill(1);
  windows.forEach((window, row) => {
    for (let index = 0; index < countClipSteps(window) * FRAMES_PER_STEP; index++)
      pixels.set(window[Math.min(index, window.length - 1)], (row * frameCount + index) * frameLength);
    validMask.fill(0, row * unitCount + countClipSteps(window) * unitsPerStep, (row + 1) * unitCount);
  });
  const shape = [batchSize, unitCount];
  const unitIndices = new Int32Array(validMask.length).map((_, index) => index % unitCount);
  return {
    frames: { data: pixels, shape: [batchSize, frameCount, config.side ** 2, 3] },
    steps: { data: unitIndices.map((unit) => Math.floor(unit / unitsPerStep)), shape },
    places: { data: unitIndices.map((unit) => unit % unitsPerStep), shape },
    validMask: { data: validMask, shape },
  };
}
