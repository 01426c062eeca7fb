import { z } from 'zod';
import { mean, sigmoid, sum } from '../../src-shared/numbers';
import type { Translation } from '../../src-shared/translation';
import type { TextHypothesis } from './text/generator';

/** The config of a model's `calibration` part: confidence calibration fitted during training. */
export const translatorCalibrationSchema = z.object({
  /** Label smoothing, which caps a token's probability at 1 − smoothing. */
  smoothing: z.number().min(0).lt(1),
  /** Added to the logit of the raw confidence. */
  offset: z.number(),
  /** The longest span that the model was trained on. */
  longestMs: z.number().positive(),
});

export type TranslatorCalibration = z.infer<typeof translatorCalibrationSchema>;

/** The published translators were all trained with this smoothing. */
export const DEFAULT_TRANSLATOR_CALIBRATION: TranslatorCalibration = { smoothing: 0.2, offset: 0, longestMs: 20_000 };

const MAX_CONFIDENCE = 0.97;
const MAX_OFFSET = 8;
/**
 * Confidence factor for a hypothesis that looped or reached the token limit, which is wrong whatever its probability.
 */
const UNFINISHED_PENALTY = 0.25;

/** The sequence log probability, corrected for label smoothing. */
const getSequenceLogProb = ({ logProbs }: TextHypothesis, smoothing: number) =>
  sum(logProbs.map((logProb) => Math.min(0, logProb - Math.log(1 - smoothing))));

/**
 * Normalises by the square root of the length: no normalisation penalises all long texts, and the per-token mean hides
 * one wrong word.
 */
const getRawConfidence = (hypothesis: TextHypothesis, smoothing: number) =>
  Math.min(MAX_CONFIDENCE, Math.exp(getSequenceLogProb(hypothesis, smoothing) / Math.sqrt(hypothesis.ids.length)));

const shiftLogit = (confidence: number, offset: number) => sigmoid(Math.log(confidence / (1 - confidence)) + offset);

/**
 * Bisects for the logit offset, at most 0, at which the mean confidence of `hypotheses` equals the mean of `qualities`
 * (0 to 1).
 */
export function fitConfidenceOffset(hypotheses: TextHypothesis[], qualities: number[], smoothing: number): number {
  const confidences = hypotheses.map((hypothesis) => getRawConfidence(hypothesis, smoothing));
  let [low, high] = [-MAX_OFFSET, 0];
  while (high - low > 0.01) {
    const midpoint = (low + high) / 2;
    if (sum(confidences.map((confidence) => shiftLogit(confidence, midpoint))) > sum(qualities)) high = midpoint;
    else low = midpoint;
  }
  return mean([low, high]);
}

/** `hypotheses` is the beam search output, best first, for a span of `spanMs`. */
export function toTranslation(
  hypotheses: TextHypothesis[],
  spanMs: number,
  calibration: TranslatorCalibration,
): Translation {
  const [best, ...others] = hypotheses.filter(({ text }) => text.trim());
  if (!best) return { text: '', confidence: 0, alternatives: [] };
  const { smoothing, offset, longestMs: maxDurationMs } = calibration;
  const penalty = Math.min(1, maxDurationMs / spanMs) * (best.finishReason === 'end' ? 1 : UNFINISHED_PENALTY);
  return {
    text: best.text.trim(),
    confidence: penalty * shiftLogit(getRawConfidence(best, smoothing), offset),
    // Rank by total log probability: the search's per-token mean favours padded copies of the best text over real
    // alternatives.
    alternatives: others
      .sort((a, b) => getSequenceLogProb(b, smoothing) - getSequenceLogProb(a, smoothing))
      .map(({ text }) => text.trim()),
  };
}
