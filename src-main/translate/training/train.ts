import type { JobControl } from '../../../src-shared/progress';
import { SeededRandom } from '../../../src-shared/random';
import type { ValidationScores } from '../../../src-shared/training-api';
import { dropout } from '../../nn/layers';
import type { ModelPart } from '../../nn/model-file';
import type { NetBuilder } from '../../nn/net-builder';
import type { FloatTensor, Weights } from '../../nn/tensor';
import { trainNetwork, type TrainingOptions } from '../../nn/train';
import { fitConfidenceOffset } from '../confidence';
import { computeCorpusBleu } from '../metrics/bleu';
import { computeCorpusChrf, computeSentenceChrf } from '../metrics/chrf';
import type { TextModelConfig } from '../../encoders/seq2seq/config';
import {
  createArchitecture,
  encodeInputFeatures,
  addTargetInputs,
  computeTextLoss,
} from '../../encoders/seq2seq/network';
import { createTokeniser } from '../../encoders/seq2seq/tokeniser';
import { TextGenerator, type TextHypothesis } from '../text/generator';
import { createBatchSampler, computeBatchShape, type TranslationExample } from './batches';
import { TRANSLATION_OPTIMISER_SETTINGS, LABEL_SMOOTHING, type TranslationRecipe } from './recipes';

export interface TextTrainingOptions extends Pick<TrainingOptions, 'seed' | 'device' | 'threads' | 'checkpoint'> {
  /** Multiplies the number of steps. */
  effort?: number;
}

const VALIDATION_FRACTION = 0.1;
const MAX_VALIDATION_SIZE = 300;
/** Adjacent sentences share words, so they are held out together. */
const HELD_OUT_RUN_LENGTH = 3;
const VALIDATION_POINTS = [0.4, 0.6, 0.8, 0.9, 1];
const FEATURE_DROPOUT = 0.2;

/** `sentences` must be in time order. No training sentence's `next` is a held-out sentence. */
export function splitTrainValidation(
  sentences: TranslationExample[],
  seed = 0,
): { training: TranslationExample[]; validation: TranslationExample[] } {
  const validationSize = Math.min(Math.ceil(VALIDATION_FRACTION * sentences.length), MAX_VALIDATION_SIZE);
  const runs = new SeededRandom(seed, 'held out').toShuffled(
    Array(Math.ceil(sentences.length / HELD_OUT_RUN_LENGTH)).keys(),
  );
  const heldOut = new Set(
    runs
      .flatMap((run) => sentences.slice(run * HELD_OUT_RUN_LENGTH, (run + 1) * HELD_OUT_RUN_LENGTH))
      .slice(0, validationSize),
  );
  const training = sentences
    .filter((sentence) => !heldOut.has(sentence))
    .map((sentence) => (sentence.next && heldOut.has(sentence.next) ? { ...sentence, next: undefined } : sentence));
  return { training, validation: [...heldOut] };
}

/** Validation needs no early result, and decodes faster in batches on the CPU too. */
const VALIDATION_BATCH_SIZE = 4;

async function generateBestHypotheses(
  part: ModelPart,
  clips: FloatTensor[],
  { device, threads }: TextTrainingOptions,
  { signal }: JobControl,
): Promise<TextHypothesis[]> {
  const generator = await TextGenerator.open(part, { device, threads, cpuBatchSize: VALIDATION_BATCH_SIZE });
  try {
    return (await generator.generateTexts(clips, { signal })).map(([best]) => best);
  } finally {
    await generator.release();
  }
}

/** Trains a text model on a frozen encoder's features, and returns the weights with the best validation chrF. */
export async function trainTextModel(
  initialModel: ModelPart<TextModelConfig>,
  recipe: TranslationRecipe,
  { training, validation }: ReturnType<typeof splitTrainValidation>,
  options: TextTrainingOptions,
  control: JobControl = {},
): Promise<{ part: ModelPart<TextModelConfig>; offset: number; validation: ValidationScores }> {
  const tokeniser = createTokeniser(initialModel.config.tokeniser);
  const lengths: number[] = [];
  const clips: FloatTensor[] = [];
  for (const [done, sentence] of [...validation, ...training].entries()) {
    control.signal?.throwIfAborted();
    control.onProgress?.({ stage: 'Reading the signing', done, total: validation.length + training.length });
    const clip = await sentence.getFeatures();
    lengths.push(clip.shape[0]);
    if (done < validation.length) clips.push(clip);
  }
  const tokenCounts = training.map(({ text }) => tokeniser.encode(text).length);
  const shape = computeBatchShape(recipe.batch, lengths, clips[0].shape[1], tokenCounts);
  const config: TextModelConfig = {
    ...initialModel.config,
    network: { ...initialModel.config.network, dropout: recipe.dropout },
    inputWidth: shape.width,
    maxTokens: Math.min(initialModel.config.maxTokens, 2 * shape.tokens),
  };

  const loss = (net: NetBuilder) => {
    const features = dropout(
      net,
      net.addInput('vectors', [shape.sentences, shape.steps, shape.width]),
      FEATURE_DROPOUT,
    );
    const memory = encodeInputFeatures(
      net,
      config,
      features,
      net.addInput('vectorMask', [shape.sentences, shape.steps]),
    );
    return computeTextLoss(net, config, memory, addTargetInputs(net, shape.sentences, shape.tokens), {
      smoothing: LABEL_SMOOTHING,
    });
  };
  const references = validation.map(({ text }) => text);
  const validate = async (weights: Weights) => {
    const hypotheses = await generateBestHypotheses({ config, weights }, clips, options, control);
    return { hypotheses, texts: hypotheses.map(({ text }) => text) };
  };
  const steps = Math.ceil((options.effort ?? 1) * recipe.steps(training.length));
  const weights = await trainNetwork(
    {
      ...options,
      ...TRANSLATION_OPTIMISER_SETTINGS,
      ...recipe,
      stage: 'Learning to translate',
      steps,
      muon: recipe.usesMuon ? createArchitecture(config.network).hiddenLayerPrefixes : [],
      weights: initialModel.weights,
      loss,
      batch: createBatchSampler(training, shape, config, tokeniser),
      validation: {
        steps: VALIDATION_POINTS.map((fraction) => Math.ceil(fraction * steps)),
        score: async (currentWeights) => computeCorpusChrf((await validate(currentWeights)).texts, references),
      },
    },
    control,
  );

  const { hypotheses, texts } = await validate(weights);
  const qualities = texts.map((text, i) => computeSentenceChrf(text, references[i]) / 100);
  return {
    part: { config, weights },
    offset: fitConfidenceOffset(hypotheses, qualities, LABEL_SMOOTHING),
    validation: {
      captions: texts.length,
      chrf: computeCorpusChrf(texts, references),
      bleu: computeCorpusBleu(texts, references),
    },
  };
}
