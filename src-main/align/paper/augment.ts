// Augmentations that the compact recipe adds to the paper's, for minutes of data from one or two signers.
import type { SeededRandom } from '../../../src-shared/random';
import { getSpanDuration, shiftSpan, type Span } from '../../../src-shared/span';
import type { FloatTensor } from '../../nn/tensor';
import type { PaperExample } from './examples';
import type { InputWindow } from './input-windows';
import { MEDIAN_LAG_MS, simulateSpeechSpan } from './simulate-lag';
import { getSpanMidpoint, WINDOW_ROWS } from './window';

const MAX_JOINED_MS = 12_000;
const SYNTHETIC_CUT_COUNT = 3;
/** The other priors are off by a symmetric error, as after a wrong estimate of the episode's lag. */
const INTERPRETER_LAG_PROBABILITY = 0.5;

/** Randomly joins a cue with the following ones, so that a pause does not always end a cue. */
export function joinAdjacentCues(example: PaperExample, random: SeededRandom): PaperExample {
  const { next } = example;
  const length = next ? next.target.end - example.target.start : 0;
  if (!next || length <= getSpanDuration(example.target) || length > MAX_JOINED_MS || !random.nextBoolean(0.25))
    return example;
  const joined = {
    ...next,
    words: [...example.words, ...next.words],
    entries: [...example.entries, ...next.entries],
    prior: { start: example.prior.start, end: Math.max(next.prior.end, example.prior.end) },
    target: { start: example.target.start, end: next.target.end },
  };
  return joinAdjacentCues(joined, random);
}

/** Samples a plausible lag-corrected speech span for the signing span `target`. */
export function jitterPrior(target: Span, random: SeededRandom): Span {
  if (random.nextBoolean(INTERPRETER_LAG_PROBABILITY))
    return shiftSpan(simulateSpeechSpan(target, random), MEDIAN_LAG_MS);
  const center = getSpanMidpoint(target) + random.normal(0, random.nextBoolean(0.15) ? 3000 : 1200);
  const halfLength = (getSpanDuration(target) / 2) * Math.exp(random.normal(-0.08, 0.25));
  return { start: center - halfLength, end: center + halfLength };
}

/** Reverses a few short row ranges. The discontinuities stop the network from using real video cuts as evidence. */
export function addSyntheticCuts(inputWindow: InputWindow, target: Span, random: SeededRandom): InputWindow {
  const rows = [...inputWindow.rows];
  for (let cut = 0; cut < SYNTHETIC_CUT_COUNT; cut++) {
    const from = random.nextInt(rows.length);
    const to = from + 3 + random.nextInt(4);
    const containsEdge = [target.start, target.end].some((edge) => from < edge && edge < to);
    if (!containsEdge) rows.splice(from, to - from, ...rows.slice(from, to).reverse());
  }
  return { ...inputWindow, rows };
}

/** Applies a random gain and offset per item and channel, in place, to simulate other signers and cameras. */
export function jitterFeatures({ data, shape: [batchSize, , featureDim] }: FloatTensor, random: SeededRandom): void {
  for (let item = 0; item < batchSize; item++) {
    for (let channel = 0; channel < featureDim; channel++) {
      const gain = random.nextBoolean(0.1) ? 0 : random.uniform(0.7, 1.3);
      const offset = random.uniform(-0.3, 0.3);
      for (
        let step = 0, index = item * WINDOW_ROWS * featureDim + channel;
        step < WINDOW_ROWS;
        step++, index += featureDim
      ) {
        data[index] = data[index] * gain + offset;
      }
    }
  }
}
