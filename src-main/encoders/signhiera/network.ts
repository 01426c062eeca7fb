import { createFanInInitialiser, zeros } from '../../nn/layers';
import type { NetBuilder } from '../../nn/net-builder';
import { add, affine, gatherRows, addOnnxOp, reshape, transpose, type GraphTensor } from '../../nn/ops';
import { buildHieraBlock } from './block';
import { createPositionEmbedding } from './positions';
import {
  getHieraBlockConfigs,
  TOKEN_FRAMES,
  TOKEN_KERNEL_SIZE,
  TOKEN_STRIDE,
  getMaskUnitLayout,
  type HieraConfig,
} from './config';

/** Values per pixel of a mask unit: 3 colour channels × TOKEN_FRAMES frames. */
export const VALUES_PER_PIXEL = 3 * TOKEN_FRAMES;

export interface HieraInputs {
  /** [batch, units, paddedPixels², channel × frame], from `createUnitFeeds`. */
  pixels: GraphTensor;
  /** [batch, units]: each unit's temporal index and spatial index. */
  steps: GraphTensor;
  spatialIndices: GraphTensor;
  /** [batch, units]: 0 for padding. */
  validMask?: GraphTensor;
}

export type HieraUnits = Omit<HieraInputs, 'pixels'>;

export const addHieraInputs = (net: NetBuilder, config: HieraConfig, batch: number, units: number): HieraInputs => ({
  pixels: net.addInput('pixels', [batch, units, getMaskUnitLayout(config).paddedPixels ** 2, VALUES_PER_PIXEL]),
  steps: net.addInput('steps', [batch, units], 'int32'),
  spatialIndices: net.addInput('places', [batch, units], 'int32'),
});

export function getPatchParameters(
  net: NetBuilder,
  { width }: HieraConfig,
): { kernel: GraphTensor; bias: GraphTensor } {
  const scope = net.getScope('patch_embed.proj');
  const shape = [width, 3, TOKEN_FRAMES, TOKEN_KERNEL_SIZE, TOKEN_KERNEL_SIZE];
  return {
    kernel: scope.getParameter('weight', shape, createFanInInitialiser(VALUES_PER_PIXEL * TOKEN_KERNEL_SIZE ** 2)),
    bias: scope.getParameter('bias', [width], zeros),
  };
}

/** The strided 3-D convolution, as a gather and a matmul per token, so that masked units are not computed. */
function embedPatches(net: NetBuilder, pixels: GraphTensor, config: HieraConfig): GraphTensor {
  const { tokensPerSide, paddedPixels } = getMaskUnitLayout(config);
  const getGridOffsets = (side: number, stride: number) =>
    Array.from(
      { length: side ** 2 },
      (_, index) => stride * (Math.floor(index / side) * paddedPixels + (index % side)),
    );
  const [corners, offsets] = [getGridOffsets(tokensPerSide, TOKEN_STRIDE), getGridOffsets(TOKEN_KERNEL_SIZE, 1)];
  const data = Int32Array.from(corners.flatMap((corner) => offsets.map((offset) => corner + offset)));
  const [batch, units] = pixels.shape;
  const gathered = addOnnxOp(
    'Gather',
    [pixels, net.addConstant({ data, shape: [data.length] })],
    pixels.shape.with(2, data.length),
    {
      axis: 2,
    },
  );
  const patchDim = offsets.length * VALUES_PER_PIXEL;
  const { kernel, bias } = getPatchParameters(net, config);
  const weight = reshape(transpose(reshape(kernel, [config.width, VALUES_PER_PIXEL, -1])), [config.width, patchDim]);
  const patches = reshape(gathered, [batch, units, corners.length, patchDim]);
  return affine(patches, weight, bias);
}

function addPositionEmbeddings(
  net: NetBuilder,
  x: GraphTensor,
  { steps, spatialIndices }: HieraUnits,
  config: HieraConfig,
): GraphTensor {
  const { width } = config;
  const { unitsPerSide, tokensPerSide, unitsPerStep, steps: stepCount } = getMaskUnitLayout(config);
  const spatial = createPositionEmbedding(
    net,
    'pos_embed_spatial',
    [unitsPerSide * tokensPerSide, unitsPerSide * tokensPerSide],
    width,
  );
  const byUnit = transpose(reshape(spatial, [unitsPerSide, tokensPerSide, unitsPerSide, tokensPerSide * width]), 1, 2);
  const temporal = createPositionEmbedding(net, 'pos_embed_temporal', [stepCount], width);
  const lookUpEmbeddings = (table: GraphTensor, rows: number, ids: GraphTensor, tokens: number) =>
    reshape(gatherRows(reshape(table, [rows, -1]), ids), x.shape.with(2, tokens));
  return add(
    add(x, lookUpEmbeddings(byUnit, unitsPerStep, spatialIndices, x.shape[2])),
    lookUpEmbeddings(temporal, stepCount, steps, 1),
  );
}

/** From patch embeddings `tokens` to each stage's output, [batch, units, tokens, width]. The last has one token per unit. */
export function buildHieraStages(
  net: NetBuilder,
  tokens: GraphTensor,
  units: HieraUnits,
  config: HieraConfig,
  { dropPath = 0 } = {},
): GraphTensor[] {
  const { validMask } = units;
  const maxUnits = tokens.shape[1] || getMaskUnitLayout(config).count;
  const blocks = getHieraBlockConfigs(config);
  let x = addPositionEmbeddings(net, tokens, units, config);
  return blocks.flatMap((blockConfig, index) => {
    const rate = (dropPath * index) / (blocks.length - 1);
    x = buildHieraBlock(net.getScope('blocks', index), x, { ...blockConfig, maxUnits, validMask, dropPath: rate });
    return blockConfig.endsStage ? [x] : [];
  });
}

/** `buildHieraStages` on the visible mask units. */
export const buildSignHiera = (
  net: NetBuilder,
  inputs: HieraInputs,
  config: HieraConfig,
  options: { dropPath?: number } = {},
): GraphTensor[] => buildHieraStages(net, embedPatches(net, inputs.pixels, config), inputs, config, options);
