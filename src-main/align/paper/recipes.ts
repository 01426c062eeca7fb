import type { TrainingOptions } from '../../nn/train';
import type { PaperConfig } from './model';

export interface PaperStageConfig {
  /** Label for progress reports. */
  name: string;
  learningRate: number;
  epochs: number;
  /** Lower bound on the step count, for small datasets. */
  minSteps: number;
  /** The prior is moved by up to this much. */
  jitterMs: number;
  /** The window is then moved from the prior by up to this much. */
  windowJitterMs: number;
  positiveWeight: number;
  /** Drops and shuffles words. */
  perturbsText: boolean;
  selectiveLoss: boolean;
  freezesText: boolean;
}

export interface PaperRecipe {
  batchSize: number;
  optimiser: Pick<TrainingOptions, 'schedule' | 'weightDecay' | 'clipNorm' | 'muon'>;
  /** Also augments the speed, the features and the cue lengths: see augment.ts. */
  augments: boolean;
  stages: Record<'words' | 'sentences' | 'selfTraining' | 'fineTuning', PaperStageConfig>;
}

const sentences: PaperStageConfig = {
  name: 'Learning sentences',
  learningRate: 5e-6,
  epochs: 4,
  minSteps: 1,
  jitterMs: 3000,
  windowJitterMs: 10_000,
  positiveWeight: 1,
  perturbsText: true,
  selectiveLoss: true,
  freezesText: false,
};

const PAPER_STAGES = {
  words: {
    ...sentences,
    name: 'Learning words',
    learningRate: 1e-5,
    epochs: 7,
    jitterMs: 10_000,
    windowJitterMs: 0,
    positiveWeight: 19,
    perturbsText: false,
  },
  sentences,
  selfTraining: { ...sentences, name: 'Learning from its own labels', epochs: 8 },
  fineTuning: {
    ...sentences,
    name: 'Fine-tuning on true times',
    learningRate: 1e-6,
    epochs: 100,
    jitterMs: 2000,
    selectiveLoss: false,
    freezesText: true,
  },
};

/** Augmentation moves the prior, and the window stays near it, as it does when aligning. */
const compactSentences = { learningRate: 4e-3, jitterMs: 0, windowJitterMs: 1500 };

export const PAPER_RECIPES: Record<PaperConfig['size'], PaperRecipe> = {
  // The paper's batch of 64 needs more memory than a laptop has.
  paper: { batchSize: 16, optimiser: { schedule: 'constant' }, augments: false, stages: PAPER_STAGES },
  compact: {
    batchSize: 16,
    optimiser: {
      weightDecay: 0.1,
      clipNorm: 1,
      muon: ['input_proj_vid', 'ref_vec', 'reproject', 'local.', 'transformer.', 'fc.layers.0', 'fc.layers.1'],
    },
    augments: true,
    stages: {
      words: { ...PAPER_STAGES.words, learningRate: 4e-3, epochs: 1, minSteps: 100 },
      sentences: { ...sentences, ...compactSentences, minSteps: 300 },
      selfTraining: { ...PAPER_STAGES.selfTraining, ...compactSentences, minSteps: 300 },
      fineTuning: { ...PAPER_STAGES.fineTuning, ...compactSentences, epochs: 4, minSteps: 1800 },
    },
  },
};
