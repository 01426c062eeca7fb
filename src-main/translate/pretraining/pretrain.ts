import { createHash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { JobControl } from '../../../src-shared/progress';
import { buildMaskedAutoencoder } from '../../encoders/signhiera/autoencoder';
import type { HieraModel } from '../../encoders/signhiera/model';
import { getHieraEncoderShapes } from '../../encoders/signhiera/shapes';
import type { Weights } from '../../nn/tensor';
import { trainNetwork, type TrainingOptions } from '../../nn/train';
import { sampleTrainingClips, createPretrainingFeeds, countVisibleUnits, type TrainingClip } from './batches';
import { computeContrastiveLoss, computeSimilarityLogits } from './contrastive';
import { balanceLosses, createGradNormState } from './gradnorm';
import { AUGMENTATIONS_PER_CLIP, DROP_PATH_RATE, GRADNORM_SCHEDULE, MASKED_EPOCH_RATIO } from './recipes';
import type { PretrainingRecipe, PretrainingStageRecipe } from './recipes';
import type { TextTower } from './text-tower';

const SNAPSHOTS_PER_STAGE = 10;

export interface PretrainingOptions extends Pick<TrainingOptions, 'seed' | 'device' | 'threads'> {
  trainingClips: TrainingClip[];
  recipe: PretrainingRecipe;
  /** If set, the captioned clips are used for a second, contrastive stage. */
  text?: TextTower;
  /** Multiplies the step count. */
  effort?: number;
  /** Holds the checkpoints from which an interrupted run resumes. */
  checkpointDirectory: string;
  /** Called with the current model SNAPSHOTS_PER_STAGE times per stage, including at its last step. */
  onSnapshot?: (model: HieraModel) => Promise<void>;
}

export interface TrainedStage {
  name: string;
  /** All weights at the end of the stage, including the text tower's. */
  weights: Weights;
}

type StageOptions = TrainingOptions & { stage: string };

function computeSchedule(
  { batch, epochs, maxClips = Infinity, ...settings }: PretrainingStageRecipe,
  clipCount: number,
  effort: number,
) {
  return { ...settings, steps: Math.ceil((effort * Math.min(epochs * clipCount, maxClips)) / batch) };
}

function createMaskedStage(
  { config: size }: HieraModel,
  { trainingClips, recipe, text, effort = 1 }: PretrainingOptions,
): StageOptions {
  const { batch, sampling } = recipe.masked;
  const visible = countVisibleUnits(size, sampling.visibleRatio);
  return {
    ...computeSchedule(recipe.masked, trainingClips.length, text ? effort * MASKED_EPOCH_RATIO : effort),
    stage: 'Learning to rebuild hidden video',
    loss: (net) => buildMaskedAutoencoder(net, size, { batch, visible, dropPath: DROP_PATH_RATE }).loss,
    batch(random) {
      const sampled = sampleTrainingClips(trainingClips, Math.ceil(batch / AUGMENTATIONS_PER_CLIP), random);
      const repeated = sampled.flatMap((clip) => new Array<TrainingClip>(AUGMENTATIONS_PER_CLIP).fill(clip));
      return createPretrainingFeeds(repeated.slice(0, batch), size, sampling, random);
    },
  };
}

function createContrastiveStage(
  { config: size }: HieraModel,
  text: TextTower,
  { trainingClips, recipe, effort = 1 }: PretrainingOptions,
): StageOptions {
  const captioned = trainingClips.filter(({ caption }) => caption);
  const { sampling } = recipe.contrastive;
  const visible = countVisibleUnits(size, sampling.visibleRatio);
  const batch = Math.min(recipe.contrastive.batch, captioned.length);
  const schedule = computeSchedule({ ...recipe.contrastive, batch }, captioned.length, effort);
  const encoderNames = new Set(getHieraEncoderShapes(size).map(([name]) => name));
  return {
    ...schedule,
    stage: 'Learning to match video to its captions',
    weights: text.weights,
    auxiliaryState: createGradNormState(2, { ...GRADNORM_SCHEDULE, steps: schedule.steps }),
    loss(net) {
      const { encoded, validMask, loss } = buildMaskedAutoencoder(net, size, {
        batch,
        visible,
        dropPath: DROP_PATH_RATE,
      });
      const logits = computeSimilarityLogits(net, { states: encoded, mask: validMask }, text.buildEncoder(net, batch));
      return balanceLosses(net, [computeContrastiveLoss(net, logits), loss], (name) => encoderNames.has(name));
    },
    async batch(random) {
      const sampled = sampleTrainingClips(captioned, batch, random);
      return {
        ...(await createPretrainingFeeds(sampled, size, sampling, random)),
        ...text.createFeeds(sampled.map(({ caption = '' }) => caption)),
      };
    },
  };
}

export async function pretrainSignHiera(
  initialModel: HieraModel,
  options: PretrainingOptions,
  control: JobControl = {},
): Promise<TrainedStage[]> {
  const { trainingClips, text, effort, seed = 0, device, threads, checkpointDirectory, onSnapshot } = options;
  const { config } = initialModel;
  const stages = [
    createMaskedStage(initialModel, options),
    ...(text ? [createContrastiveStage(initialModel, text, options)] : []),
  ];
  const runHash = createHash('sha256').update(JSON.stringify([config, effort, seed]));
  for (const { key, caption } of trainingClips) runHash.update(JSON.stringify([key, caption]));
  const runName = `pretraining-${runHash.digest('hex').slice(0, 32)}`;
  const checkpoints = stages.map((_, index) => join(checkpointDirectory, `${runName}-${index}`));

  const trained: TrainedStage[] = [];
  for (const [index, stage] of stages.entries()) {
    const snapshotInterval = Math.ceil(stage.steps / SNAPSHOTS_PER_STAGE);
    const training: TrainingOptions = {
      ...stage,
      weights: { ...stage.weights, ...(trained.at(-1) ?? initialModel).weights },
      seed: seed * stages.length + index,
      device,
      threads,
      checkpoint: checkpoints[index],
      keepsCheckpoint: true,
      async afterStep(step, getWeights) {
        if ((stage.steps - step) % snapshotInterval === 0) await onSnapshot?.({ config, weights: await getWeights() });
      },
    };
    trained.push({ name: stage.stage, weights: await trainNetwork(training, control) });
  }
  await Promise.all(checkpoints.map((path) => rm(path, { force: true })));
  return trained;
}
