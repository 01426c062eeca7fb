import { clamp, sum } from '../../../src-shared/numbers';
import type { Span } from '../../../src-shared/span';
import { computeSpanIou } from '../metrics';
import type { SentencePosterior } from './forward-backward';
import { CELL_MS, LAG_COUNT } from './lag-grid';

/** The distribution of one edge over the cells of its window. */
export interface EdgeDistribution {
  windowStart: number;
  probabilities: Float32Array;
}

export interface DecodedSpan {
  span: Span;
  start: EdgeDistribution;
  end: EdgeDistribution;
  /** The posterior probability that `span` matches the signing, given that it is signed. Not calibrated. */
  matchProbability: number;
  skipProbability: number;
  /** The probability that the prior is already timed to the signing. */
  alignedProbability: number;
  regimeProbabilities: Float32Array;
}

/** A match is an IoU of 0.5. This ramp around it allows for the grid and for the error of true times. */
const MATCH_IOU = { min: 0.35, max: 0.65 };

const REFINEMENT = { stepMs: 100, maxRounds: 4, minGain: 0.005, maxProbability: 0.9 };

function computeMedianTime({ windowStart, probabilities }: EdgeDistribution): number {
  let index = 0;
  let below = 0;
  while (index < LAG_COUNT - 1 && below + probabilities[index] < 0.5) below += probabilities[index++];
  return Math.round(windowStart + CELL_MS * (index - 0.5 + clamp((0.5 - below) / probabilities[index] || 0, 0, 1)));
}

/** Moves the edges of an uncertain `span` in small steps while that makes a match more probable. This mostly lengthens short cues. */
function refineSpan(
  span: Span,
  computeMatchProbability: (span: Span) => number,
): Pick<DecodedSpan, 'span' | 'matchProbability'> {
  let best = { span, matchProbability: computeMatchProbability(span) };
  for (let round = 0; round < REFINEMENT.maxRounds && best.matchProbability < REFINEMENT.maxProbability; round++) {
    const before = best;
    for (const edge of ['start', 'end'] as const) {
      for (const direction of [-1, 1]) {
        const moved = { ...best.span, [edge]: best.span[edge] + direction * REFINEMENT.stepMs };
        const matchProbability = computeMatchProbability(moved);
        if (matchProbability > best.matchProbability + REFINEMENT.minGain) best = { span: moved, matchProbability };
      }
    }
    if (best === before) break;
  }
  return best;
}

/** Takes the median of each edge and refines the span, or takes `prior` if that is probably right already. */
export function decodeSpan(prior: Span, posterior: SentencePosterior): DecodedSpan {
  const { factors, spans, skipProbability, regimeProbabilities } = posterior;
  const { windowStarts } = factors;
  const total = sum(spans.map(({ probability }) => probability));
  const [start, end] = (['start', 'end'] as const).map((edge) => {
    const probabilities = new Float32Array(LAG_COUNT);
    for (const span of spans) probabilities[span[edge]] += span.probability / total;
    return { windowStart: windowStarts[edge], probabilities };
  });
  const alignedProbability = regimeProbabilities[regimeProbabilities.length - 1];
  const computeMatchProbability = (span: Span) => {
    let probability = 0;
    const candidate = { start: 0, end: 0 };
    for (const likely of spans) {
      candidate.start = windowStarts.start + likely.start * CELL_MS;
      candidate.end = windowStarts.end + likely.end * CELL_MS;
      const ramp = (computeSpanIou(span, candidate) - MATCH_IOU.min) / (MATCH_IOU.max - MATCH_IOU.min);
      probability += (clamp(ramp, 0, 1) * likely.probability) / total;
    }
    return probability;
  };
  const best =
    alignedProbability > 0.5 || spans.length === 0
      ? { span: prior, matchProbability: computeMatchProbability(prior) }
      : refineSpan({ start: computeMedianTime(start), end: computeMedianTime(end) }, computeMatchProbability);
  return { ...best, start, end, skipProbability, alignedProbability, regimeProbabilities };
}
