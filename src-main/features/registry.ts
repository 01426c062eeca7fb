import { UserError } from '../../src-shared/errors';
import type { EncoderModel, VisualEncoder, VisualEncoderFactory, VisualEncoderOptions } from './visual-encoder';

/** Keyed by model part name. A module loads only when a model needs it. */
const ENCODER_MODULES: Record<string, () => Promise<{ createEncoder: VisualEncoderFactory }>> = {
  landmarks: () => import('./landmark-encoder'),
  unisign: () => import('./unisign-encoder'),
  signhiera: () => import('./signhiera-encoder'),
  i3d: () => import('./i3d-encoder'),
  npy: () => import('./npy-encoder'),
};

/** Opens the encoder that `model` has a part for. A method that the encoder does not implement throws. */
export async function openVisualEncoder(model: EncoderModel, options: VisualEncoderOptions): Promise<VisualEncoder> {
  const throwUnsupported = (): never => {
    throw new UserError(
      `The model ${model.name} looks at signing in a way that this version of Signcue does not know.`,
    );
  };
  const partName = Object.keys(ENCODER_MODULES).find((name) => name in model.parts) ?? throwUnsupported();
  const { createEncoder } = await ENCODER_MODULES[partName]();
  const encoder: VisualEncoder = {
    encode: throwUnsupported,
    encodeVideo: throwUnsupported,
    async encodeSpans(video, spans, control) {
      const features = [];
      for (const span of spans) features.push(await encoder.encode(video, span, control));
      return features;
    },
    ...(await createEncoder(model, options)),
  };
  return encoder;
}
