// A fixed reference for one person's appearance. It never adapts to recent frames, so a slow change cannot move it.
import { mean, median, quantile } from '../../../src-shared/numbers';
import { CELL_COUNT, CHANNEL_COUNT, computeMeanDifference, type Descriptor } from './descriptor';

/** For each descriptor value, its median and its expected deviation. */
export interface AppearanceModel {
  medians: Float32Array;
  scales: Float32Array;
}

const MAX_FIT_DESCRIPTORS = 160;
/** The fraction of the descriptors, nearest to the medoid, that gives the first estimate. */
const SEED_FRACTION = 0.25;
const REFIT_COUNT = 2;
/** The mean cell deviation up to which a descriptor takes part in a refit. */
const MAX_INLIER_DEVIATION = 1.6;
/** In 8-bit levels, for Y, U and V. The minimum is codec noise; the maximum keeps a model from fitting everyone. */
const SCALE = { min: [4, 1.5, 1.5], max: [28, 8, 8] };
/** A cell that a hand covers counts no more than this. */
const MAX_CELL_DEVIATION = 4;

function estimateModel(descriptors: Descriptor[]): AppearanceModel {
  const medians = new Float32Array(CELL_COUNT * CHANNEL_COUNT).map((_, i) =>
    median(descriptors.map((descriptor) => descriptor[i])),
  );
  const scales = medians.map((center, i) => {
    const deviation = median(descriptors.map((descriptor) => Math.abs(descriptor[i] - center)));
    const channel = i % CHANNEL_COUNT;
    return Math.min(SCALE.min[channel] + 1.5 * deviation, SCALE.max[channel]);
  });
  return { medians, scales };
}

/** Each cell's distance from the model, in units of the model's scales. */
export function computeCellDeviations({ medians, scales }: AppearanceModel, descriptor: Descriptor): Float32Array {
  const deviations = new Float32Array(CELL_COUNT);
  for (let cell = 0, i = 0; cell < CELL_COUNT; cell++) {
    let squares = 0;
    for (const end = i + CHANNEL_COUNT; i < end; i++) squares += ((descriptor[i] - medians[i]) / scales[i]) ** 2;
    deviations[cell] = Math.min(Math.sqrt(squares / CHANNEL_COUNT), MAX_CELL_DEVIATION);
  }
  return deviations;
}

/** Fits the most frequent appearance among `allDescriptors`, which must not be empty. Other people are outliers. */
export function fitAppearanceModel(allDescriptors: Descriptor[]): AppearanceModel {
  const stride = Math.ceil(allDescriptors.length / MAX_FIT_DESCRIPTORS);
  const descriptors = allDescriptors.filter((_, index) => index % stride === 0);
  const [medoid] = descriptors
    .map((center) => descriptors.map((descriptor) => computeMeanDifference(center, descriptor)))
    .map((differences) => ({ differences, radius: quantile(differences, SEED_FRACTION) }))
    .sort((a, b) => a.radius - b.radius);
  let model = estimateModel(descriptors.filter((_, index) => medoid.differences[index] <= medoid.radius));
  for (let refit = 0; refit < REFIT_COUNT; refit++) {
    const inliers = descriptors.filter(
      (descriptor) => mean(computeCellDeviations(model, descriptor)) <= MAX_INLIER_DEVIATION,
    );
    if (inliers.length > 0) model = estimateModel(inliers);
  }
  return model;
}
