import { createChainMethod } from '../../src-main/align/chain-method';
import { SeededRandom } from '../../src-shared/random';
import { shiftSpan } from '../../src-shared/span';
import { STEP_MS, VALUES_PER_FRAME } from '../../src-shared/track';

export const containsTime = (span, time) => span.start <= time && time < span.end;

/** Sentences of uneven duration with pauses between them, and speech that leads by about `getLagMs(time)`. */
export function createEpisode(count, getLagMs, seed = 1) {
  const random = new SeededRandom(seed);
  let time = 12_000;
  const truths = Array.from({ length: count }, () => {
    const start = Math.round(time + random.uniform(500, 3000));
    time = Math.round(start + random.uniform(1500, 7000));
    return { start, end: time };
  });
  const cues = truths.map((truth, i) => ({
    prior: shiftSpan(truth, -Math.round(getLagMs(truth.start) + random.uniform(-240, 240))),
    text: `Sentence ${i}.`,
  }));
  return { truths, cues, durationMs: time + 12_000 };
}

export const sampleSteps = (durationMs, getValue) =>
  Float32Array.from({ length: Math.ceil(durationMs / STEP_MS) }, (_, step) => getValue(step * STEP_MS));

/** A video whose only evidence is that the hands are up during `truths`. There is no signer during `noSigner`. */
export function createVideo({ truths, durationMs, speechActivity, speechSync, noSigner = { start: 0, end: 0 } }) {
  const activity = sampleSteps(durationMs, (time) =>
    Number(!containsTime(noSigner, time) && truths.some((truth) => containsTime(truth, time))),
  );
  const points = new Float32Array(activity.length * VALUES_PER_FRAME);
  points.fill(
    NaN,
    Math.ceil(noSigner.start / STEP_MS) * VALUES_PER_FRAME,
    Math.ceil(noSigner.end / STEP_MS) * VALUES_PER_FRAME,
  );
  return {
    durationMs,
    speechActivity,
    speechSync,
    poses: { steps: activity.length, points },
    motion: { activity, speed: activity.map(() => 0) },
    getSignerCoverage: (span) => (containsTime(noSigner, (span.start + span.end) / 2) ? 0 : 1),
  };
}

export function createMethod(episode) {
  return createChainMethod(createVideo(episode), {
    boundarySignals: [],
    getLexicons: async () => [],
    isSignersLexicon: async () => false,
    getProviders: () => [],
  });
}

export const alignEpisode = (episode, options) => createMethod(episode).alignCues(episode.cues, episode.cues, options);
