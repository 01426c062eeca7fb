import { UserError } from '../../../src-shared/errors';
import type { JobControl } from '../../../src-shared/progress';
import { createWordIndex } from '../../encoders/text/word-hash';
import { alignWithPaper } from './align';
import { PaperNetwork } from './curves';
import { createSentenceExamples, createWordExamples, type PaperExample, type PaperTrainingEpisode } from './examples';
import { WORD_EMBEDDING_PREFIX, type PaperModel } from './model';
import { PAPER_RECIPES } from './recipes';
import { PaperStageRunner, type PaperStageOptions } from './stages';

/** Rarer words use the embedding of [UNK]. */
const MIN_WORD_COUNT = 3;
const MIN_WORD_EXAMPLES = 16;

export interface PaperTrainingOptions extends PaperStageOptions {
  wordPretraining?: boolean;
  selfTraining?: boolean;
  /** Self-training leaves out a cue whose peak probability is below this. The paper does best with 0. */
  confidenceThreshold?: number;
}

export const hasTrainedWeights = ({ weights }: PaperModel): boolean => 'fc.layers.0.weight' in weights;

/** Runs the paper's stages that `episodes` have data for, on a new or trained model, and returns their names. */
export async function trainPaperModel(
  initialModel: PaperModel,
  episodes: PaperTrainingEpisode[],
  options: PaperTrainingOptions = {},
  control: JobControl = {},
): Promise<{ model: PaperModel; stages: string[] }> {
  const { wordPretraining = true, selfTraining = true } = options;
  const examples = episodes.flatMap((episode) => createSentenceExamples(episode, initialModel.config));
  if (examples.length === 0) throw new UserError('There is nothing to train on: no signed cue lasts half a second.');
  const [featureWidth, ...otherWidths] = new Set(episodes.map(({ video }) => video.features.shape[1]));
  if (otherWidths.length > 0)
    throw new UserError(`The videos' features differ in width: ${featureWidth} and ${otherWidths[0]}.`);

  const { stages } = PAPER_RECIPES[initialModel.config.size];
  const runner = new PaperStageRunner(options, control);
  const groundTruthExamples = examples.filter(({ hasGroundTruth }) => hasGroundTruth);
  const fineTune = (from: PaperModel) => runner.runStage(stages.fineTuning, from, groundTruthExamples);
  const isNew = !hasTrainedWeights(initialModel);
  const weakOnly = groundTruthExamples.length === 0 && (isNew || initialModel.config.weakOnly);
  const words = wordPretraining && isNew ? examples.flatMap(createWordExamples) : [];

  let model = extendVocabulary(examples, {
    ...initialModel,
    config: { ...initialModel.config, featureWidth, weakOnly },
  });
  if (words.length >= MIN_WORD_EXAMPLES) model = await runner.runStage(stages.words, model, words);
  const afterSentences = await runner.runStage(stages.sentences, model, examples);
  model = await fineTune(afterSentences);
  // A network trained only on weak labels would reproduce them as pseudo-labels.
  if (selfTraining && !weakOnly && groundTruthExamples.length < examples.length) {
    const teacher = groundTruthExamples.length > 0 ? model : initialModel;
    const labelled = await createPseudoLabelledExamples(teacher, episodes, options, control);
    model = await runner.runStage(stages.selfTraining, afterSentences, labelled);
    const pseudoLabelStage = { ...stages.fineTuning, name: 'Fine-tuning on its own labels' };
    model = await (groundTruthExamples.length > 0
      ? fineTune(model)
      : runner.runStage(pseudoLabelStage, model, labelled));
  }
  return { model, stages: await runner.finishStages() };
}

/** Returns the episodes' examples, with the model's predictions as targets for cues without ground truth. */
async function createPseudoLabelledExamples(
  model: PaperModel,
  episodes: PaperTrainingEpisode[],
  options: PaperTrainingOptions,
  { signal, onProgress }: JobControl,
) {
  const { confidenceThreshold = 0 } = options;
  const network = await PaperNetwork.open(model, options);
  const examples: PaperExample[][] = [];
  try {
    for (const [done, { video, cues }] of episodes.entries()) {
      onProgress?.({ stage: 'Labelling the other cues', done, total: episodes.length });
      const timed = cues.flatMap(({ text, truth, prior = truth }) => (prior ? { text, prior, fixed: truth } : []));
      const { predictions, curves } = await alignWithPaper(network, video, timed, { signal });
      const labelled = timed.map(({ text, prior, fixed }, index) => {
        const peak = Math.max(0, ...(curves[index]?.probabilities ?? []));
        return fixed || peak >= confidenceThreshold ? { text, prior, truth: predictions[index] } : { text };
      });
      examples.push(createSentenceExamples({ video, cues: labelled }, model.config));
    }
  } finally {
    await network.release();
  }
  return examples.flat();
}

/** Adds the examples' frequent words to a compact vocabulary. In a trained model they start out as [UNK]. */
function extendVocabulary(examples: PaperExample[], model: PaperModel): PaperModel {
  const { config, weights } = model;
  if (config.bert) return model;
  const counts = new Map<string, number>();
  for (const word of examples.flatMap(({ words }) => words)) counts.set(word, (counts.get(word) ?? 0) + 1);
  const frequent = [...counts].filter(([, count]) => count >= MIN_WORD_COUNT).map(([word]) => word);
  const getId = createWordIndex(config.vocabulary);
  const vocabulary = [...config.vocabulary, ...frequent.filter((word) => getId(word) === undefined)];
  const name = `${WORD_EMBEDDING_PREFIX}.weight`;
  const existing = weights[name]?.data;
  if (!existing) return { config: { ...config, vocabulary }, weights };
  const { width } = config.network;
  const unknownOffset = vocabulary.indexOf('[UNK]') * width;
  const data = new Float32Array(vocabulary.length * width).map(
    (_, index) => existing[index] ?? existing[unknownOffset + (index % width)],
  );
  return {
    config: { ...config, vocabulary },
    weights: { ...weights, [name]: { data, shape: [vocabulary.length, width] } },
  };
}
