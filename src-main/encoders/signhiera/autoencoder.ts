import { createFanInInitialiser, linear, createNormalInitialiser, zeros } from '../../nn/layers';
import type { NetBuilder } from '../../nn/net-builder';
import { add, affine, concat, div, gatherRows, mean, mul, applyLayerNorm, reshape } from '../../nn/ops';
import { square, sub, sum, transpose, unsqueeze, type GraphTensor } from '../../nn/ops';
import type { InputFeeds } from '../../nn/session';
import { buildHieraBlock, hieraLayerNorm } from './block';
import { addHieraInputs, buildSignHiera } from './network';
import { createPositionEmbedding } from './positions';
import { getHieraFeatureDim, FRAMES_PER_STEP, getMaskUnitLayout, type HieraConfig } from './config';
import { createUnitFeeds, countClipSteps, type NormalisedClip } from './mask-units';

const TARGET_EPSILON = 1e-6;

export interface AutoencoderOutputs {
  /** The last stage's output for the visible units, [batch, visible, dim]. `validMask` is 0 for padding. */
  encoded: GraphTensor;
  validMask: GraphTensor;
  /** Both [batch, all units, pixels × colours]. */
  prediction: GraphTensor;
  target: GraphTensor;
  loss: GraphTensor;
}

export const getPatchDim = (config: HieraConfig): number => 3 * getMaskUnitLayout(config).pixels ** 2;

/** Multi-scale fusion: combines the outputs of all stages into one vector per mask unit. */
function fuseStages(net: NetBuilder, stages: GraphTensor[], width: number): GraphTensor {
  const heads = stages.slice(0, -1).map((x, stage) => {
    const [batch, units, tokens, channels] = x.shape;
    const head = net.getScope('multi_scale_fusion_heads', stage);
    const kernelSize = Math.sqrt(tokens);
    const kernel = head.getParameter(
      'weight',
      [width, channels, 1, kernelSize, kernelSize],
      createFanInInitialiser(tokens * channels),
    );
    const weight = reshape(transpose(reshape(kernel, [width, channels, tokens])), [width, -1]);
    return affine(reshape(x, [batch, units, 1, -1]), weight, head.getParameter('bias', [width], zeros));
  });
  return hieraLayerNorm(
    net.getScope('encoder_norm'),
    heads.reduce((total, head) => add(total, head), stages[heads.length]),
  );
}

/** Subtracts each row's mean and divides by its unbiased standard deviation. */
function standardisePatches(net: NetBuilder, patches: GraphTensor, patchDim: number): GraphTensor {
  const varianceFactor = (patchDim - 1) / patchDim;
  const createFilled = (value: number) =>
    net.addConstant({ data: new Float32Array(patchDim).fill(value), shape: [patchDim] });
  return applyLayerNorm(
    patches,
    createFilled(Math.sqrt(varianceFactor)),
    createFilled(0),
    TARGET_EPSILON * varianceFactor,
  );
}

/**
 * Masked autoencoder: reconstructs the masked units from the `visible` ones. `createAutoencoderFeeds` makes its inputs.
 */
export function buildMaskedAutoencoder(
  net: NetBuilder,
  config: HieraConfig,
  { batch = 1, visible = 1, dropPath = 0 },
): AutoencoderOutputs {
  const { count, steps, unitsPerSide } = getMaskUnitLayout(config);
  const { width, heads, blocks } = config.decoder;
  const validMask = net.addInput('visibleIsReal', [batch, visible]);
  const stages = buildSignHiera(net, { ...addHieraInputs(net, config, batch, visible), validMask }, config, {
    dropPath,
  });
  const embedded = linear(net.getScope('decoder_embed'), fuseStages(net, stages, getHieraFeatureDim(config)), width);
  const maskToken = net.getParameter('mask_token', [1, 1, width], createNormalInitialiser(0.02));
  const rows = concat([reshape(maskToken, [1, width]), reshape(embedded, [-1, width])], 0);
  const positions = createPositionEmbedding(net, 'decoder_pos_embed', [steps, unitsPerSide, unitsPerSide], width);
  let x = unsqueeze(add(gatherRows(rows, net.addInput('rows', [batch, count], 'int32')), positions), 2);

  const blockConfig = { width, heads, hasPooling: false, isLocal: false, maxUnits: count };
  for (let index = 0; index < blocks; index++) {
    x = buildHieraBlock(net.getScope('decoder_blocks', index), x, {
      ...blockConfig,
      validMask: net.addInput('unitIsReal', [batch, count]),
    });
  }
  const decoded = hieraLayerNorm(net.getScope('decoder_norm'), reshape(x, [batch, count, width]));
  const prediction = linear(net.getScope('decoder_pred'), decoded, getPatchDim(config));
  const target = standardisePatches(net, net.addInput('patches', prediction.shape), getPatchDim(config));
  const lossMask = net.addInput('isScored', [batch, count]);
  const loss = div(sum(mul(mean(square(sub(prediction, target)), -1), lossMask)), sum(lossMask));
  return { encoded: reshape(stages[stages.length - 1], [batch, visible, -1]), validMask, prediction, target, loss };
}

/** Calls `visit` for each pixel row of a mask unit, with its offsets in the frame and in the patch. */
export function forEachPatchRow(
  config: HieraConfig,
  spatialIndex: number,
  visit: (frameOffset: number, patchOffset: number, length: number) => void,
) {
  const { pixels, unitsPerSide } = getMaskUnitLayout(config);
  const corner = pixels * (Math.floor(spatialIndex / unitsPerSide) * config.side + (spatialIndex % unitsPerSide));
  for (let y = 0; y < pixels; y++) visit(3 * (corner + y * config.side), 3 * y * pixels, 3 * pixels);
}

export function createAutoencoderFeeds(clips: NormalisedClip[], visible: number[][], config: HieraConfig): InputFeeds {
  const { count, unitsPerStep } = getMaskUnitLayout(config);
  const patchDim = getPatchDim(config);
  const shape = [clips.length, count];
  const patches = new Float32Array(clips.length * count * patchDim);
  const validMask = new Float32Array(clips.length * count);
  clips.forEach((clip, clipIndex) => {
    const units = countClipSteps(clip) * unitsPerStep;
    validMask.fill(1, clipIndex * count, clipIndex * count + units);
    for (let unit = 0; unit < units; unit++) {
      const frame = clip[FRAMES_PER_STEP * Math.floor(unit / unitsPerStep)];
      const start = (clipIndex * count + unit) * patchDim;
      forEachPatchRow(config, unit % unitsPerStep, (from, to, length) => {
        for (let index = 0; index < length; index++) patches[start + to + index] = frame[from + index];
      });
    }
  });
  const visibleIndices = visible.flatMap((units, clipIndex) => units.map((unit) => clipIndex * count + unit));
  // Row 0 is the mask token.
  const rows = new Int32Array(validMask.length);
  visibleIndices.forEach((unit, index) => (rows[unit] = index + 1));
  return {
    ...createUnitFeeds(clips, visible, config),
    visibleIsReal: {
      data: Float32Array.from(visibleIndices, (unit) => validMask[unit]),
      shape: [clips.length, visible[0].length],
    },
    rows: { data: rows, shape },
    unitIsReal: { data: validMask, shape },
    isScored: { data: validMask.map((isValid, unit) => (rows[unit] ? 0 : isValid)), shape },
    patches: { data: patches, shape: [...shape, patchDim] },
  };
}
