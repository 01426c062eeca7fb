// Whisper's input features, as part of the graph: the short-time Fourier transform is a strided convolution.
import type { NetBuilder } from '../../nn/net-builder';
import { add, log, matmul, max, mul, slice, square, sub } from '../../nn/ops';
import type { FloatTensor } from '../../nn/tensor';
import { createIntConstant, addOnnxOp, createScalar, type GraphTensor } from '../../nn/graph-tensor';
import { SAMPLE_RATE } from './audio-format';

const FFT_SIZE = 400;
const HOP_LENGTH = 160;
const BIN_COUNT = FFT_SIZE / 2 + 1;
const DYNAMIC_RANGE_DECADES = 8;

/** Slaney's mel scale is linear below 1 kHz, which is 15 mel, and logarithmic above. */
const MEL_LOG_STEP = Math.log(6.4) / 27;
const MAX_MEL = 15 + Math.log(SAMPLE_RATE / 2 / 1000) / MEL_LOG_STEP;
const toHertz = (mel: number): number => (mel < 15 ? (mel * 200) / 3 : 1000 * Math.exp(MEL_LOG_STEP * (mel - 15)));

/** [2 × bins, 1, FFT_SIZE]: Hann-windowed cosines, then sines. */
function createFourierKernel(): FloatTensor {
  const data = new Float32Array(2 * BIN_COUNT * FFT_SIZE).map((_, index) => {
    const [row, angle] = [Math.floor(index / FFT_SIZE), (2 * Math.PI * (index % FFT_SIZE)) / FFT_SIZE];
    return 0.5 * (1 - Math.cos(angle)) * (row < BIN_COUNT ? Math.cos : Math.sin)(angle * (row % BIN_COUNT));
  });
  return { data, shape: [2 * BIN_COUNT, 1, FFT_SIZE] };
}

/** [melBinCount, bins]: triangles of equal area. */
function createMelFilters(melBinCount: number): FloatTensor {
  const edges = Array.from({ length: melBinCount + 2 }, (_, index) => toHertz((MAX_MEL * index) / (melBinCount + 1)));
  const data = new Float32Array(melBinCount * BIN_COUNT).map((_, index) => {
    const row = Math.floor(index / BIN_COUNT);
    const [low, center, high] = edges.slice(row, row + 3);
    const hertz = ((index % BIN_COUNT) * SAMPLE_RATE) / FFT_SIZE;
    return (2 / (high - low)) * Math.max(0, Math.min((hertz - low) / (center - low), (high - hertz) / (high - center)));
  });
  return { data, shape: [melBinCount, BIN_COUNT] };
}

/** `samples` [batch, 1, sampleCount] to [batch, melBinCount, sampleCount / 160]. */
export function computeLogMel(net: NetBuilder, samples: GraphTensor, melBinCount: number): GraphTensor {
  const [batch, , sampleCount] = samples.shape;
  const pads = createIntConstant(samples, [0, 0, FFT_SIZE / 2, 0, 0, FFT_SIZE / 2 - 1]);
  const padded = addOnnxOp('Pad', [samples, pads], [batch, 1, sampleCount + FFT_SIZE - 1], { mode: 'reflect' });
  const shape = [batch, 2 * BIN_COUNT, sampleCount / HOP_LENGTH];
  const squared = square(
    addOnnxOp('Conv', [padded, net.addConstant(createFourierKernel())], shape, { strides: [HOP_LENGTH] }),
  );
  const power = add(slice(squared, 1, 0, BIN_COUNT), slice(squared, 1, BIN_COUNT));
  const mel = matmul(net.addConstant(createMelFilters(melBinCount)), power);
  const decades = mul(log(addOnnxOp('Max', [mel, createScalar(mel, 1e-10)], mel.shape)), Math.LOG10E);
  const floor = sub(max(max(decades, -1, { keepDims: true }), -2, { keepDims: true }), DYNAMIC_RANGE_DECADES);
  return mul(add(addOnnxOp('Max', [decades, floor], decades.shape), 4), 0.25);
}
