import type { OptimiserSettings } from '../../nn/optimiser';
import type { LearningRateSchedule } from '../../nn/train';
import { DEFAULT_VISIBLE_RATIO, type ClipSamplingOptions } from './batches';

export interface PretrainingStageRecipe extends Omit<LearningRateSchedule, 'steps'>, OptimiserSettings {
  sampling: ClipSamplingOptions;
  /** Batch size, in clips. */
  batch: number;
  /** Trains for `epochs` passes, capped at `maxClips` clips in total. */
  epochs: number;
  maxClips?: number;
}

export interface PretrainingRecipe {
  masked: PretrainingStageRecipe;
  contrastive: PretrainingStageRecipe;
}

export const DROP_PATH_RATE = 0.2;
export const AUGMENTATIONS_PER_CLIP = 2;
/** With a contrastive stage, the paper runs 600 epochs of masked autoencoding instead of 800. */
export const MASKED_EPOCH_RATIO = 0.75;
export const GRADNORM_SCHEDULE = { learningRate: 1e-2, finalRate: 1e-4, warmupFraction: 1 / 200 };

const ADAMW: OptimiserSettings & Pick<LearningRateSchedule, 'schedule'> = {
  schedule: 'peaked',
  betas: [0.9, 0.95],
  weightDecay: 0.05,
};
const sampling: ClipSamplingOptions = { visibleRatio: DEFAULT_VISIBLE_RATIO, opCount: 4, flips: true };
const MASKED = { ...ADAMW, sampling, epochs: 800, warmupFraction: 120 / 800 };
const CONTRASTIVE = { ...ADAMW, sampling, epochs: 200, warmupFraction: 10 / 200, clipNorm: 1 };
const HIDDEN_LAYERS = ['blocks.', 'decoder_blocks.', 'decoder_embed.', 'decoder_pred.', 'video_proj.', 'text_proj.'];

/** The paper's batches span 64 GPUs. Scales its learning rates by the square root of the batch size ratio. */
function scaleLearningRates(batch: number, paper: { batch: number; learningRate: number; finalRate: number }) {
  const scale = Math.sqrt(batch / paper.batch);
  return { batch, learningRate: scale * paper.learningRate, finalRate: scale * paper.finalRate };
}

export const createPaperPretrainingRecipe = (batch = 2): PretrainingRecipe => ({
  masked: { ...MASKED, ...scaleLearningRates(batch, { batch: 256, learningRate: 8e-4, finalRate: 1e-5 }) },
  contrastive: { ...CONTRASTIVE, ...scaleLearningRates(batch, { batch: 512, learningRate: 1e-4, finalRate: 1e-6 }) },
});

/**
 * A run of minutes needs higher learning rates and Muon. Its contrastive stage also needs less masking and
 * augmentation.
 */
export const createCompactPretrainingRecipe = (batch?: number): PretrainingRecipe => ({
  masked: { ...MASKED, batch: batch ?? 8, maxClips: 26_000, learningRate: 4e-3, finalRate: 5e-5, muon: HIDDEN_LAYERS },
  contrastive: {
    ...CONTRASTIVE,
    sampling: { visibleRatio: 0.5, opCount: 1, flips: false },
    batch: batch ?? 16,
    maxClips: 13_000,
    learningRate: 3e-3,
    finalRate: 3e-5,
    muon: HIDDEN_LAYERS,
  },
});
