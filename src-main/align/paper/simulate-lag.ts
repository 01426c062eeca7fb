import type { SeededRandom } from '../../../src-shared/random';
import type { Span } from '../../../src-shared/span';

/** A live interpreter's lag is skewed: a shifted log-normal with its mode near 1 s, and 95% from 0.6 to 4.1 s. */
const LAG = { minMs: 400, scaleMs: 950, logStdDev: 0.7 };
/** After a pause in the speech the interpreter has caught up, and starts with little variation. */
const LAG_AFTER_PAUSE = { probability: 0.3, meanMs: 1050, stdDevMs: 300 };
const MIN_SPEECH_MS = 300;

export const MEDIAN_LAG_MS = LAG.minMs + LAG.scaleMs;

const sampleLag = (deviate: number): number => LAG.minMs + LAG.scaleMs * Math.exp(LAG.logStdDev * deviate);

/** Samples when the sentence that is signed during `signed` was spoken. The lags of a short one's edges are alike. */
export function simulateSpeechSpan(signed: Span, random: SeededRandom): Span {
  const startDeviate = random.normal();
  const isAfterPause = random.nextBoolean(LAG_AFTER_PAUSE.probability);
  const correlation = Math.exp(-(signed.end - signed.start) / 3000);
  const endDeviate = random.normal(correlation * startDeviate, Math.sqrt(1 - correlation ** 2));
  const { meanMs, stdDevMs } = LAG_AFTER_PAUSE;
  const start = signed.start - (isAfterPause ? meanMs + stdDevMs * startDeviate : sampleLag(startDeviate));
  return { start, end: Math.max(start + MIN_SPEECH_MS, signed.end - sampleLag(endDeviate)) };
}
