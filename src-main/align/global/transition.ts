import { clamp } from '../../../src-shared/numbers';
import { CELL_MS, LAG_COUNT } from './lag-grid';
import { KERNEL_CENTER, type Kernel } from './student-t';
import { LAG_REGIMES } from './timing-profiles';

/** The distribution of the target edge under one timing profile. */
export interface ProfileTransition {
  kernel: Kernel;
  /** Its center is at the lag index `intercept + correlation * sourceIndex + (1 - correlation) * meanLagMs / CELL_MS`. */
  intercept: number;
  correlation: number;
  /** The probability that the target lies on its lower bound, whatever the kernel says. */
  contactProbability: number;
}

/** The conditional distribution of one edge given the edge before it. */
export interface Transition {
  byProfile: ProfileTransition[];
  /** The target's lag index is at least the source's plus this. The kernel's mass below that bound moves onto it. */
  minShift: number;
  /** The target's only lag index, if the user fixed it. */
  fixedIndex?: number;
  /** A pair of indexes that are not in contact is weighted by `floor + sourceWeights[source] * targetWeights[target]`. */
  floor: number;
  sourceWeights: Float64Array;
  targetWeights: Float64Array;
}

/** Impossible pairs get this weight rather than zero, so that any input has a solution. */
const MIN_WEIGHT = 1e-6;

/**
 * Applies `transition` to each of `cells`, which index a [regime, lag index] table.
 * Forward, it adds `values[entry]` times the entry's row of the transition matrix to the dense table `targets`.
 * Backward, it sets `values[entry]` to the dot product of that row and `targets`.
 */
export function applyTransition(
  transition: Transition,
  cells: Uint16Array,
  values: Float32Array | Float64Array,
  targets: Float64Array,
  isForward: boolean,
): void {
  const { byProfile, minShift, fixedIndex, floor, sourceWeights, targetWeights } = transition;
  for (let entry = 0; entry < cells.length; entry++) {
    const source = cells[entry] % LAG_COUNT;
    const row = cells[entry] - source;
    const regime = LAG_REGIMES[row / LAG_COUNT];
    const { kernel, intercept, correlation, contactProbability } = byProfile[regime.profileIndex];
    const { mass, cumulative } = kernel;
    const center = intercept + correlation * source + ((1 - correlation) * regime.meanLagMs) / CELL_MS;
    const offset = KERNEL_CENTER - clamp(Math.round(center), -LAG_COUNT, 2 * LAG_COUNT - 1);
    const from = fixedIndex ?? regime.from;
    const to = fixedIndex === undefined ? regime.to : fixedIndex + 1;
    const bound = source + minShift;
    const contact = row + clamp(bound, from, to - 1);
    const contactWeight =
      bound < from
        ? 0
        : bound >= to
          ? MIN_WEIGHT
          : contactProbability + (1 - contactProbability) * cumulative[bound + offset + 1];
    const constant = (1 - contactProbability) * floor;
    const factor = (1 - contactProbability) * sourceWeights[source];
    const first = Math.max(from, bound + 1);
    if (isForward) {
      const value = values[entry];
      const scaledConstant = value * constant;
      const scaledFactor = value * factor;
      targets[contact] += value * contactWeight;
      for (let i = first; i < to; i++)
        targets[row + i] += mass[i + offset] * (scaledConstant + scaledFactor * targetWeights[i]);
    } else {
      let total = contactWeight * targets[contact];
      for (let i = first; i < to; i++)
        total += mass[i + offset] * (constant + factor * targetWeights[i]) * targets[row + i];
      values[entry] = total;
    }
  }
}
