import { UserError } from '../../../src-shared/errors';
import { ONNX_DATA_TYPES, OnnxGraph } from '../../nn/onnx-graph';
import type { InputFeeds } from '../../nn/session';
import type { FloatTensor } from '../../nn/tensor';

export const I3D_CLIP_FRAMES = 16;
export const I3D_INPUT_SIZE = 224;
export const I3D_FEATURE_DIM = 1024;

/** Output channels of each Inception block's branches: b0, b1a, b1b, b2a, b2b, b3b. */
const INCEPTION_CHANNELS = {
  '3b': [64, 96, 128, 16, 32, 32],
  '3c': [128, 128, 192, 32, 96, 64],
  '4b': [192, 96, 208, 16, 48, 64],
  '4c': [160, 112, 224, 24, 64, 64],
  '4d': [128, 128, 256, 24, 64, 64],
  '4e': [112, 144, 288, 32, 64, 64],
  '4f': [256, 160, 320, 32, 128, 128],
  '5b': [256, 160, 320, 32, 128, 128],
  '5c': [384, 192, 384, 48, 128, 128],
};

/** TensorFlow's padding, with the larger half last. */
const SAME_PADDING = { auto_pad: 'SAME_UPPER' };

interface FeatureMap {
  value: string;
  channels: number;
}

/**
 * Returns the ONNX model from `frames` [frames, size, size, 3], from 0 to 255, and `frameIndices` [batch, 16] to
 * `embedding` [batch, 1024, 1, 1, 1]. Clips overlap, so each frame is sent once. Inference only.
 */
export function buildI3dModel(
  weights: Record<string, FloatTensor>,
  pixelType: 'uint8' | 'float32' = 'uint8',
): Uint8Array {
  const graph = new OnnxGraph();
  const frames = graph.addInput('frames', ['frames', 'size', 'size', 3], pixelType);
  const floats = graph.addNode('Cast', [frames], { to: ONNX_DATA_TYPES.float32 });
  const centred = graph.addNode('Sub', [graph.addNode('Div', [floats, graph.addScalar(255)]), graph.addScalar(0.5)]);
  const clips = graph.addNode('Gather', [centred, graph.addInput('frameIndices', ['batch', I3D_CLIP_FRAMES], 'int32')]);
  const planes = graph.addNode('Transpose', [clips], { perm: [0, 4, 1, 2, 3] }); // [batch, 3, 16, size, size]
  return graph.serialize({ embedding: defineI3d(graph, planes, (name) => graph.addConstant(weights[name])) });
}

/** The clips begin at the ascending `starts`, which index the RGB bytes `frames`. */
export function createI3dFeeds(frames: Uint8Array[], starts: number[]): InputFeeds {
  const usedFrames = frames.slice(starts[0], starts[starts.length - 1] + I3D_CLIP_FRAMES);
  const size = Math.sqrt(frames[0].length / 3);
  const indices = starts.flatMap((start) =>
    Array.from({ length: I3D_CLIP_FRAMES }, (_, offset) => start - starts[0] + offset),
  );
  return {
    frames: { data: Buffer.concat(usedFrames), shape: [usedFrames.length, size, size, 3] },
    frameIndices: { data: Int32Array.from(indices), shape: [starts.length, I3D_CLIP_FRAMES] },
  };
}

/** Extracts the backbone weights from a checkpoint, which also contains a classifier. */
export function extractI3dWeights(checkpoint: Record<string, FloatTensor>, path: string): Record<string, FloatTensor> {
  const weights: Record<string, FloatTensor> = {};
  defineI3d(new OnnxGraph(), 'clips', (name, shape) => {
    // PyTorch's DataParallel adds the `module.` prefix.
    weights[name] = checkpoint[name] ?? checkpoint[`module.${name}`];
    if (weights[name]?.shape.join() === shape.join()) return name;
    throw new UserError(`${path} does not hold I3D weights: it has no ${name} of shape ${shape.join(' × ')}.`);
  });
  return weights;
}

function defineI3d(graph: OnnxGraph, clips: string, getWeight: (name: string, shape: number[]) => string): string {
  const cube = (size: number) => [size, size, size];

  function convBnRelu(x: FeatureMap, name: string, channels: number, size = 1, stride = 1): FeatureMap {
    const kernel = getWeight(`${name}.conv3d.weight`, [channels, x.channels, ...cube(size)]);
    const norm = ['weight', 'bias', 'running_mean', 'running_var'].map((suffix) =>
      getWeight(`${name}.bn.${suffix}`, [channels]),
    );
    const convolved = graph.addNode('Conv', [x.value, kernel], { ...SAME_PADDING, strides: cube(stride) });
    const normalised = graph.addNode('BatchNormalization', [convolved, ...norm], { epsilon: { float: 1e-3 } });
    return { value: graph.addNode('Relu', [normalised]), channels };
  }

  function maxPool(x: FeatureMap, size: number[], strides: number[]): FeatureMap {
    return { ...x, value: graph.addNode('MaxPool', [x.value], { ...SAME_PADDING, kernel_shape: size, strides }) };
  }

  function inceptionBlock(x: FeatureMap, block: keyof typeof INCEPTION_CHANNELS): FeatureMap {
    const [b0, b1a, b1b, b2a, b2b, b3b] = INCEPTION_CHANNELS[block];
    const name = `Mixed_${block}`;
    const branches = [
      convBnRelu(x, `${name}.b0`, b0),
      convBnRelu(convBnRelu(x, `${name}.b1a`, b1a), `${name}.b1b`, b1b, 3),
      convBnRelu(convBnRelu(x, `${name}.b2a`, b2a), `${name}.b2b`, b2b, 3),
      convBnRelu(maxPool(x, cube(3), cube(1)), `${name}.b3b`, b3b),
    ].map(({ value }) => value);
    return { value: graph.addNode('Concat', branches, { axis: 1 }), channels: b0 + b1b + b2b + b3b };
  }

  let x: FeatureMap = { value: clips, channels: 3 };
  x = maxPool(convBnRelu(x, 'Conv3d_1a_7x7', 64, 7, 2), [1, 3, 3], [1, 2, 2]); // [64, 8, 56, 56]
  x = maxPool(convBnRelu(convBnRelu(x, 'Conv3d_2b_1x1', 64), 'Conv3d_2c_3x3', 192, 3), [1, 3, 3], [1, 2, 2]); // [192, 8, 28, 28]
  x = maxPool((['3b', '3c'] as const).reduce(inceptionBlock, x), cube(3), cube(2)); // [480, 4, 14, 14]
  x = maxPool((['4b', '4c', '4d', '4e', '4f'] as const).reduce(inceptionBlock, x), cube(2), cube(2)); // [832, 2, 7, 7]
  x = (['5b', '5c'] as const).reduce(inceptionBlock, x); // [1024, 2, 7, 7]
  return graph.addNode('GlobalAveragePool', [x.value]);
}
