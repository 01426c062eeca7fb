import { z } from 'zod';
import { UserError } from '../../../src-shared/errors';
import { sum } from '../../../src-shared/numbers';
import type { NormalizedPoseSequence } from '../../encoders/normalize-poses';
import { openInferenceSession } from '../../nn/inference';
import { dropout, linear, temporalConv } from '../../nn/layers';
import type { ModelPart } from '../../nn/model-file';
import type { NetBuilder } from '../../nn/net-builder';
import { add, relu } from '../../nn/ops';
import type { OnnxSession } from '../../nn/session';
import { DYNAMIC, type GraphTensor } from '../../nn/graph-tensor';
import type { BoundaryScores } from '../evidence/evidence';
import { BOUNDARY_FEATURE_DIMS, extractBoundaryFeatures } from './features';
import { computeFeatureStats, standardizeFeatures } from './standardize';

const boundaryConfigSchema = z.object({
  width: z.int().min(1).max(1024),
  dilations: z.array(z.int().min(1).max(64)).max(16),
  /** Models of 0.2.0 and earlier lack this field. */
  features: z.enum(['absolute', 'standardized']).default('absolute'),
});

export type BoundaryConfig = z.infer<typeof boundaryConfigSchema>;

export type BoundaryModel = ModelPart<BoundaryConfig>;

export const DEFAULT_BOUNDARY_CONFIG: BoundaryConfig = { width: 48, dilations: [1, 2, 4, 8], features: 'standardized' };

export const BOUNDARY_OUTPUTS = ['inside', 'start', 'end'] as const;

const CHUNK_STEPS = 2048;
const DROPOUT = { features: 0.15, blocks: 0.2 };

export function parseBoundaryModel(part: ModelPart, modelName: string): BoundaryModel {
  const config = boundaryConfigSchema.safeParse(part.config).data;
  if (!config) throw new UserError(`The model ${modelName} is damaged: its boundary network has no valid settings.`);
  return { config, weights: part.weights };
}

/** Maps `features` [batch, time, featureDim] to `logits` [batch, time, 3], in the order of BOUNDARY_OUTPUTS. */
export function buildBoundaryNetwork(
  net: NetBuilder,
  features: GraphTensor,
  { width, dilations }: BoundaryConfig,
): { hidden: GraphTensor; logits: GraphTensor } {
  let x = relu(temporalConv(net.getScope('stem'), dropout(net, features, DROPOUT.features), width));
  dilations.forEach((dilation, block) => {
    x = add(x, dropout(net, relu(temporalConv(net.getScope('blocks', block), x, width, { dilation })), DROPOUT.blocks));
  });
  return { hidden: x, logits: linear(net.getScope('head'), x, BOUNDARY_OUTPUTS.length) };
}

/** Gives the logits that each step is inside a sentence, and that one starts or ends there. */
export type BoundaryDetector = (poses: NormalizedPoseSequence) => Promise<BoundaryScores>;

export async function openBoundaryDetector({ config, weights }: BoundaryModel): Promise<BoundaryDetector> {
  const inputShape = [1, DYNAMIC, BOUNDARY_FEATURE_DIMS[config.features]];
  const session = await openInferenceSession(
    (net) => ({
      logits: buildBoundaryNetwork(net, net.addInput('features', inputShape), config).logits,
    }),
    weights,
  );
  return (poses) => detectBoundaries(session, config, poses);
}

async function detectBoundaries(
  session: OnnxSession,
  config: BoundaryConfig,
  poses: NormalizedPoseSequence,
): Promise<BoundaryScores> {
  const featureDim = BOUNDARY_FEATURE_DIMS[config.features];
  const features = extractBoundaryFeatures(poses, config.features);
  if (config.features === 'standardized')
    standardizeFeatures(poses, features, computeFeatureStats(poses, features, featureDim));
  const receptiveRadius = 1 + sum(config.dilations);
  const [inside, start, end] = BOUNDARY_OUTPUTS.map(() => new Float32Array(poses.steps));
  for (let first = 0; first < poses.steps; first += CHUNK_STEPS) {
    const last = Math.min(first + CHUNK_STEPS, poses.steps);
    const [from, to] = [Math.max(0, first - receptiveRadius), Math.min(last + receptiveRadius, poses.steps)];
    const data = features.subarray(from * featureDim, to * featureDim);
    const { logits } = await session.run({ features: { data, shape: [1, to - from, featureDim] } });
    [inside, start, end].forEach((scores, output) => {
      for (let step = first; step < last; step++)
        scores[step] = logits.data[(step - from) * BOUNDARY_OUTPUTS.length + output];
    });
  }
  return { inside, start, end };
}
