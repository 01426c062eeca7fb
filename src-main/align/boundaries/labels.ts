import type { CueToAlign } from '../../../src-shared/alignment';
import { clamp } from '../../../src-shared/numbers';
import type { Span } from '../../../src-shared/span';
import { STEP_MS } from '../../../src-shared/track';
import type { NormalizedPoseSequence } from '../../encoders/normalize-poses';
import type { BoundaryScores } from '../evidence/evidence';
import { findSentences } from '../sentences';

export interface LabelledCue extends Pick<CueToAlign, 'prior' | 'text' | 'signed'> {
  /** The ground-truth signing span, if annotated. */
  truth?: Span;
}

/** The sign-level labels are auxiliary targets, which only a teacher model provides. */
export interface BoundaryLabels extends BoundaryScores {
  signStart?: Float32Array;
  signInside?: Float32Array;
}

export interface BoundaryExample {
  poses: NormalizedPoseSequence;
  labels: BoundaryLabels;
  /** Relative sampling weight of its steps. Defaults to 1. */
  weight?: number;
}

/** Edge labels are Gaussians with this standard deviation, which matches the precision of human annotation. */
export const EDGE_SIGMA_STEPS = 2;
export const EDGE_RADIUS_STEPS = 3 * EDGE_SIGMA_STEPS;

export const isMidSentence = ({ inside, start, end }: BoundaryScores, step: number): boolean =>
  inside[step] > 0.8 && start[step] < 0.1 && end[step] < 0.1;

/** Raises `labels` to a Gaussian of height `peak` about `edgeStep`. */
export function addEdgeLabel(labels: Float32Array, edgeStep: number, peak = 1): void {
  const last = Math.min(labels.length - 1, edgeStep + EDGE_RADIUS_STEPS);
  for (let step = Math.max(0, edgeStep - EDGE_RADIUS_STEPS); step <= last; step++)
    labels[step] = Math.max(labels[step] || 0, peak * Math.exp(-0.5 * ((step - edgeStep) / EDGE_SIGMA_STEPS) ** 2));
}

/** Returns per-step targets in [0, 1], and NaN where the surrounding cues have no ground truth. */
export function createBoundaryLabels(cues: LabelledCue[], steps: number): BoundaryScores {
  const [inside, start, end] = [0, 1, 2].map(() => new Float32Array(steps).fill(NaN));
  const toStep = (time: number) => clamp(Math.round(time / STEP_MS), 0, steps);
  const spans = findSentences(cues).map(({ cues: members }) => {
    const [first, last] = [cues[members[0]].truth, cues[members[members.length - 1]].truth];
    return first && last && { start: toStep(first.start), end: toStep(last.end) };
  });

  spans.forEach((span, i) => {
    if (!span) return;
    const from = i === 0 ? 0 : (spans[i - 1]?.end ?? span.start);
    const to = i === spans.length - 1 ? steps : span.end;
    for (const labels of [inside, start, end]) labels.fill(0, Math.min(from, span.start), to);
  });
  for (const span of spans) {
    if (!span) continue;
    inside.fill(1, span.start, span.end);
    addEdgeLabel(start, span.start);
    addEdgeLabel(end, span.end);
  }
  return { inside, start, end };
}
