import { quantile, sigmoid } from '../../../src-shared/numbers';
import { getSpanDuration, type Span } from '../../../src-shared/span';
import { STEP_MS } from '../../../src-shared/track';
import { createWindowMean } from '../evidence/motion';

/** Levels are compared with the loudest in this many steps on each side. Speech is within `SPEECH_RANGE_DB` of that. */
const PEAK_RADIUS_STEPS = 50;
const SPEECH_RANGE_DB = 12;
const SOFTNESS_DB = 2;
/** The loudness of the programme is this quantile of all levels. A local peak counts as no lower than this many dB below. */
const LOUDNESS = { quantile: 0.9, maxDropDb: 10 };
/** An edge moves up to `radiusSteps` to a change in activity of `minContrast` or more, less `costPerStep` of distance. */
const SNAP = { radiusSteps: 5, windowSteps: 3, minContrast: 0.4, costPerStep: 0.08 };

/** Returns, for each step, how likely it is speech and not a pause: from 0 to 1. */
export function estimateSpeechActivity(levelsDb: Float32Array): Float32Array {
  const minPeakDb = quantile(levelsDb, LOUDNESS.quantile) - LOUDNESS.maxDropDb;
  const blockPeaks = Array.from({ length: Math.ceil(levelsDb.length / PEAK_RADIUS_STEPS) }, (_, block) =>
    Math.max(
      minPeakDb,
      ...levelsDb.subarray(Math.max(0, block - 1) * PEAK_RADIUS_STEPS, (block + 2) * PEAK_RADIUS_STEPS),
    ),
  );
  return levelsDb.map((level, step) =>
    sigmoid((level - blockPeaks[Math.floor(step / PEAK_RADIUS_STEPS)] + SPEECH_RANGE_DB) / SOFTNESS_DB),
  );
}

/** Returns a function that moves the edges of a span to the nearest start and end of speech, where there is a pause. */
export function createSpeechSnapper(activity: Float32Array): (span: Span) => Span {
  const meanActivity = createWindowMean(activity);
  const snapEdge = (timeMs: number, sign: number) => {
    let best = { timeMs, score: SNAP.minContrast };
    for (let distance = -SNAP.radiusSteps; distance <= SNAP.radiusSteps; distance++) {
      const step = Math.round(timeMs / STEP_MS) + distance;
      const rise = meanActivity(step, 0, SNAP.windowSteps) - meanActivity(step, -SNAP.windowSteps, 0);
      const score = sign * rise - SNAP.costPerStep * Math.abs(distance);
      if (score > best.score) best = { timeMs: step * STEP_MS, score };
    }
    return best.timeMs;
  };
  return (span) => {
    const snapped = { start: snapEdge(span.start, 1), end: snapEdge(span.end, -1) };
    return getSpanDuration(snapped) >= getSpanDuration(span) / 2 ? snapped : span;
  };
}
