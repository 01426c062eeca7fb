import { lowerBound, roundHalfEven } from '../../../src-shared/numbers';
import type { Span } from '../../../src-shared/span';
import { FRAME_MS, FRAMES_PER_ROW, getSpanMidpoint, ROW_MS } from './window';

/** A frame is included in the DTW if some cue has at least this probability there. */
export const ACTIVE_FRAME_THRESHOLD = 0.4;

/** The probability that a cue is being signed, in steps of 160 ms from `windowStart`. */
export interface CueCurve {
  prior: Span;
  windowStart: number;
  probabilities: Float32Array;
}

/**
 * The paper's DTW: assigns the active frames to the cues, in the order of their priors, maximising the summed
 * probability. Returns undefined if there are fewer sampled frames than cues.
 */
export function alignCurvesWithDtw(curves: CueCurve[]): Span[] | undefined {
  const order = [...curves.keys()].sort((a, b) => getSpanMidpoint(curves[a].prior) - getSpanMidpoint(curves[b].prior));
  const ordered = order.map((index) => curves[index]);
  const samples = sampleActiveFrames(ordered);
  if (samples.length < curves.length) return undefined;

  const bands = findBands(ordered, samples);
  const startFlags = fillBands(ordered, samples, bands);
  const spans = new Array<Span>(curves.length);
  for (let cue = curves.length - 1, last = samples.length - 1; cue >= 0; cue--) {
    const first = bands[cue].start + startFlags[cue].lastIndexOf(1, last - bands[cue].start);
    spans[order[cue]] = {
      start: Math.max(samples[first] * FRAME_MS - ROW_MS / 2, 0),
      end: samples[last] * FRAME_MS + ROW_MS / 2,
    };
    last = first - 1;
  }
  return spans;
}

function getFrameRange({ windowStart, probabilities }: CueCurve): Span {
  const start = roundHalfEven(windowStart / FRAME_MS);
  return { start, end: start + probabilities.length * FRAMES_PER_ROW };
}

/** Every fourth of the frames at which some cue is active. */
function sampleActiveFrames(curves: CueCurve[]): Int32Array {
  const active = new Set<number>();
  for (const curve of curves) {
    const { start, end } = getFrameRange(curve);
    for (let frame = Math.max(start, 0); frame < end; frame++) {
      if (curve.probabilities[Math.floor((frame - start) / FRAMES_PER_ROW)] >= ACTIVE_FRAME_THRESHOLD)
        active.add(frame);
    }
  }
  return Int32Array.from(active)
    .sort()
    .filter((_, index) => index % FRAMES_PER_ROW === 0);
}

/**
 * The samples that each cue can take on a best path: its own window, and as far beyond as its neighbours can push it.
 * Leaving out the rest of the table makes the cost linear in the episode.
 */
function findBands(curves: CueCurve[], samples: Int32Array): Span[] {
  const bands = curves.map(getFrameRange).map(({ start, end }) => ({
    start: lowerBound(samples, start) - 1,
    end: lowerBound(samples, end) + 1,
  }));
  for (let cue = 1; cue < bands.length; cue++) bands[cue].end = Math.max(bands[cue].end, bands[cue - 1].end + 1);
  for (let cue = bands.length - 2; cue >= 0; cue--) {
    bands[cue].start = Math.min(bands[cue].start, bands[cue + 1].start - 1);
  }
  return bands.map(({ start, end }, cue) => ({
    start: Math.max(start, cue),
    end: Math.min(end, samples.length - (bands.length - 1 - cue)),
  }));
}

/** For each cue and each sample of its band: 1 if the cheapest path to there has the cue begin at that sample. */
function fillBands(curves: CueCurve[], samples: Int32Array, bands: Span[]): Uint8Array[] {
  let previous = { start: -1, costs: Float64Array.of(0) };
  return curves.map((curve, cue) => {
    const { start, end } = bands[cue];
    const firstFrame = getFrameRange(curve).start;
    const costs = new Float64Array(end - start);
    const startFlags = new Uint8Array(end - start);
    for (let offset = 0; offset < costs.length; offset++) {
      const beginCost = previous.costs[start + offset - 1 - previous.start] ?? Infinity;
      const continueCost = costs[offset - 1] ?? Infinity;
      const probability = curve.probabilities[Math.floor((samples[start + offset] - firstFrame) / FRAMES_PER_ROW)] ?? 0;
      costs[offset] = 1 - probability + Math.min(beginCost, continueCost);
      startFlags[offset] = Number(beginCost <= continueCost);
    }
    previous = { start, costs };
    return startFlags;
  });
}
