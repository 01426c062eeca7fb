/** Measured on the held-out cues. `f1` and `withinTolerancePercent` are in [0, 100]. */
export interface FineTuneScores {
  f1: number;
  withinTolerancePercent: number;
  medianEdgeMs: number;
  /** Mean IoU with the ground-truth spans, in [0, 1]. */
  meanIou: number;
}

/** A paired comparison of two aligners on held-out cues. */
export interface AlignerValidation {
  before: FineTuneScores;
  after: FineTuneScores;
  cuesTested: number;
  /** The number of held-out blocks, which are the test's independent units. */
  blockCount: number;
  /** One-sided: the probability of at least this gain in overlap if the two aligners are equally good. */
  pValue: number;
}

export interface FineTuneResult extends AlignerValidation {
  cuesTrained: number;
  adopted: boolean;
  /** The license terms of the new model. */
  terms: string;
  /** The new model's name in the library, if it was adopted. */
  model?: string;
}
