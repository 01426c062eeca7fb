import { mean } from '../../../src-shared/numbers';
import type { Span } from '../../../src-shared/span';
import { computeCellDeviations, type AppearanceModel } from './appearance-model';
import { FACE_CELLS } from './descriptor';
import type { FaceSample } from './face-sequences';

/**
 * A hand that passes or a head that turns deviates for a moment, and another person for good. So two of the tests take
 * the minimum over a window of ±`radiusMs`. Above `max` a sample is a mismatch. Beside a mismatch, samples are rejected
 * until the deviation is down to `recovered`, which covers the slow start of a fade.
 */
const TESTS = {
  instant: { radiusMs: 0, max: 2.5, recovered: 1.6 },
  cells: { radiusMs: 300, max: 1.4, recovered: 0.8 },
  face: { radiusMs: 750, max: 1.35, recovered: 0.55 },
};
/** Also rejected on either side of every mismatch, and where the face appears or disappears. */
const MARGIN_MS = 400;

/** The range of indices, end exclusive, of the samples within `radiusMs` of the one at `index`. */
function findWindow(samples: FaceSample[], index: number, radiusMs: number): [number, number] {
  let [first, end] = [index, index + 1];
  while (first > 0 && samples[first - 1].end > samples[index].start - radiusMs) first--;
  while (end < samples.length && samples[end].start < samples[index].end + radiusMs) end++;
  return [first, end];
}

function computeDeviations(model: AppearanceModel, samples: FaceSample[]): Record<keyof typeof TESTS, number>[] {
  const cells = samples.map(({ descriptor }) => computeCellDeviations(model, descriptor));
  const faces = cells.map((deviations) => mean(FACE_CELLS.map((cell) => deviations[cell])));
  return cells.map((deviations, index) => {
    const minima = deviations.slice();
    for (const other of cells.slice(...findWindow(samples, index, TESTS.cells.radiusMs))) {
      for (let cell = 0; cell < minima.length; cell++) minima[cell] = Math.min(minima[cell], other[cell]);
    }
    const face = Math.min(...faces.slice(...findWindow(samples, index, TESTS.face.radiusMs)));
    return { instant: mean(deviations), cells: mean(minima), face };
  });
}

/**
 * Compares one face sequence with `model`, in a video whose frames cover `videoSpan`. For each sample, `isMatch` says
 * whether it passes every test, and `isVerified` whether it is also clear of every mismatch.
 */
export function matchAppearance(
  model: AppearanceModel,
  samples: FaceSample[],
  videoSpan: Span,
): { isMatch: boolean[]; isVerified: boolean[] } {
  const deviations = computeDeviations(model, samples);
  const isMatch = samples.map(() => true);
  const isVerified = samples.map(() => true);
  const rejectAround = (index: number, radiusMs: number) =>
    isVerified.fill(false, ...findWindow(samples, index, radiusMs + MARGIN_MS));

  const lastIndex = samples.length - 1;
  const boundaries = [
    ...(samples[0].start > videoSpan.start ? [0] : []),
    ...(samples[lastIndex].end < videoSpan.end ? [lastIndex] : []),
  ];
  for (const index of boundaries) rejectAround(index, 0);

  for (const name of ['instant', 'cells', 'face'] as const) {
    const { radiusMs, max, recovered } = TESTS[name];
    for (let first = 0, end = 0; first <= lastIndex; first = ++end) {
      while (end <= lastIndex && deviations[end][name] > recovered) end++;
      const elevated = Array.from({ length: end - first }, (_, offset) => first + offset);
      const mismatches = elevated.filter((index) => deviations[index][name] > max);
      for (const index of mismatches) isMatch[index] = false;
      if (mismatches.length === 0 && !elevated.some((index) => boundaries.includes(index))) continue;
      for (const index of elevated) rejectAround(index, radiusMs);
    }
  }
  return { isMatch, isVerified };
}
