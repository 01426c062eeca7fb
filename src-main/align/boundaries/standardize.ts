import { clamp } from '../../../src-shared/numbers';
import { hasSigner, type NormalizedPoseSequence } from '../../encoders/normalize-poses';
import { measureMotion } from '../evidence/motion';

/** One value of each for every feature. */
export interface FeatureStats {
  means: Float64Array;
  stdDevs: Float64Array;
}

const MAX_Z_SCORE = 3;
/** Added to every variance, so that a feature that is constant in a video is not amplified to noise. */
const VARIANCE_FLOOR = 0.04;

/** Statistics of `features` [steps, featureDim] over the signing alone, so that the amount of rest does not change them. */
export function computeFeatureStats(
  poses: NormalizedPoseSequence,
  features: Float32Array,
  featureDim: number,
): FeatureStats {
  const { activity } = measureMotion(poses);
  const [sums, squareSums] = [0, 1].map(() => new Float64Array(featureDim));
  let totalWeight = Number.EPSILON;
  activity.forEach((weight, step) => {
    totalWeight += weight;
    for (let feature = 0; feature < featureDim; feature++) {
      const value = features[step * featureDim + feature];
      sums[feature] += weight * value;
      squareSums[feature] += weight * value ** 2;
    }
  });
  const means = sums.map((total) => total / totalWeight);
  const stdDevs = means.map((mean, feature) =>
    Math.sqrt(squareSums[feature] / totalWeight - mean ** 2 + VARIANCE_FLOOR),
  );
  return { means, stdDevs };
}

/** Replaces `features` by their z-scores in place. Steps without a signer stay zero. */
export function standardizeFeatures(
  poses: NormalizedPoseSequence,
  features: Float32Array,
  { means, stdDevs }: FeatureStats,
): void {
  for (let step = 0; step < poses.steps; step++) {
    if (!hasSigner(poses, step)) continue;
    for (let feature = 0, offset = step * means.length; feature < means.length; feature++, offset++)
      features[offset] = clamp((features[offset] - means[feature]) / stdDevs[feature], -MAX_Z_SCORE, MAX_Z_SCORE);
  }
}
