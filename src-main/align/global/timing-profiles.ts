import { sum } from '../../../src-shared/numbers';
import { lagToIndex } from './lag-grid';

/**
 * A generative model of how one kind of signer follows the speech. Times are in seconds. An edge's deviation is its lag
 * minus the mean lag, and has a Student's t distribution that depends on the deviation of the edge before it.
 */
export interface TimingProfile {
  /** Prior probability. */
  probability: number;
  /** The mean lags to consider, and the center and scale of their prior. */
  meanLag: { min: number; max: number; step: number; center: number; scale: number };
  /** The most that an edge can lie before and after the mean lag. */
  radius: { before: number; after: number };
  /** The end of a sentence, given its start. */
  end: {
    /** With the start's deviation. It decays with the sentence's duration, by the time constant `decay`. */
    correlation: number;
    decay: number;
    /** The mean deviation, and its gain per second of speech, of the pause that follows, and of excess text. */
    mean: number;
    perSecond: number;
    perPauseSecond: number;
    perTextSecond: number;
    /** The scale is `scale + scalePerRootSecond * sqrt(duration)`. */
    scale: number;
    scalePerRootSecond: number;
  };
  /** The start of a sentence, given the previous end. A signer who is still busy starts as soon as that one ends. */
  start: {
    /** With the previous end's deviation. It decays with the pause in the speech, by the time constant `decay`. */
    correlation: number;
    decay: number;
    mean: number;
    scale: number;
    scalePerPauseSecond: number;
    /** The probability of starting at the previous end even when not busy. It decays with `contactDecay`. */
    contactProbability: number;
    contactDecay: number;
  };
}

/** Subtitles that are already timed to the signing. */
export const ALIGNED_PROFILE: TimingProfile = {
  probability: 0.15,
  meanLag: { min: 0, max: 0, step: 1, center: 0, scale: 1 },
  radius: { before: 1.6, after: 1.6 },
  end: {
    correlation: 0,
    decay: 1,
    mean: 0,
    perSecond: 0,
    perPauseSecond: 0,
    perTextSecond: 0,
    scale: 0.2,
    scalePerRootSecond: 0,
  },
  start: {
    correlation: 0,
    decay: 1,
    mean: 0,
    scale: 0.2,
    scalePerPauseSecond: 0,
    contactProbability: 0,
    contactDecay: 1,
  },
};

export const TIMING_PROFILES: TimingProfile[] = [
  // A live interpreter who keeps close to the speech.
  {
    probability: 0.25,
    meanLag: { min: -1, max: 6, step: 0.5, center: 1.4, scale: 1 },
    radius: { before: 3, after: 5 },
    end: {
      correlation: 0.45,
      decay: 30,
      mean: 0.45,
      perSecond: 0,
      perPauseSecond: -0.15,
      perTextSecond: 0.05,
      scale: 0.12,
      scalePerRootSecond: 0.3,
    },
    start: {
      correlation: 0.7,
      decay: 1,
      mean: 0,
      scale: 0.3,
      scalePerPauseSecond: 0.03,
      contactProbability: 0.1,
      contactDecay: 5,
    },
  },
  // A live interpreter who waits for more of each sentence.
  {
    probability: 0.15,
    meanLag: { min: -2, max: 7, step: 1, center: 1.8, scale: 1.5 },
    radius: { before: 4, after: 5.6 },
    end: {
      correlation: 0.7,
      decay: 25,
      mean: 0.5,
      perSecond: -0.03,
      perPauseSecond: 0,
      perTextSecond: 0.1,
      scale: 0.2,
      scalePerRootSecond: 0.36,
    },
    start: {
      correlation: 0.85,
      decay: 1.5,
      mean: -0.1,
      scale: 0.55,
      scalePerPauseSecond: 0.05,
      contactProbability: 0.15,
      contactDecay: 5,
    },
  },
  // A studio signer who knows the text, and is as often early as late.
  {
    probability: 0.3,
    meanLag: { min: -3, max: 3, step: 0.75, center: 0.4, scale: 1.2 },
    radius: { before: 5, after: 5 },
    end: {
      correlation: 0.68,
      decay: 10,
      mean: 0.1,
      perSecond: -0.05,
      perPauseSecond: 0,
      perTextSecond: 0.19,
      scale: 0.1,
      scalePerRootSecond: 0.36,
    },
    start: {
      correlation: 0.4,
      decay: 3,
      mean: -0.3,
      scale: 1.2,
      scalePerPauseSecond: 0.2,
      contactProbability: 0.35,
      contactDecay: 1,
    },
  },
  // A signer whose lag drifts by seconds.
  {
    probability: 0.15,
    meanLag: { min: -3, max: 8, step: 1, center: 2, scale: 2.8 },
    radius: { before: 5.6, after: 5.6 },
    end: {
      correlation: 0.95,
      decay: 30,
      mean: 0.8,
      perSecond: -0.12,
      perPauseSecond: 0.3,
      perTextSecond: 0.17,
      scale: 0.2,
      scalePerRootSecond: 0.21,
    },
    start: {
      correlation: 1,
      decay: 2.5,
      mean: -0.2,
      scale: 0.9,
      scalePerPauseSecond: 0,
      contactProbability: 0.05,
      contactDecay: 5,
    },
  },
  ALIGNED_PROFILE,
];

/** A timing profile with one mean lag. The chain infers which regime holds in each part of an episode. */
export interface LagRegime {
  profileIndex: number;
  meanLagMs: number;
  /** Its edges have lag indexes in [from, to). */
  from: number;
  to: number;
  /** Prior probability. */
  probability: number;
}

/** The regimes of each profile are adjacent, by ascending `meanLagMs`. The last is that of `ALIGNED_PROFILE`. */
export const LAG_REGIMES: LagRegime[] = TIMING_PROFILES.flatMap(({ probability, meanLag, radius }, profileIndex) => {
  const { min, max, step, center, scale } = meanLag;
  const lags = Array.from({ length: (max - min) / step + 1 }, (_, i) => min + i * step);
  const densities = lags.map((lag) => (1 + ((lag - center) / scale) ** 2 / 4) ** -2.5);
  return lags.map((lag, i) => ({
    profileIndex,
    meanLagMs: 1000 * lag,
    from: lagToIndex(1000 * (lag - radius.before)),
    to: lagToIndex(1000 * (lag + radius.after)) + 1,
    probability: (probability * densities[i]) / sum(densities),
  }));
});
