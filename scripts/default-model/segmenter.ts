// The 2026 segmenter of sign-language-processing/segmentation. It labels training video, and is not part of the product.
import { scaledDotProductAttention, linear, rmsNorm, zeros } from '../../src-main/nn/layers';
import type { NetBuilder } from '../../src-main/nn/net-builder';
import { add, concat, gelu, mean, mul, neg, pad, reshape, sigmoid, slice, softmax } from '../../src-main/nn/ops';
import { transpose, unsqueeze } from '../../src-main/nn/ops';
import { addOnnxOp, type GraphTensor } from '../../src-main/nn/graph-tensor';

export const POINT_COUNT = 50;
/** x, y and z, then their velocities. */
export const CHANNEL_COUNT = 6;
export const TAGS = ['unknown', 'outside', 'begin', 'inside'] as const;

const HIDDEN_SIZE = 384;
const HEAD_COUNT = 8;
const HEAD_SIZE = HIDDEN_SIZE / HEAD_COUNT;
const LAYER_COUNT = 4;
const ROTARY_FPS = 50;
const ROTARY_BASE = 10_000;
const BATCH_NORM_EPSILON = 1e-5;

interface ConvolutionConfig {
  channels: number;
  kernel: number;
  stride: number;
}

const POINT_CONVOLUTIONS = [
  { channels: 16, kernel: 5, stride: 1 },
  { channels: 32, kernel: 11, stride: 1 },
  { channels: 64, kernel: 21, stride: 2 },
];
const FEATURE_CONVOLUTIONS = [
  { channels: 16, kernel: 5, stride: 1 },
  { channels: 32, kernel: 11, stride: 2 },
  { channels: 64, kernel: 21, stride: 2 },
  { channels: 128, kernel: 21, stride: 2 },
];

/** Convolution, batch normalisation and SiLU over [batch, channels, time]. */
function applyConvolution(
  net: NetBuilder,
  x: GraphTensor,
  type: 'Conv' | 'ConvTranspose',
  config: ConvolutionConfig,
): GraphTensor {
  const { channels, kernel, stride } = config;
  const [batchSize, inputChannels, frameCount] = x.shape;
  const isTransposed = type === 'ConvTranspose';
  const getVector = (name: string): GraphTensor => net.getParameter(name, [channels], zeros);
  const weightShape = isTransposed ? [inputChannels, channels, kernel] : [channels, inputChannels, kernel];
  const shape = [batchSize, channels, isTransposed ? (frameCount - 1) * stride + 1 : Math.ceil(frameCount / stride)];
  const convolved = addOnnxOp(type, [x, net.getParameter('0.weight', weightShape, zeros), getVector('0.bias')], shape, {
    strides: [stride],
    pads: [(kernel - 1) / 2, (kernel - 1) / 2],
  });
  const statistics = ['weight', 'bias', 'running_mean', 'running_var'].map((name) => getVector(`1.${name}`));
  const normalized = addOnnxOp('BatchNormalization', [convolved, ...statistics], shape, {
    epsilon: { float: BATCH_NORM_EPSILON },
  });
  return mul(normalized, sigmoid(normalized));
}

/** A temporal U-Net on each row of [rows, channels, time], then a linear layer across the rows: [time, HIDDEN_SIZE]. */
function applyUNet(net: NetBuilder, input: GraphTensor, convolutions: ConvolutionConfig[]): GraphTensor {
  const levels = [input];
  for (const [index, config] of convolutions.entries()) {
    levels.push(applyConvolution(net.getScope('encoder_layers', index), levels[index], 'Conv', config));
  }
  let x = levels[convolutions.length];
  for (const [index, config] of convolutions.toReversed().entries()) {
    const level = convolutions.length - index;
    const skip = levels[level];
    const missingCount = skip.shape[2] - x.shape[2];
    const merged = add(missingCount > 0 ? pad(x, 2, 0, missingCount) : x, skip);
    const channels = levels[level - 1].shape[1];
    x = applyConvolution(net.getScope('decoder_layers', index), merged, 'ConvTranspose', { ...config, channels });
  }
  return linear(net.getScope('fc'), transpose(mean(x, 1)), HIDDEN_SIZE);
}

/** Returns the rotary position embedding of [1, frameCount, HIDDEN_SIZE]. */
function createRotaryEmbedding(net: NetBuilder, frameCount: number, fps: number): (x: GraphTensor) => GraphTensor {
  const halfSize = HEAD_SIZE / 2;
  const angles = Float64Array.from({ length: frameCount * HEAD_SIZE }, (_, index) => {
    const position = (Math.floor(index / HEAD_SIZE) * ROTARY_FPS) / fps;
    return position / ROTARY_BASE ** ((index % halfSize) / halfSize);
  });
  const [cosines, sines] = [Math.cos, Math.sin].map((transform) =>
    net.addConstant({ data: Float32Array.from(angles, transform), shape: [frameCount, 1, HEAD_SIZE] }),
  );
  return (x) => {
    const heads = reshape(x, [frameCount, HEAD_COUNT, HEAD_SIZE]);
    const rotated = concat([neg(slice(heads, -1, halfSize)), slice(heads, -1, 0, halfSize)]);
    return reshape(add(mul(heads, cosines), mul(rotated, sines)), x.shape);
  };
}

function applyTransformerLayer(net: NetBuilder, x: GraphTensor, rotate: (x: GraphTensor) => GraphTensor): GraphTensor {
  const projected = linear(net.getScope('qkv'), rmsNorm(net.getScope('norm1'), x), 3 * HIDDEN_SIZE, { bias: false });
  const [query, key, value] = [0, 1, 2].map((part) =>
    slice(projected, -1, part * HIDDEN_SIZE, (part + 1) * HIDDEN_SIZE),
  );
  const attended = scaledDotProductAttention(net, rotate(query), rotate(key), value, { heads: HEAD_COUNT });
  const mixed = add(x, linear(net.getScope('out_proj'), attended, HIDDEN_SIZE, { bias: false }));
  const hidden = gelu(linear(net.getScope('ffn', 0), rmsNorm(net.getScope('norm2'), mixed), 2 * HIDDEN_SIZE));
  return add(mixed, linear(net.getScope('ffn', 3), hidden, HIDDEN_SIZE));
}

/** `poses` [POINT_COUNT, CHANNEL_COUNT, time] to the probabilities of `TAGS` [1, time, tags], for signs and for sentences. */
export function buildSegmenter(
  net: NetBuilder,
  poses: GraphTensor,
  fps: number,
): { sign: GraphTensor; sentence: GraphTensor } {
  const pointFeatures = applyUNet(net.getScope('frame_cnn', 0), poses, POINT_CONVOLUTIONS); // [time, hidden]
  const features = applyUNet(
    net.getScope('frame_cnn', 2),
    unsqueeze(transpose(pointFeatures), 1),
    FEATURE_CONVOLUTIONS,
  );
  let x = rmsNorm(net.getScope('input_norm'), unsqueeze(features, 0)); // [1, time, hidden]
  const rotate = createRotaryEmbedding(net, x.shape[1], fps);
  for (let layer = 0; layer < LAYER_COUNT; layer++)
    x = applyTransformerLayer(net.getScope('encoder_attn', layer), x, rotate);
  const classify = (head: NetBuilder): GraphTensor =>
    softmax(linear(head.getScope('net', 2), gelu(linear(head.getScope('net', 0), x, HIDDEN_SIZE)), TAGS.length));
  return { sign: classify(net.getScope('sign_bio_head')), sentence: classify(net.getScope('sentence_bio_head')) };
}
