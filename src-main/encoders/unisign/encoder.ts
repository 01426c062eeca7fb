// Uni-Sign's pose encoder (Li et al., 2025), with its parameters' names. It is never trained here.
import { z } from 'zod';
import { linear, zeros } from '../../nn/layers';
import type { NetBuilder } from '../../nn/net-builder';
import { add, DYNAMIC, concat, matmul, mean, mul, addOnnxOp, relu, reshape, slice, sum, transpose } from '../../nn/ops';
import { unsqueeze, type GraphTensor } from '../../nn/ops';
import { concatTensors, createZeroTensor, type FloatTensor } from '../../nn/tensor';
import { UNISIGN_BODY_PARTS } from './normalise';

/** Two adjacency matrices: self-loops and neighbours. */
const ADJACENCY_COUNT = 2;
const TEMPORAL_KERNEL = 5;
const TEMPORAL_BLOCKS = 3;
/** Masked frames between two clips of a batch. They act as each clip's zero padding. */
const GAP_FRAME_COUNT = (TEMPORAL_KERNEL - 1) / 2;

const width = z.int().positive();

export const poseEncoderConfigSchema = z.object({
  /** Of the three spatial blocks: 64, 128 and 256 as published. */
  widths: z.tuple([width, width, width]),
  /** The text model's hidden size. */
  outputWidth: width,
});

export type PoseEncoderConfig = z.infer<typeof poseEncoderConfigSchema>;

/** Convolves [1, channels, time, joints] along time. */
function temporalConv2d(net: NetBuilder, x: GraphTensor, channels: number, kernel = 1): GraphTensor {
  const weight = net.getParameter('weight', [channels, x.shape[1], kernel, 1], zeros);
  const padding = (kernel - 1) / 2;
  const inputs = [x, weight, net.getParameter('bias', [channels], zeros)];
  return addOnnxOp('Conv', inputs, x.shape.with(1, channels), { pads: [padding, 0, padding, 0] });
}

function batchNorm(net: NetBuilder, x: GraphTensor): GraphTensor {
  const stored = ['weight', 'bias', 'running_mean', 'running_var'].map((name) =>
    net.getParameter(name, [x.shape[1]], zeros),
  );
  return addOnnxOp('BatchNormalization', [x, ...stored], x.shape);
}

function graphConv(net: NetBuilder, x: GraphTensor, channels: number): GraphTensor {
  const joints = x.shape[3];
  const perGraph = reshape(temporalConv2d(net.getScope('conv'), x, ADJACENCY_COUNT * channels), [
    ADJACENCY_COUNT,
    channels,
    DYNAMIC,
    joints,
  ]);
  const adjacency = unsqueeze(net.getParameter('A', [ADJACENCY_COUNT, joints, joints], zeros), 1);
  return relu(batchNorm(net.getScope('bn'), sum(matmul(perGraph, adjacency), 0, { keepDims: true })));
}

/** Only a block with `frameMask` [time, 1] convolves along time. */
function buildStgcnBlock(net: NetBuilder, x: GraphTensor, channels: number, frameMask?: GraphTensor): GraphTensor {
  const normed = (scope: NetBuilder, input: GraphTensor, kernel?: number) =>
    batchNorm(scope.getScope(1), temporalConv2d(scope.getScope(0), input, channels, kernel));
  const mixed = graphConv(net.getScope('gcn'), x, channels);
  const skip = x.shape[1] === channels ? x : normed(net.getScope('residual'), x);
  return relu(add(frameMask ? normed(net.getScope('tcn'), mul(mixed, frameMask), TEMPORAL_KERNEL) : mixed, skip));
}

/** From the inputs of `packClips` to [time, outputWidth]. */
export function buildPoseEncoder(net: NetBuilder, { widths, outputWidth }: PoseEncoderConfig): GraphTensor {
  function buildSpatialEncoder(part: string): GraphTensor {
    const points = net.addInput(part, [DYNAMIC, UNISIGN_BODY_PARTS[part].points.length, 3]);
    const projected = linear(net.getScope('proj_linear', part), points, widths[0]); // [time, joints, channels]
    return widths.reduce(
      (x, channels, index) => buildStgcnBlock(net.getScope('gcn_modules', part, `layer${index}_0`), x, channels),
      unsqueeze(transpose(transpose(projected, 1, 2), 0, 1), 0),
    );
  }

  const frameMask = net.addInput('frameMask', [DYNAMIC, 1]);
  const body = buildSpatialEncoder('body');
  const pooled = Object.entries(UNISIGN_BODY_PARTS).map(([part, { joint }]) => {
    let x = joint === undefined ? body : add(buildSpatialEncoder(part), slice(body, 3, joint, joint + 1));
    for (let index = 0; index < TEMPORAL_BLOCKS; index++) {
      x = buildStgcnBlock(net.getScope('fusion_gcn_modules', part, `layer0_${index}`), x, widths[2], frameMask);
    }
    return transpose(mean(mean(x, 3), 0)); // [time, channels]
  });
  const joined = concat(pooled);
  return linear(
    net.getScope('pose_proj'),
    add(joined, net.getParameter('part_para', [joined.shape[1]], zeros)),
    outputWidth,
  );
}

/**
 * Batches the results of `normaliseUniSignPoses` along time, so that no clip is padded to the longest. `offsets` are
 * the clips' first rows in the output.
 */
export function packClips(clips: Record<string, FloatTensor>[]): {
  feeds: Record<string, FloatTensor>;
  offsets: number[];
} {
  const joinWithGaps = (tensors: FloatTensor[]): FloatTensor => {
    const gap = createZeroTensor(tensors[0].shape.with(0, GAP_FRAME_COUNT));
    return concatTensors(tensors.flatMap((tensor) => [gap, tensor]).slice(1));
  };
  const frameCounts = clips.map(({ body }) => body.shape[0]);
  const feeds = {
    frameMask: joinWithGaps(frameCounts.map((count) => ({ data: new Float32Array(count).fill(1), shape: [count, 1] }))),
  };
  const parts = Object.keys(UNISIGN_BODY_PARTS).map((part) => [part, joinWithGaps(clips.map((clip) => clip[part]))]);
  let nextOffset = 0;
  const offsets = frameCounts.map((count) => (nextOffset += count + GAP_FRAME_COUNT) - count - GAP_FRAME_COUNT);
  return { feeds: { ...feeds, ...Object.fromEntries(parts) }, offsets };
}
