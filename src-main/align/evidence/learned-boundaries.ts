import { clamp, mean } from '../../../src-shared/numbers';
import { standardize, type BoundarySignal } from './boundary-signals';
import { interpolateAtTime, type BoundaryScores, type EvidenceProvider } from './evidence';

const WEIGHTS = { motion: 0.55, inside: 0.5, start: 1.5, end: 0.9 };

/** The edge logit at a typical step, which is mapped to a score of 0. */
const BASELINE_EDGE_LOGIT = -2.7;
const MAX_INSIDE_LOGIT = 3;

/** Adds the boundary network's `logits` to the `motion` scores, which are signer-independent and so regularise them. */
export function blendBoundaryScores(motion: BoundaryScores, logits: BoundaryScores): BoundaryScores {
  const blend = (output: keyof BoundaryScores, score: (logit: number) => number) =>
    motion[output].map((value, step) => WEIGHTS.motion * value + WEIGHTS[output] * score(logits[output][step]));
  return {
    inside: blend('inside', (logit) => clamp(logit, -MAX_INSIDE_LOGIT, MAX_INSIDE_LOGIT)),
    start: blend('start', (logit) => logit - BASELINE_EDGE_LOGIT),
    end: blend('end', (logit) => logit - BASELINE_EDGE_LOGIT),
  };
}

/** Weights of the standardised logits beside the motion signals, before they are adapted to the episode. */
const SIGNAL_WEIGHTS = { start: 0.3, end: 0.2 };

/** Only the shape of the logits is used, since their level and range differ between models and between signers. */
export const toBoundarySignal = ({ start, end }: BoundaryScores): BoundarySignal => ({
  isLearned: true,
  start: standardize(start).map((score) => SIGNAL_WEIGHTS.start * score),
  end: standardize(end).map((score) => SIGNAL_WEIGHTS.end * score),
});

/** Weights of the logits themselves, which also know where the captions of the training videos begin and end. */
const LOGIT_WEIGHTS = { start: 0.6, end: 0.6 };

export function createLearnedEdgeEvidence(logits: BoundaryScores): EvidenceProvider {
  const [start, end] = (['start', 'end'] as const).map((edge) => {
    const baseline = mean(logits[edge]);
    return (timeMs: number) => LOGIT_WEIGHTS[edge] * (interpolateAtTime(logits[edge], timeMs) - baseline);
  });
  return () => ({ start, end });
}
