import type { FloatTensor, Weights } from '../../nn/tensor';

const MIN_STD_DEV = 1e-4;

/**
 * Returns the mean and standard deviation [featureDim] of the features. Most of the frame is static, so a network
 * trained on little video learns the signing only from standardised features.
 */
export async function computeFeatureStats(
  clips: AsyncIterable<FloatTensor> | FloatTensor[],
  featureDim: number,
): Promise<Weights> {
  const [sums, squareSums] = [new Float64Array(featureDim), new Float64Array(featureDim)];
  let steps = 0;
  for await (const { data, shape } of clips) {
    steps += shape[0];
    data.forEach((value, index) => {
      sums[index % featureDim] += value;
      squareSums[index % featureDim] += value ** 2;
    });
  }
  const variance = (square: number, index: number) => Math.max(square / steps - (sums[index] / steps) ** 2, 0);
  return {
    feature_mean: { data: Float32Array.from(sums, (total) => total / steps), shape: [featureDim] },
    feature_deviation: {
      data: Float32Array.from(squareSums.map(variance), (value) => Math.sqrt(value) + MIN_STD_DEV),
      shape: [featureDim],
    },
  };
}

/** Returns the features unchanged if the weights have no statistics, as in published translators. */
export function standardiseFeatures(
  { data, shape }: FloatTensor,
  { feature_mean: mean, feature_deviation: stdDev }: Weights,
): FloatTensor {
  if (!mean || !stdDev) return { data, shape };
  return {
    data: data.map((value, index) => (value - mean.data[index % shape[1]]) / stdDev.data[index % shape[1]]),
    shape,
  };
}
