import { UserError } from '../../../src-shared/errors';
import { stripWeightPrefix, type ModelPart } from '../../nn/model-file';
import { NetBuilder } from '../../nn/net-builder';
import type { Weights } from '../../nn/tensor';
import { convertT5Checkpoint } from '../seq2seq/t5-checkpoint';
import type { TokeniserConfig } from '../seq2seq/tokeniser';
import { buildPoseEncoder, poseEncoderConfigSchema, type PoseEncoderConfig } from './encoder';

const TEXT_PREFIX = 'mt5_model.';

export const hasUniSignWeights = (weights: Weights): boolean => 'part_para' in weights;

/** Extracts the pose encoder's weights, and infers its config from their shapes. */
export function extractPoseEncoder(weights: Weights): ModelPart<PoseEncoderConfig> {
  if (Object.keys(weights).some((name) => name.includes('rgb'))) {
    throw new UserError('This Uni-Sign also looks at the pixels, which Signcue cannot run. Take a pose-only one.');
  }
  const { data: config } = poseEncoderConfigSchema.safeParse({
    widths: [0, 1, 2].map((index) => weights[`gcn_modules.body.layer${index}_0.gcn.bn.weight`]?.shape[0]),
    outputWidth: weights['pose_proj.weight']?.shape[0],
  });
  if (!config) throw new UserError("Part of Uni-Sign's pose encoder is missing.");
  const net = NetBuilder.create(weights);
  buildPoseEncoder(net, config);
  return { config, weights: Object.fromEntries([...net.state.parameters.keys()].map((name) => [name, weights[name]])) };
}

/** Extracts the mT5 model, with the authors' prompt and beam search settings. */
export const extractUniSignTextModel = (
  weights: Weights,
  tokeniser: TokeniserConfig,
  language: 'English' | 'Chinese',
) =>
  convertT5Checkpoint({
    weights: stripWeightPrefix(TEXT_PREFIX, weights),
    tokeniser,
    prompt: `Translate sign language video to ${language}: `,
    beams: 4,
    maxTokens: 100,
  });
