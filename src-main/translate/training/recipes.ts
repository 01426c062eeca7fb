import { mean } from '../../../src-shared/numbers';
import { selectTensorRows } from '../../nn/stored-tensor';
import type { Weights } from '../../nn/tensor';
import type { TrainingOptions } from '../../nn/train';
import { COMPACT_TRANSFORMER_PRESET, PAPER_TRANSFORMER_PRESET } from '../../encoders/seq2seq/config';

export interface TranslationRecipe extends Pick<TrainingOptions, 'learningRate' | 'warmupFraction' | 'frozen'> {
  batch: number;
  /** The number of steps, given the number of sentences. */
  steps(sentenceCount: number): number;
  dropout: number;
  usesMuon?: boolean;
}

/** What the paper's two recipes share. */
export const LABEL_SMOOTHING = 0.2;
export const TRANSLATION_OPTIMISER_SETTINGS = {
  betas: [0.9, 0.95] as [number, number],
  weightDecay: 0.1,
  clipNorm: 1,
  finalRate: 1e-7,
};

export const TRANSLATION_RECIPES = {
  /** About 30 epochs, and more on a small corpus. */
  compact: {
    batch: 16,
    steps: (sentenceCount) => Math.max(2 * sentenceCount, 40 * Math.sqrt(sentenceCount)),
    learningRate: 2e-3,
    dropout: COMPACT_TRANSFORMER_PRESET.dropout,
    usesMuon: true,
  },
  paper: {
    batch: 32,
    steps: (sentenceCount) => (200 * sentenceCount) / 32,
    learningRate: 1e-3,
    dropout: PAPER_TRANSFORMER_PRESET.dropout,
  },
  /**
   * The embedding and LM head are frozen: they are most of a small T5, and a few captions would update few of their
   * rows.
   */
  t5: {
    batch: 8,
    steps: (sentenceCount) => Math.max(sentenceCount, 30 * Math.sqrt(sentenceCount)),
    learningRate: 1e-3,
    warmupFraction: 0.02,
    dropout: 0.1,
    frozen: ['shared.', 'lm_head.'],
  },
} satisfies Record<string, TranslationRecipe>;

const SAMPLED_EMBEDDING_ROWS = 256;
/** Output standard deviation of a newly initialised linear layer on unit-variance inputs. */
const PROJECTED_STD_DEV = Math.sqrt(1 / 3);

/**
 * Matches the projection's scale to the RMS of T5's embeddings. At the paper's initial scale of 1, the features are
 * many times smaller, and the layers' outputs dominate them.
 */
export function initialiseProjectionScale(t5: Weights): Weights {
  const embeddings = t5['shared.weight'];
  const [count, width] = embeddings.shape;
  const sample = selectTensorRows(embeddings, [...Array(Math.min(SAMPLED_EMBEDDING_ROWS, count)).keys()]);
  const scale = Math.sqrt(mean(sample.data.map((value) => value * value))) / PROJECTED_STD_DEV;
  const data = new Float32Array(width).fill(scale);
  return { ...t5, 'encoder.feature_projection.feature_proj_scale': { data, shape: [width] } };
}
