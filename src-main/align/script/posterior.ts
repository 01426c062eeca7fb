import type { CueEvidence } from '../../../src-shared/alignment';
import { clamp, sum } from '../../../src-shared/numbers';
import type { Span } from '../../../src-shared/span';
import { computeSpanIou } from '../metrics';
import type { WeightedSpan } from './forward-backward';
import { CELL_MS, STEPS_PER_CELL } from './grid';

export interface CuePosterior {
  /** The posterior median of each edge. Undefined if the cue is probably not signed. */
  span?: Span;
  /** Probability that `span` is correct. */
  confidence: number;
  /** Of the log duration in seconds. `weight` is the probability that the cue is signed. */
  duration: { mean: number; variance: number; weight: number };
}

/** Correctness rises linearly from 0 to 1 between these IoU values. */
const IOU_RAMP = { wrong: 0.4, right: 0.7 };
/** Allows for errors outside the model, such as sentences signed in another order. */
const MAX_CONFIDENCE = 0.97;
const MIN_SIGNED_PROBABILITY = 0.2;
const MIN_CURVE_PROBABILITY = 1e-5;

function getMedianMs(spans: WeightedSpan[], edge: keyof Span, total: number): number {
  const first = spans.reduce((min, span) => Math.min(min, span[edge]), Infinity);
  const histogram = new Float64Array(spans.reduce((max, span) => Math.max(max, span[edge]), 0) - first + 1);
  for (const span of spans) histogram[span[edge] - first] += span.probability / total;
  let [offset, cumulative] = [0, 0];
  while (cumulative + histogram[offset] < 0.5) cumulative += histogram[offset++];
  return Math.round(CELL_MS * (first + offset - 0.5 + (0.5 - cumulative) / histogram[offset]));
}

export function summarizePosterior(spans: WeightedSpan[]): CuePosterior {
  const getExpectation = (getValue: (span: Span) => number): number =>
    sum(spans.map((span) => span.probability * getValue(span)));
  const weight = getExpectation(() => 1);
  if (weight < MIN_SIGNED_PROBABILITY) return { confidence: 0, duration: { mean: 0, variance: 0, weight: 0 } };
  const span = { start: getMedianMs(spans, 'start', weight), end: getMedianMs(spans, 'end', weight) };
  const gridSpan = { start: span.start / CELL_MS, end: span.end / CELL_MS };
  const getLogSeconds = ({ start, end }: Span): number => Math.log(((end - start) * CELL_MS) / 1000);
  const mean = getExpectation(getLogSeconds) / weight;
  const variance = getExpectation((other) => (getLogSeconds(other) - mean) ** 2) / weight;
  const correctness = getExpectation((other) =>
    clamp((computeSpanIou(gridSpan, other) - IOU_RAMP.wrong) / (IOU_RAMP.right - IOU_RAMP.wrong), 0, 1),
  );
  return { span, confidence: MAX_CONFIDENCE * Math.min(1, correctness), duration: { mean, variance, weight } };
}

/** Returns the probability, at each step, that the cue is being signed. */
export function computeCueCurve(spans: WeightedSpan[]): Omit<CueEvidence, 'words'> {
  const likely = spans.filter(({ probability }) => probability > MIN_CURVE_PROBABILITY);
  if (likely.length === 0) return { curve: new Float32Array(), curveStart: 0 };
  const first = likely[0].start;
  const curve = new Float32Array(STEPS_PER_CELL * (likely.reduce((max, { end }) => Math.max(max, end), 0) - first));
  for (const { start, end, probability } of likely) {
    for (let step = STEPS_PER_CELL * (start - first); step < STEPS_PER_CELL * (end - first); step++)
      curve[step] += probability;
  }
  return { curve, curveStart: first * CELL_MS };
}
