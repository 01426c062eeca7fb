import type { CueEvidence } from '../../../src-shared/alignment';
import { STEP_MS } from '../../../src-shared/track';
import { cumulativeSum, interpolateAtTime } from '../evidence/evidence';
import type { AlignedSentence } from './align';
import { CELL_MS } from './lag-grid';

const MIN_PROBABILITY = 0.01;

/** Returns, per step, the probability that the sentence of cue `index` has started and has not ended. */
export function computeProbabilityCurve(sentences: AlignedSentence[], index: number): Omit<CueEvidence, 'words'> {
  const decision = sentences.find(({ cues }) => cues.includes(index))?.decision;
  if (!decision) return { curve: new Float32Array(), curveStart: 0 };
  const { start, end, skipProbability } = decision;
  const [startCdf, endCdf] = [start, end].map(({ probabilities }) => cumulativeSum(probabilities));
  const evaluateCdf = (cdf: Float64Array, timeMs: number) => interpolateAtTime(cdf, timeMs + CELL_MS / 2, CELL_MS);

  const curveStart = start.windowStart + CELL_MS * (startCdf.findIndex((total) => total > MIN_PROBABILITY) - 2);
  const curveEnd = end.windowStart + CELL_MS * (endCdf.findLastIndex((total) => total < 1 - MIN_PROBABILITY) + 2);
  const curve = Float32Array.from({ length: Math.max(0, (curveEnd - curveStart) / STEP_MS) }, (_, step) => {
    const time = curveStart + step * STEP_MS;
    const inside = evaluateCdf(startCdf, time - start.windowStart) - evaluateCdf(endCdf, time - end.windowStart);
    return (1 - skipProbability) * Math.max(0, inside);
  });
  return { curve, curveStart };
}
