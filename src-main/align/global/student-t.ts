import { CELL_MS, LAG_COUNT, tabulate } from './lag-grid';

/** A Student's t distribution over cells, centered on index `KERNEL_CENTER`. */
export interface Kernel {
  mass: Float64Array;
  /** `cumulative[i]` is the total mass below index `i`. */
  cumulative: Float64Array;
}

export const KERNEL_CENTER = 2 * LAG_COUNT;
const KERNEL_LENGTH = 2 * KERNEL_CENTER + 1;
/** Scales are rounded to this many steps per factor of e, so that a few dozen kernels serve every sentence. */
const SCALE_STEPS = 12;

const kernels = new Map<number, Kernel>();

/** The CDF at `t` for four degrees of freedom, whose heavy tails allow for an interpreter's occasional large delay. */
function computeStudentTCdf(t: number): number {
  const ratio = t / Math.sqrt(1 + (t * t) / 4);
  return 0.5 + 0.375 * ratio * (1 - (ratio * ratio) / 12);
}

export function getKernel(scaleMs: number): Kernel {
  const key = Math.round(SCALE_STEPS * Math.log(scaleMs / CELL_MS));
  let kernel = kernels.get(key);
  if (!kernel) {
    const scale = Math.exp(key / SCALE_STEPS);
    const cumulative = tabulate(KERNEL_LENGTH + 1, (i) => computeStudentTCdf((i - KERNEL_CENTER - 0.5) / scale));
    kernel = { cumulative, mass: tabulate(KERNEL_LENGTH, (i) => cumulative[i + 1] - cumulative[i]) };
    kernels.set(key, kernel);
  }
  return kernel;
}
