import { clamp, sigmoid } from '../../src-shared/numbers';

/** Fits `sigmoid(intercept + slope * logit(confidence))` to lists of `{ confidence, missed }`. Each list counts equally. */
export function fitPlattScaling(sets) {
  const samples = sets.flatMap((cues) =>
    cues.map(({ confidence, missed }) => {
      const limited = clamp(confidence, 0.002, 0.998);
      return {
        logit: Math.log(limited / (1 - limited)),
        target: Number(!missed),
        weight: 1 / cues.length / sets.length,
      };
    }),
  );
  let [slope, intercept] = [1, 0];
  for (let step = 0; step < 5000; step++) {
    let [slopeGradient, interceptGradient] = [0, 0];
    for (const { logit, target, weight } of samples) {
      const error = weight * (sigmoid(intercept + slope * logit) - target);
      slopeGradient += error * logit;
      interceptGradient += error;
    }
    slope -= 0.3 * slopeGradient;
    intercept -= interceptGradient;
  }
  return { slope: Number(slope.toFixed(2)), intercept: Number(intercept.toFixed(2)) };
}
