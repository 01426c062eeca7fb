// A GPU kernel can be wrong without any error: WebGPU's convolution is, for 6 or 9 input channels. So a trial compares
// its outputs with the CPU's.
import { SeededRandom } from '../../src-shared/random';
import { isSameShape } from './graph-tensor';
import type { InputFeeds } from './session';
import type { FloatTensor, Tensor } from './tensor';

/** As a fraction of an output's largest magnitude. It allows for 16-bit arithmetic. */
const TOLERANCE = 0.01;
/** Some values may differ, because rounding changes the order of near ties. */
const MAX_MISMATCH_FRACTION = 0.25;
const NOISE_LENGTH = 10_007;

/** Replaces blank float and byte inputs, on which a wrong kernel can give right results, with non-negative noise. */
export function fillBlankFeeds(feeds: InputFeeds): InputFeeds {
  const random = new SeededRandom('trial');
  const noise = Float32Array.from({ length: NOISE_LENGTH }, () => random.uniform(0, 1));
  const fillTensor = ({ data, shape }: Tensor): Tensor => {
    const scale = data instanceof Uint8Array ? 256 : 1;
    const isBlank = (data instanceof Float32Array || data instanceof Uint8Array) && data.every((value) => value === 0);
    return { shape, data: isBlank ? data.map((_, index) => scale * noise[index % NOISE_LENGTH]) : data };
  };
  return Object.fromEntries(Object.entries(feeds).map(([name, tensor]) => [name, fillTensor(tensor)]));
}

/** Returns the name of an output of `actual` that is not like `expected`. Outputs whose shape varies are skipped. */
export function findMismatchedOutput(
  actual: Record<string, FloatTensor>,
  expected: Record<string, FloatTensor>,
): string | undefined {
  return Object.keys(actual).find((name) => {
    const [{ data, shape }, reference] = [actual[name], expected[name]];
    if (!isSameShape(shape, reference.shape) || !reference.data.every(Number.isFinite)) return false;
    const maxError = TOLERANCE * reference.data.reduce((max, value) => Math.max(max, Math.abs(value)), 1e-3);
    const mismatchCount = data.reduce(
      (count, value, index) => count + Number(!(Math.abs(value - reference.data[index]) <= maxError)),
      0,
    );
    return mismatchCount > MAX_MISMATCH_FRACTION * data.length;
  });
}
