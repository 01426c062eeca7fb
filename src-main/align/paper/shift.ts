import { mean, median } from '../../../src-shared/numbers';
import { MEAN_LAGS_MS } from '../global/lag-grid';
import type { PaperNetwork, CueQueryWithPrior } from './curves';
import type { PaperVideo } from './model';
import { decodeSpansFromCurves } from './spans';
import { getSpanMidpoint, PAPER_SHIFT_MS } from './window';

/** A long episode is sampled as this many runs of consecutive cues. */
const SAMPLE_RUN_COUNT = 5;
const RUN_LENGTH = 16;
/** Confidence penalty per millisecond of median residual between the spans and the shifted priors. */
const RESIDUAL_PENALTY_PER_MS = 0.05 / 1000;

/**
 * Returns the lag, in ms, to apply to an episode's priors. The paper uses BOBSL's mean. The compact network tries each
 * second from -3 to 8 s, and takes the one with the highest mean confidence of the DTW spans.
 */
export async function estimateShift(
  network: PaperNetwork,
  video: PaperVideo,
  cues: CueQueryWithPrior[],
  signal?: AbortSignal,
): Promise<number> {
  const { size, weakOnly } = network.config;
  // With no spotted words, a network trained only on speech times is equally confident at every lag.
  const isUnidentifiable = weakOnly && cues.every(({ entries }) => entries.length === 0);
  if (size === 'paper' || isUnidentifiable || cues.length === 0) return PAPER_SHIFT_MS;
  const runStride = Math.max(Math.ceil(cues.length / SAMPLE_RUN_COUNT), RUN_LENGTH);
  const sample = cues.filter((_, index) => index % runStride < RUN_LENGTH);
  // If no shift scores above 0, the shift is 0.
  let best = { score: 0, shiftMs: 0 };
  for (const shift of MEAN_LAGS_MS) {
    const curves = await network.predictCurves(video, sample, shift, { signal });
    const spans = decodeSpansFromCurves(
      curves.map(({ prior }) => ({ prior, text: '' })),
      curves,
      video.durationMs,
    );
    const residualMs = median(spans.map((span, index) => getSpanMidpoint(span) - getSpanMidpoint(curves[index].prior)));
    const score = mean(spans.map(({ confidence = 0 }) => confidence)) - RESIDUAL_PENALTY_PER_MS * Math.abs(residualMs);
    if (score > best.score) best = { score, shiftMs: Math.round(shift + residualMs) };
  }
  return best.shiftMs;
}
