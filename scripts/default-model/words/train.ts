import type { JobControl } from '../../../src-shared/progress';
import type { SeededRandom } from '../../../src-shared/random';
import { dropout } from '../../../src-main/nn/layers';
import type { NetBuilder } from '../../../src-main/nn/net-builder';
import { affine, crossEntropy, gatherRows, mean } from '../../../src-main/nn/ops';
import type { InputFeeds } from '../../../src-main/nn/session';
import { trainNetwork, type TrainingOptions } from '../../../src-main/nn/train';
import { extractPoseFeatures } from '../../../src-main/encoders/words/features';
import {
  buildSignEmbeddings,
  l2Normalise,
  getClassWeights,
  type WordSpotterConfig,
  type WordSpotterModel,
} from '../../../src-main/encoders/words/network';
import type { SignClip } from './clip';
import { synthesiseSignSequence } from './sentences';
import { readBodyClips, readHandClips } from './wlasl';

const NETWORK_CONFIG = { handWidth: 128, width: 256, dilations: [1, 2, 1, 2], embeddingWidth: 192, sharpness: 15 };
const STEPS = 6000;
const LEARNING_RATE = 0.008;
/** A lower logit scale limits overfitting to a word's few clips, and generalises better to continuous signing. */
const TRAINING_LOGIT_SCALE = 12;
const SIGNS_PER_BATCH = 256;
const STEPS_PER_BATCH = 1536;
/** Each sign is classified by the mean embedding of this many of its steps. */
const POOLED_STEPS = 4;

/** Scales the step count and learning rate of the second stage, which uses all clips. */
const SECOND_STAGE_SCALE = 0.5;

export type WordSpotterTrainingOptions = Partial<
  Pick<TrainingOptions, 'steps' | 'seed' | 'checkpoint' | 'device' | 'threads'>
>;

function buildLoss(net: NetBuilder, config: WordSpotterConfig) {
  const steps = buildSignEmbeddings(net, config, STEPS_PER_BATCH);
  const pooled = gatherRows(steps, net.addInput('pooled', [SIGNS_PER_BATCH, POOLED_STEPS], 'int32'));
  const signs = l2Normalise(dropout(net, mean(pooled, 1), 0.2)); // [signs, embeddingWidth]
  const logits = affine(signs, getClassWeights(net, { ...config, sharpness: TRAINING_LOGIT_SCALE })); // [signs, words + 1]
  return mean(crossEntropy(logits, net.addInput('labels', [SIGNS_PER_BATCH], 'int32'), { smoothing: 0.02 }));
}

function sampleBatch(clips: SignClip[], classes: Map<string | undefined, number>, random: SeededRandom): InputFeeds {
  const { poses, signs } = synthesiseSignSequence(clips, STEPS_PER_BATCH, random);
  // The graph has a fixed batch size, so some signs are repeated.
  const rows = Array.from({ length: SIGNS_PER_BATCH }, (_, row) => signs[row % signs.length]);
  const pooled = rows.flatMap(({ from, to }) =>
    Array.from({ length: POOLED_STEPS }, (_, part) => from + ((to - from) * (part + random.next())) / POOLED_STEPS),
  );
  const labels = rows.map(({ word }) => classes.get(word) ?? classes.size);
  return {
    ...extractPoseFeatures(poses),
    pooled: { data: Int32Array.from(pooled), shape: [SIGNS_PER_BATCH, POOLED_STEPS] },
    labels: { data: Int32Array.from(labels), shape: [SIGNS_PER_BATCH] },
  };
}

export const getClipVocabulary = (clips: SignClip[]): string[] => [...new Set(clips.map(({ word }) => word))].sort();

/** Trains the word spotter on the `clips` whose word is in `vocabulary`. */
export async function trainSpotterOnClips(
  clips: SignClip[],
  vocabulary: string[],
  options: Partial<TrainingOptions>,
  control?: JobControl,
): Promise<WordSpotterModel> {
  const config = { vocabulary, ...NETWORK_CONFIG };
  const classes = new Map(vocabulary.map((word, index) => [word, index]));
  const vocabularyClips = clips.filter(({ word }) => classes.has(word));
  const training: TrainingOptions = {
    loss: (net) => buildLoss(net, config),
    batch: (random) => sampleBatch(vocabularyClips, classes, random),
    learningRate: LEARNING_RATE,
    weightDecay: 0.1,
    betas: [0.9, 0.98],
    muon: ['encoder.'],
    stage: 'Learning words',
    ...options,
    steps: options.steps ?? STEPS,
  };
  return { config, weights: await trainNetwork(training, control) };
}

/** The first stage: trains on WLASL's training and validation splits, so that the test split can evaluate it. */
export async function trainSpotterWithoutTestSplit(
  directory: string,
  options: WordSpotterTrainingOptions = {},
  control?: JobControl,
): Promise<WordSpotterModel> {
  const clips = await readHandClips(directory);
  return trainSpotterOnClips(
    clips.filter(({ split }) => split !== 'test'),
    getClipVocabulary(clips),
    options,
    control,
  );
}

/**
 * Trains on every clip in a `directory` of WLASL landmarks, starting from `firstStage`, which is trained first if
 * omitted.
 */
export async function trainWordSpotter(
  directory: string,
  { firstStage, ...options }: WordSpotterTrainingOptions & { firstStage?: WordSpotterModel } = {},
  control?: JobControl,
): Promise<WordSpotterModel> {
  const { config, weights } = firstStage ?? (await trainSpotterWithoutTestSplit(directory, options, control));
  const clips = [...(await readHandClips(directory)), ...(await readBodyClips(directory))];
  const secondStage = {
    weights,
    steps: Math.ceil(SECOND_STAGE_SCALE * (options.steps ?? STEPS)),
    learningRate: SECOND_STAGE_SCALE * LEARNING_RATE,
    checkpoint: options.checkpoint && `${options.checkpoint}.2`,
    stage: 'Learning words from all clips',
  };
  return trainSpotterOnClips(clips, config.vocabulary, { ...options, ...secondStage }, control);
}
