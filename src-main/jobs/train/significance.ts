import type { AlignerValidation } from '../../../src-shared/fine-tuning';
import { sum } from '../../../src-shared/numbers';
import { SeededRandom } from '../../../src-shared/random';

const RESAMPLE_COUNT = 20_000;
/** Half the usual level, since a user can run the test again and again. */
const SIGNIFICANCE_LEVEL = 0.025;
/** With fewer blocks, even a gain in every one cannot reach `SIGNIFICANCE_LEVEL`. */
export const MIN_BLOCK_COUNT = Math.ceil(-Math.log2(SIGNIFICANCE_LEVEL));
export const MIN_TEST_CUE_COUNT = 15;
/** In mean overlap. A smaller gain does not justify replacing a model, however certain it is. */
const MIN_OVERLAP_GAIN = 0.01;
const ROUNDING_TOLERANCE = 1e-9;

/**
 * The one-sided p-value of a paired sign-flip permutation test. Each of `blockGains` is the sum over one block's cues,
 * since neighboring cues share their errors and are not independent.
 */
export function computeSignFlipPValue(blockGains: number[]): number {
  const random = new SeededRandom('sign flip');
  const observedGain = sum(blockGains);
  let atLeastCount = 0;
  for (let resample = 0; resample < RESAMPLE_COUNT; resample++) {
    const gain = sum(blockGains.map((blockGain) => (random.nextBoolean(0.5) ? blockGain : -blockGain)));
    if (gain >= observedGain - ROUNDING_TOLERANCE) atLeastCount++;
  }
  return (atLeastCount + 1) / (RESAMPLE_COUNT + 1);
}

export const isSignificantGain = ({ before, after, cuesTested, pValue }: AlignerValidation): boolean =>
  cuesTested >= MIN_TEST_CUE_COUNT &&
  pValue <= SIGNIFICANCE_LEVEL &&
  after.meanIou >= before.meanIou + MIN_OVERLAP_GAIN &&
  after.f1 >= before.f1;
