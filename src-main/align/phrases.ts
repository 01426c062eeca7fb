import { clamp, mean } from '../../src-shared/numbers';
import { getSpanDuration, type Span } from '../../src-shared/span';
import { STEP_MS } from '../../src-shared/track';
import { hasSigner } from '../encoders/normalize-poses';
import { cumulativeSum, type BoundaryScores } from './evidence/evidence';
import { blendBoundaryScores } from './evidence/learned-boundaries';
import { computeMotionScores } from './evidence/motion';
import type { TrackedVideo } from './tracked-video';

type PhraseInputs = Pick<TrackedVideo, 'poses' | 'motion' | 'durationMs'>;

/** The maximum keeps phrases readable when the signer never pauses. */
const LENGTH_MS = { min: 880, max: 12_000 };
/** The prior on a phrase's length is log-normal. It starts wide, and is then fitted to the signer's own phrases. */
const INITIAL_PRIOR = { medianMs: 4000, scale: 0.7 };
const FITTED_PRIOR = { minMs: 2500, maxMs: 9000, scale: 0.5, passes: 2 };

/** In log odds: what each phrase costs, and what each second inside one gains. Motion alone is weaker evidence. */
const WITH_NETWORK = { cost: 2.5, gain: 0 };
const MOTION_ONLY = { cost: 1, gain: 0.5 };
const NO_SIGNER_SCORE = -4;

export const ACTIVITY_THRESHOLD = 0.5;
const MIN_SIGNING = { ms: 480, fraction: 0.4 };

/** True if `span` has too little hand activity, or no signer. */
export function isSignerIdle({ motion }: Pick<PhraseInputs, 'motion'>, span: Span): boolean {
  const [from, to] = [Math.floor(span.start / STEP_MS), Math.ceil(span.end / STEP_MS)].map((step) => Math.max(0, step));
  const activeMs =
    STEP_MS * motion.activity.subarray(from, to).filter((activity) => activity > ACTIVITY_THRESHOLD).length;
  return (
    getSpanDuration(span) <= 0 || activeMs < Math.min(MIN_SIGNING.ms, MIN_SIGNING.fraction * getSpanDuration(span))
  );
}

/** Segmental Viterbi: for each step, the start of the phrase that ends there on the best path, or -1 if none does. */
function computeBackpointers(
  { inside, start, end }: BoundaryScores,
  cost: number,
  { medianMs, scale }: typeof INITIAL_PRIOR,
): Int32Array {
  const [minSteps, maxSteps] = [LENGTH_MS.min / STEP_MS, LENGTH_MS.max / STEP_MS];
  const lengthCosts = Float64Array.from(
    { length: maxSteps + 1 },
    (_, steps) => cost + 0.5 * (Math.log((steps * STEP_MS) / medianMs) / scale) ** 2,
  );
  const cumulativeInside = cumulativeSum(inside).map((total) => (total * STEP_MS) / 1000);
  const starts = new Int32Array(inside.length + 1).fill(-1);
  const opening = new Float64Array(inside.length + 1);
  let best = 0;
  for (let step = 0; step <= inside.length; step++) {
    const closing = cumulativeInside[step] + (end[step] ?? 0);
    for (let length = minSteps; length <= Math.min(maxSteps, step); length++) {
      const score = opening[step - length] + closing - lengthCosts[length];
      if (score <= best) continue;
      best = score;
      starts[step] = step - length;
    }
    opening[step] = best + start[step] - cumulativeInside[step];
  }
  return starts;
}

function backtrackPhrases(starts: Int32Array): Span[] {
  const phrases: Span[] = [];
  for (let step = starts.length - 1; step > 0; step = starts[step] < 0 ? step - 1 : starts[step]) {
    const first = starts[step];
    if (first < 0) continue;
    phrases.push({ start: first * STEP_MS, end: step * STEP_MS });
  }
  return phrases.reverse();
}

/** Segments the signing into phrases without any text. `logits` are the boundary network's. */
export function findPhrases(video: PhraseInputs, logits?: BoundaryScores): Span[] {
  const { cost, gain } = logits ? WITH_NETWORK : MOTION_ONLY;
  const motionOnlyScores = computeMotionScores(video.motion);
  const { inside, start, end } = logits ? blendBoundaryScores(motionOnlyScores, logits) : motionOnlyScores;
  const maskBySigner = (values: Float32Array, bias: number, fallback: number) =>
    values.map((value, step) => (hasSigner(video.poses, step) ? value + bias : fallback));
  const scores = {
    inside: maskBySigner(inside, gain, NO_SIGNER_SCORE),
    start: maskBySigner(start, 0, 0),
    end: maskBySigner(end, 0, 0),
  };

  let phrases = backtrackPhrases(computeBackpointers(scores, cost, INITIAL_PRIOR));
  for (let pass = 0; pass < FITTED_PRIOR.passes && phrases.length > 0; pass++) {
    const { minMs, maxMs, scale } = FITTED_PRIOR;
    const medianMs = clamp(Math.exp(mean(phrases.map((phrase) => Math.log(getSpanDuration(phrase))))), minMs, maxMs);
    phrases = backtrackPhrases(computeBackpointers(scores, cost, { medianMs, scale }));
  }
  return phrases
    .map((phrase) => ({ ...phrase, end: Math.min(phrase.end, video.durationMs) }))
    .filter((phrase) => !isSignerIdle(video, phrase));
}
