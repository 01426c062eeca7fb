// Augmentation that turns studio signing into an interpreter's: the rests between sentences become shallow dips.
import { quantile } from '../../../src-shared/numbers';
import type { SeededRandom } from '../../../src-shared/random';
import { VALUES_PER_FRAME } from '../../../src-shared/track';
import { getPoseFrame } from '../../encoders/normalize-poses';
import { measureMotion } from '../evidence/motion';
import { computeWristDepths } from './features';
import { addEdgeLabel, EDGE_RADIUS_STEPS, isMidSentence, type BoundaryExample, type BoundaryLabels } from './labels';

/** Steps [from, to) are removed. */
interface Splice {
  from: number;
  to: number;
}

/** An output step interpolates between two input steps. */
type SourceSteps = [first: number, second: number, t: number];

const SIGNING_ACTIVITY = 0.5;
const MIN_REST_STEPS = 3;
const SHORTEN_PROBABILITY = 0.9;
/** Per step. Splices inside sentences keep a cross-fade from being evidence of an edge. */
const DECOY_PROBABILITY = 0.01;
const MAX_FADE_RADIUS = 3;
/** The depth of a dip: 0 is the wrist's median depth while signing, and 1 its 90th percentile. */
const DIP_DEPTH_RANGE = [0.3, 2] as const;
/** The hands take up to this many steps to fall or rise. */
const TRANSITION_STEPS = 6;
/** A removed edge label weaker than this does not replace those beside the splice. */
const MIN_MOVED_PEAK = 0.3;

function findSplices({ poses, labels }: BoundaryExample, random: SeededRandom): Splice[] {
  const { activity } = measureMotion(poses);
  const isSigning = (step: number): boolean => activity[step] > SIGNING_ACTIVITY;
  const depths = computeWristDepths(poses);
  const signingDepths = depths.filter((_, step) => isSigning(step));
  const [medianDepth, lowDepth] = [0.5, 0.9].map((fraction) => quantile(signingDepths, fraction));

  /** From where the falling hands pass a random depth to where the rising hands pass it again. */
  function spliceRest(restStart: number, restEnd: number, minStep: number): Splice {
    const dipDepth = medianDepth + (lowDepth - medianDepth) * random.uniform(...DIP_DEPTH_RANGE);
    let [from, to] = [restStart, restEnd - 1];
    while (from > Math.max(minStep, restStart - TRANSITION_STEPS) && depths[from - 1] > dipDepth) from--;
    while (to < restEnd - 1 + TRANSITION_STEPS && depths[to + 1] > dipDepth) to++;
    const [maxFrom, minTo] = [from + 3 + random.nextInt(4), to - 3 - random.nextInt(4)];
    while (from < Math.min(to, maxFrom) && depths[from] < dipDepth) from++;
    while (to > Math.max(from, minTo) && depths[to] < dipDepth) to--;
    return { from, to };
  }

  const splices: Splice[] = [];
  const maxStep = poses.steps - TRANSITION_STEPS - MAX_FADE_RADIUS;
  for (let step = 0; step < maxStep; step++) {
    const minStep = (splices.at(-1)?.to ?? 0) + 2 * MAX_FADE_RADIUS;
    if (step < minStep) continue;
    if (isSigning(step)) {
      if (!random.nextBoolean(DECOY_PROBABILITY)) continue;
      const steps = Array.from({ length: 4 + random.nextInt(8) }, (_, offset) => step + offset);
      if (steps.every((other) => other < maxStep && isSigning(other) && isMidSentence(labels, other)))
        splices.push({ from: step, to: step + steps.length - 1 });
      continue;
    }
    const restStart = step;
    while (step < maxStep && !isSigning(step)) step++;
    if (step - restStart < MIN_REST_STEPS || step === maxStep || !random.nextBoolean(SHORTEN_PROBABILITY)) continue;
    const splice = spliceRest(restStart, step, minStep);
    if (splice.to - splice.from > 1) splices.push(splice);
  }
  return splices;
}

/** Moves the end before `splice` and the start after it to `junction`, since touching sentences meet in the dip. */
function moveEdgeLabels(source: BoundaryLabels, target: BoundaryLabels, { from, to }: Splice, junction: number): void {
  for (const [edge, before, after] of [
    ['start', 0, EDGE_RADIUS_STEPS],
    ['end', EDGE_RADIUS_STEPS, 0],
  ] as const) {
    const peak = source[edge]
      .subarray(Math.max(0, from - before), to + after)
      .reduce((max, label) => Math.max(max, label || 0), 0);
    if (peak < MIN_MOVED_PEAK) continue;
    target[edge].fill(0, Math.max(0, junction - before), junction + after);
    addEdgeLabel(target[edge], junction, peak);
  }
}

/** Returns a copy of `example` in which most rests are cut out, with a cross-fade at each splice. */
export function shortenRests(example: BoundaryExample, random: SeededRandom): BoundaryExample {
  const splices = findSplices(example, random);
  const sources: SourceSteps[] = [];
  let step = 0;
  const junctions = splices.map(({ from, to }) => {
    const radius = 1 + random.nextInt(MAX_FADE_RADIUS);
    for (; step < from - radius; step++) sources.push([step, step, 0]);
    for (let offset = -radius; offset < radius; offset++)
      sources.push([from + offset, to + offset, (offset + radius + 0.5) / (2 * radius)]);
    step = to + radius;
    return sources.length - radius;
  });
  for (; step < example.poses.steps; step++) sources.push([step, step, 0]);

  const points = new Float32Array(sources.length * VALUES_PER_FRAME);
  sources.forEach(([first, second, t], index) => {
    const [a, b] = [first, second].map((source) => getPoseFrame(example.poses.points, source));
    const frame = getPoseFrame(points, index);
    frame.set(t < 0.5 ? a : b);
    for (let offset = 0; t > 0 && offset < VALUES_PER_FRAME; offset++) {
      const value = a[offset] + t * (b[offset] - a[offset]);
      if (!Number.isNaN(value)) frame[offset] = value;
    }
  });
  const labels = { ...example.labels };
  for (const [name, values] of Object.entries(example.labels))
    labels[name as keyof BoundaryLabels] = Float32Array.from(
      sources,
      ([first, second, t]) => values[t < 0.5 ? first : second],
    );
  splices.forEach((splice, index) => moveEdgeLabels(example.labels, labels, splice, junctions[index]));
  return { ...example, poses: { steps: sources.length, points }, labels };
}
