import { UserError } from '../../../src-shared/errors';
import type { Weights } from '../../nn/tensor';
import { extractAutoencoder, type HieraModel } from './model';
import { getHieraEncoderShapes } from './shapes';
import { HIERA_CONFIGS } from './config';

const MARKER_TENSOR_NAME = 'pos_embed_spatial';

/** Multi-GPU training, or training with a text tower, prefixes the tensor names. */
const findNamePrefix = (tensors: Weights) =>
  Object.keys(tensors)
    .find((name) => name.endsWith(MARKER_TENSOR_NAME))
    ?.slice(0, -MARKER_TENSOR_NAME.length);

export const hasHieraWeights = (tensors: Weights): boolean => findNamePrefix(tensors) !== undefined;

/** The paper-size SignHiera of a checkpoint, with its decoder if it has one. Tensors of another shape are dropped. */
export function extractSignHiera(tensors: Weights, path: string): HieraModel {
  const { config, weights } = extractAutoencoder(
    { config: HIERA_CONFIGS.paper, weights: tensors },
    findNamePrefix(tensors),
  );
  // A Kinetics Hiera has fewer positions, as its clips are shorter.
  const missing = getHieraEncoderShapes(config).find(([name]) => !name.startsWith('pos_embed') && !weights[name]);
  if (!missing) return { config, weights };
  const [name, shape] = missing;
  throw new UserError(`${path} does not hold a Hiera-Base for video: it has no ${name} of shape ${shape.join(' × ')}.`);
}
