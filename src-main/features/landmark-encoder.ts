import { z } from 'zod';
import { UserError } from '../../src-shared/errors';
import { wordSpotterConfigSchema } from '../encoders/words/network';
import type { ModelPart } from '../nn/model-file';
import { LandmarkEncoder } from '../encoders/landmarks/encoder';
import type { VisualEncoderFactory } from './visual-encoder';

const configSchema = z.object({ spotter: wordSpotterConfigSchema.optional() });

/** Creates the `landmarks` model part. Keeps a word spotter's encoder and drops its vocabulary. */
export function createLandmarksPart(words?: ModelPart): ModelPart<z.infer<typeof configSchema>> {
  if (!words) return { config: {}, weights: {} };
  return {
    config: { spotter: { ...wordSpotterConfigSchema.parse(words.config), vocabulary: [] } },
    weights: Object.fromEntries(Object.entries(words.weights).filter(([name]) => name.startsWith('encoder.'))),
  };
}

export const createEncoder: VisualEncoderFactory = async ({ name, parts }, options) => {
  const { data: config } = configSchema.safeParse(parts.landmarks.config);
  if (!config) throw new UserError(`The model ${name} is damaged: the settings of its landmarks cannot be read.`);
  const spotter = config.spotter && { config: config.spotter, weights: parts.landmarks.weights };
  const encoder = await LandmarkEncoder.open(spotter, options);
  return {
    encode: ({ poses }, span) => encoder.encodeSpan(poses, span),
    encodeAugmented: ({ poses }, span, random) => encoder.encodeSpan(poses, span, random),
  };
};
