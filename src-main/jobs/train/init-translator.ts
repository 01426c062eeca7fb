import { UserError } from '../../../src-shared/errors';
import { DEFAULT_MODEL, MODEL_KIND_LABELS, getModelKind, type ModelCard } from '../../../src-shared/models';
import { NO_ENCODER } from '../../../src-shared/training-api';
import { parseHieraEncoder } from '../../encoders/signhiera/model';
import type { ModelPart, SigncueModel } from '../../nn/model-file';
import {
  COMPACT_TRANSFORMER_PRESET,
  PAPER_TRANSFORMER_PRESET,
  textModelConfigSchema,
  createTextModelConfig,
} from '../../encoders/seq2seq/config';
import type { TextModelConfig } from '../../encoders/seq2seq/config';
import { trainBpeTokeniser } from '../../translate/text/train-bpe';
import { createTokeniser } from '../../encoders/seq2seq/tokeniser';
import {
  TRANSLATION_RECIPES,
  initialiseProjectionScale,
  type TranslationRecipe,
} from '../../translate/training/recipes';
import { loadModel } from '../../models/library';
import { createLandmarksPart } from '../../features/landmark-encoder';
import { isPaidWorkEnabled } from '../../models/paid-work';

export interface TranslatorInitOptions {
  /** A SignHiera, an aligner (whose word spotter encodes the landmarks), or NO_ENCODER for raw landmarks. */
  encoder?: string;
  /** A T5 to start from. */
  from?: string;
  /** Size of a text model trained from scratch. */
  size?: 'compact' | 'paper';
}

/** The components that a new translator takes from other models. */
export interface PretrainedComponents {
  encoderParts: SigncueModel['parts'];
  t5?: SigncueModel;
  baseModels: ModelCard[];
}

const MAX_UNENCODABLE_FRACTION = 0.02;

export async function loadPretrainedComponents(options: TranslatorInitOptions): Promise<PretrainedComponents> {
  const { encoder = isPaidWorkEnabled() ? NO_ENCODER : DEFAULT_MODEL, from } = options;
  const t5 = from === undefined ? undefined : await loadModel(from);
  const kind = t5 && getModelKind(Object.keys(t5.parts));
  if (kind && kind !== 'text')
    throw new UserError(`${from} is ${MODEL_KIND_LABELS[kind]}, not ${MODEL_KIND_LABELS.text}.`);
  const encoderModel = encoder === NO_ENCODER ? undefined : await loadModel(encoder);
  return {
    encoderParts: await getEncoderParts(encoderModel),
    t5,
    baseModels: [encoderModel, t5].filter((model) => !!model),
  };
}

async function getEncoderParts(model?: SigncueModel): Promise<SigncueModel['parts']> {
  if (model?.parts.signhiera) return { signhiera: parseHieraEncoder(model.parts.signhiera, model.name) };
  if (!model || model.parts.words) return { landmarks: createLandmarksPart(model?.parts.words) };
  throw new UserError(`${model.name} holds neither a SignHiera nor a word spotter, so it cannot be the encoder.`);
}

/** Returns the initial text model and its training recipe. Training sets the input dimension. */
export function createInitialTextPart(
  t5: SigncueModel | undefined,
  captions: string[],
  { size = 'compact' }: TranslatorInitOptions,
): { part: ModelPart<TextModelConfig>; recipe: TranslationRecipe } {
  if (!t5) {
    const config = createTextModelConfig(
      trainBpeTokeniser(captions),
      1,
      size === 'paper' ? PAPER_TRANSFORMER_PRESET : COMPACT_TRANSFORMER_PRESET,
    );
    return { part: { config, weights: {} }, recipe: TRANSLATION_RECIPES[size] };
  }
  const config = textModelConfigSchema.parse(t5.parts.text.config);
  const { encode, decode } = createTokeniser(config.tokeniser);
  const unencodable = captions.filter((caption) => decode(encode(caption)) !== caption.normalize('NFKC'));
  if (unencodable.length > MAX_UNENCODABLE_FRACTION * captions.length) {
    throw new UserError(
      `${t5.name} lacks letters that ${unencodable.length} of the captions need, such as "${unencodable[0]}". ` +
        'Train from scratch, or from an mT5.',
    );
  }
  return {
    part: { config, weights: initialiseProjectionScale(t5.parts.text.weights) },
    recipe: TRANSLATION_RECIPES.t5,
  };
}
