import type { TensorShape } from '../../nn/graph-tensor';
import { getPatchDim } from './autoencoder';
import {
  getHieraFeatureDim,
  MLP_RATIO,
  getHieraBlockConfigs,
  TOKEN_FRAMES,
  TOKEN_KERNEL_SIZE,
  getMaskUnitLayout,
  type HieraConfig,
} from './config';

type NamedShapes = [name: string, shape: TensorShape][];

const getLayerShapes = (name: string, ...weight: number[]): NamedShapes => [
  [`${name}.weight`, weight],
  [`${name}.bias`, [weight[0]]],
];

function getBlockShapes(name: string, width: number, hasPooling = false): NamedShapes {
  const inputDim = hasPooling ? width / 2 : width;
  return [
    ...getLayerShapes(`${name}.norm1`, inputDim),
    ...(hasPooling ? getLayerShapes(`${name}.proj`, width, inputDim) : []),
    ...getLayerShapes(`${name}.attn.qkv`, 3 * width, inputDim),
    ...getLayerShapes(`${name}.attn.proj`, width, width),
    ...getLayerShapes(`${name}.norm2`, width),
    ...getLayerShapes(`${name}.mlp.fc1`, MLP_RATIO * width, width),
    ...getLayerShapes(`${name}.mlp.fc2`, width, MLP_RATIO * width),
  ];
}

/** Names and shapes of the tensors needed for feature extraction. */
export function getHieraEncoderShapes(config: HieraConfig): NamedShapes {
  const { unitsPerStep, tokensPerSide, steps } = getMaskUnitLayout(config);
  return [
    ...getLayerShapes('patch_embed.proj', config.width, 3, TOKEN_FRAMES, TOKEN_KERNEL_SIZE, TOKEN_KERNEL_SIZE),
    ['pos_embed_spatial', [1, unitsPerStep * tokensPerSide ** 2, config.width]],
    ['pos_embed_temporal', [1, steps, config.width]],
    ...getHieraBlockConfigs(config).flatMap(({ width, hasPooling }, index) =>
      getBlockShapes(`blocks.${index}`, width, hasPooling),
    ),
  ];
}

/** The tensors that only the autoencoder uses. */
export function getHieraDecoderShapes(config: HieraConfig): NamedShapes {
  const { tokensPerSide, count } = getMaskUnitLayout(config);
  const { width, blocks } = config.decoder;
  const getFusionHeadShapes = (stage: number) => {
    const kernelSize = tokensPerSide / 2 ** stage;
    return getLayerShapes(
      `multi_scale_fusion_heads.${stage}`,
      getHieraFeatureDim(config),
      config.width * 2 ** stage,
      1,
      kernelSize,
      kernelSize,
    );
  };
  return [
    ...config.stages.slice(1).flatMap((_, stage) => getFusionHeadShapes(stage)),
    ...getLayerShapes('encoder_norm', getHieraFeatureDim(config)),
    ...getLayerShapes('decoder_embed', width, getHieraFeatureDim(config)),
    ['mask_token', [1, 1, width]],
    ['decoder_pos_embed', [1, count, width]],
    ...Array.from({ length: blocks }, (_, index) => getBlockShapes(`decoder_blocks.${index}`, width)).flat(),
    ...getLayerShapes('decoder_norm', width),
    ...getLayerShapes('decoder_pred', getPatchDim(config), width),
  ];
}
