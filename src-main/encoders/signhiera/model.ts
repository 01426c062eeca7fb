import { UserError } from '../../../src-shared/errors';
import type { ModelPart } from '../../nn/model-file';
import type { Weights } from '../../nn/tensor';
import { isSameShape, type TensorShape } from '../../nn/graph-tensor';
import { getHieraDecoderShapes, getHieraEncoderShapes } from './shapes';
import { hieraConfigSchema, type HieraConfig } from './config';

/** The `signhiera` part of a model file. It may include the autoencoder's decoder, for further pretraining. */
export type HieraModel = ModelPart<HieraConfig>;

/** Returns the tensors of `weights` that match a name and shape in `shapes`. */
const selectMatchingWeights = (weights: Weights, shapes: [string, TensorShape][], prefix = ''): Weights =>
  Object.fromEntries(
    shapes.flatMap(([name, shape]) => {
      const tensor = weights[prefix + name];
      return tensor && isSameShape(tensor.shape, shape) ? [[name, tensor]] : [];
    }),
  );

/** Keeps only the encoder and decoder weights, and strips `prefix` from their names. */
export const extractAutoencoder = ({ config, weights }: HieraModel, prefix?: string): HieraModel => ({
  config,
  weights: selectMatchingWeights(weights, [...getHieraEncoderShapes(config), ...getHieraDecoderShapes(config)], prefix),
});

/** True if encoder weights are missing, as in a Kinetics Hiera. Such a model can only initialise pretraining. */
export function hasIncompleteEncoder({ config, weights }: HieraModel): boolean {
  const shapes = getHieraEncoderShapes(config);
  return Object.keys(selectMatchingWeights(weights, shapes)).length < shapes.length;
}

export function parseHieraModel(part: ModelPart | undefined, modelName: string): HieraModel {
  if (!part)
    throw new UserError(`The model ${modelName} holds no SignHiera.`, { hint: '`signcue train pretrain` makes one.' });
  const config = hieraConfigSchema.safeParse(part.config).data;
  if (!config) throw new UserError(`The model ${modelName} is damaged: its SignHiera has no valid settings.`);
  return { config, weights: part.weights };
}

/** Returns only the encoder weights, for feature extraction. Throws if any are missing. */
export function parseHieraEncoder(part: ModelPart | undefined, modelName: string): HieraModel {
  const { config, weights } = parseHieraModel(part, modelName);
  if (!hasIncompleteEncoder({ config, weights }))
    return { config, weights: selectMatchingWeights(weights, getHieraEncoderShapes(config)) };
  throw new UserError(`${modelName} has not been trained on signing. Pretrain it first.`, {
    hint: `Run: signcue train pretrain FOLDER --from ${modelName}`,
  });
}
