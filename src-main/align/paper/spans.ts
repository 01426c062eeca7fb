import type { CueToAlign, SpanPrediction } from '../../../src-shared/alignment';
import { clamp, sum } from '../../../src-shared/numbers';
import { shiftSpan, getSpanDuration, type Span } from '../../../src-shared/span';
import { postprocessSpans } from '../postprocess-spans';
import { ACTIVE_FRAME_THRESHOLD, alignCurvesWithDtw, type CueCurve } from './dtw';
import { ROW_MS } from './window';

/** A cue whose DTW span is shorter than this fraction of its prior counts as undetected. */
const MIN_DURATION_RATIO = 0.3;

/** The paper's DTW, except that undetected cues are excluded from it and shifted by the local lag. */
export function decodeSpansFromCurves(
  cues: CueToAlign[],
  curves: (CueCurve | undefined)[],
  durationMs: number,
): SpanPrediction[] {
  const active = curves.flatMap((curve, index) =>
    curve?.probabilities.some((p) => p >= ACTIVE_FRAME_THRESHOLD) ? { curve, index } : [],
  );
  const detectedSpans = new Array<Span | undefined>(cues.length);
  alignCurvesWithDtw(active.map(({ curve }) => curve))?.forEach((warped, position) => {
    const { curve, index } = active[position];
    const span = findMaxScoreSubspan(curve, warped);
    if (
      getSpanDuration(span) >=
      MIN_DURATION_RATIO * Math.min(getSpanDuration(curve.prior), curve.probabilities.length * ROW_MS)
    )
      detectedSpans[index] = span;
  });
  return postprocessSpans(cues, detectedSpans, durationMs).map((span, index) => {
    const curve = detectedSpans[index] && curves[index];
    return { ...span, confidence: cues[index].fixed ? 1 : curve ? computeSoftIou(curve, span) : 0 };
  });
}

function getStepRange({ windowStart, probabilities }: CueCurve, span: Span): number[] {
  return [span.start, span.end].map((ms) => clamp(Math.ceil((ms - windowStart) / ROW_MS), 0, probabilities.length));
}

/** The DTW gives a cue every active frame up to the next cue, so an isolated false positive would lengthen it. */
function findMaxScoreSubspan(curve: CueCurve, span: Span): Span {
  const [first, end] = getStepRange(curve, span);
  let best = { start: first, end: first, gain: 0 };
  let run = { start: first, gain: 0 };
  for (let step = first; step < end; step++) {
    if (run.gain <= 0) run = { start: step, gain: 0 };
    run.gain += curve.probabilities[step] - ACTIVE_FRAME_THRESHOLD / 2;
    if (run.gain > best.gain) best = { ...run, end: step + 1 };
  }
  return shiftSpan({ start: best.start * ROW_MS, end: best.end * ROW_MS }, curve.windowStart);
}

/** The IoU of `span` and a probability curve. */
function computeSoftIou(curve: CueCurve, span: Span): number {
  const [first, end] = getStepRange(curve, span);
  const intersection = sum(curve.probabilities.subarray(first, end));
  return intersection / (sum(curve.probabilities) + end - first - intersection);
}
