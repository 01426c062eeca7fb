// Runs the segmenter on our landmarks, and converts its tags to targets for the boundary network.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { computeWristDepths } from '../../src-main/align/boundaries/features';
import { EDGE_SIGMA_STEPS, type BoundaryLabels } from '../../src-main/align/boundaries/labels';
import { createWindowMean, measureMotion } from '../../src-main/align/evidence/motion';
import type { NormalizedPoseSequence } from '../../src-main/encoders/normalize-poses';
import { openInferenceSession } from '../../src-main/nn/inference';
import { readSafetensors, writeSafetensors } from '../../src-main/nn/safetensors';
import type { OnnxSession } from '../../src-main/nn/session';
import type { Weights } from '../../src-main/nn/tensor';
import { getCachePath } from '../../src-main/store/paths';
import { clamp, mean } from '../../src-shared/numbers';
import { BODY_LANDMARKS, HAND_LANDMARK_COUNT, LEFT_HAND_OFFSET, RIGHT_HAND_OFFSET } from '../../src-shared/track';
import { STEP_MS, VALUES_PER_FRAME } from '../../src-shared/track';
import { buildSegmenter, CHANNEL_COUNT, POINT_COUNT, TAGS } from './segmenter';

/** Per step: the expected number of sentences and signs that begin, and the probability of being outside one. */
export type TeacherTags = Record<'sentenceBegin' | 'sentenceOutside' | 'signBegin' | 'signOutside', Float32Array>;

/** The segmenter was trained on 25 to 50 fps. */
const FRAMES_PER_STEP = 2;
const FPS = (1000 * FRAMES_PER_STEP) / STEP_MS;
/** One more than a multiple of 8, so that its strided convolutions restore the length without padding. */
const WINDOW_FRAMES = 1025;
const MARGIN_FRAMES = 64;
const VELOCITY_CHANNEL = 3;
/** The segmenter's points are the shoulders, elbows, wrists and hips, then both hands. The hips stay zero. */
const FIRST_HAND_POINT = 8;
/** The mean and standard deviation of x, then of y, in the segmenter's training data, for the shoulders, elbows and wrists. */
const BODY_STATS = [
  [0.5, 0.07, 0.01, 0.04],
  [-0.5, 0.07, -0.01, 0.04],
  [0.71, 0.14, 0.8, 0.14],
  [-0.75, 0.15, 0.76, 0.17],
  [0.45, 0.27, 0.95, 0.56],
  [-0.49, 0.25, 0.71, 0.61],
];
/** The segmenter spreads its probability over many candidate edges. This exponent suppresses the weak ones. */
const SHARPENING_EXPONENT = 1.5;
/** Interpreters dip their hands between sentences, so a candidate edge in a dip counts for more. */
const DIP_WEIGHT = 0.7;
/** In shoulder widths. Lower hands are at rest. */
const MAX_DEPTH = 1.3;

/** Returns [POINT_COUNT × CHANNEL_COUNT] rows of frames. Depth and undetected points are zero. */
function createInputRows({ steps, points }: NormalizedPoseSequence): Float32Array[] {
  const rows = Array.from({ length: POINT_COUNT * CHANNEL_COUNT }, () => new Float32Array(steps * FRAMES_PER_STEP));
  const readCoordinate = (landmark: number, axis: number): Float32Array =>
    new Float32Array(steps).map((_, step) => points[step * VALUES_PER_FRAME + 2 * landmark + axis]);
  function writeRows(point: number, axis: number, values: Float32Array, center: number, stdDev: number): void {
    const [positions, velocities] = [0, VELOCITY_CHANNEL].map((first) => rows[point * CHANNEL_COUNT + first + axis]);
    for (let frame = 0; frame < positions.length; frame++) {
      const step = Math.floor(frame / FRAMES_PER_STEP);
      const t = frame / FRAMES_PER_STEP - step;
      const value = t === 0 ? values[step] : values[step] + t * (values[Math.min(step + 1, steps - 1)] - values[step]);
      positions[frame] = (value - center) / stdDev || 0;
      if (frame > 0) velocities[frame] = (positions[frame] - positions[frame - 1]) * FPS;
    }
  }
  for (const axis of [0, 1]) {
    BODY_STATS.forEach((stats, point) => {
      const values = readCoordinate(BODY_LANDMARKS.leftShoulder + point, axis);
      writeRows(point, axis, values, stats[2 * axis], stats[2 * axis + 1]);
    });
    // Hands are relative to their wrists, and standardised over the video.
    [LEFT_HAND_OFFSET, RIGHT_HAND_OFFSET].forEach((hand, side) => {
      const wrist = readCoordinate(hand, axis);
      for (let landmark = 1; landmark < HAND_LANDMARK_COUNT; landmark++) {
        const values = readCoordinate(hand + landmark, axis).map((value, step) => value - wrist[step]);
        const detected = values.filter(Number.isFinite);
        const center = mean(detected);
        const stdDev = Math.sqrt(mean(detected.map((value) => (value - center) ** 2)));
        writeRows(FIRST_HAND_POINT + side * HAND_LANDMARK_COUNT + landmark, axis, values, center, stdDev);
      }
    });
  }
  return rows;
}

async function predictTags(session: OnnxSession, poses: NormalizedPoseSequence): Promise<TeacherTags> {
  const rows = createInputRows(poses);
  const frameCount = poses.steps * FRAMES_PER_STEP;
  const [sentenceBegin, sentenceOutside, signBegin, signOutside] = [0, 1, 2, 3].map(
    () => new Float32Array(poses.steps),
  );
  const [begin, outside] = [TAGS.indexOf('begin'), TAGS.indexOf('outside')];
  for (let first = 0; first < frameCount;) {
    const from = Math.max(0, Math.min(first - MARGIN_FRAMES, frameCount - WINDOW_FRAMES));
    const last = from + WINDOW_FRAMES >= frameCount ? frameCount : from + WINDOW_FRAMES - 1 - MARGIN_FRAMES;
    const data = new Float32Array(rows.length * WINDOW_FRAMES);
    rows.forEach((row, index) => {
      const target = data.subarray(index * WINDOW_FRAMES, (index + 1) * WINDOW_FRAMES);
      // A video shorter than the window holds its last pose.
      if (index % CHANNEL_COUNT < VELOCITY_CHANNEL) target.fill(row[frameCount - 1]);
      target.set(row.subarray(from, from + WINDOW_FRAMES));
    });
    const { sign, sentence } = await session.run({
      poses: { data, shape: [POINT_COUNT, CHANNEL_COUNT, WINDOW_FRAMES] },
    });
    for (let frame = first; frame < last; frame++) {
      const [step, offset] = [Math.floor(frame / FRAMES_PER_STEP), (frame - from) * TAGS.length];
      sentenceBegin[step] += sentence.data[offset + begin];
      sentenceOutside[step] += sentence.data[offset + outside] / FRAMES_PER_STEP;
      signBegin[step] += sign.data[offset + begin];
      signOutside[step] += sign.data[offset + outside] / FRAMES_PER_STEP;
    }
    first = last;
  }
  return { sentenceBegin, sentenceOutside, signBegin, signOutside };
}

/** Runs the segmenter in `weightsPath`. The tags are cached by `poses`, since every fold needs them. */
export async function loadTeacherTags(weightsPath: string, poses: NormalizedPoseSequence): Promise<TeacherTags> {
  const path = getCachePath('teacher', `${createHash('sha256').update(poses.points).digest('hex')}.safetensors`);
  if (existsSync(path)) {
    const { tensors } = await readSafetensors(path);
    return Object.fromEntries(Object.entries(tensors).map(([name, { data }]) => [name, data])) as TeacherTags;
  }
  const session = await openInferenceSession(
    (net) => buildSegmenter(net, net.addInput('poses', [POINT_COUNT, CHANNEL_COUNT, WINDOW_FRAMES]), FPS),
    (await readSafetensors(weightsPath)).tensors,
  );
  const tags = await predictTags(session, poses).finally(() => session.release());
  const tensors: Weights = {};
  for (const [name, data] of Object.entries(tags)) tensors[name] = { data, shape: [poses.steps] };
  await mkdir(getCachePath('teacher'), { recursive: true });
  await writeSafetensors(path, { tensors, metadata: {} });
  return tags;
}

/** Convolves `values` with a Gaussian whose peak is 1. */
function spreadEdges(values: Float32Array, stdDevSteps: number): Float32Array {
  const radius = Math.ceil(3 * stdDevSteps);
  return values.map((_, step) => {
    let total = 0;
    for (let offset = -radius; offset <= radius; offset++)
      total += (values[step + offset] ?? 0) * Math.exp(-0.5 * (offset / stdDevSteps) ** 2);
    return Math.min(1, total);
  });
}

/** Per step, a factor that is larger the lower the hands are than in the three seconds around it. */
function computeDipFactors(poses: NormalizedPoseSequence): Float32Array {
  const getMeanDepth = createWindowMean(computeWristDepths(poses).map((depth) => Math.min(depth, MAX_DEPTH) || 0));
  const { activity } = measureMotion(poses);
  const dips = activity.map((_, step) => getMeanDepth(step, -2, 3) - getMeanDepth(step, -20, 21));
  const scale = Math.sqrt(mean(dips.filter((_, step) => activity[step] > 0.5).map((dip) => dip ** 2)));
  return dips.map((dip) => Math.exp(DIP_WEIGHT * (clamp(dip / scale || 0, -1.5, 1.5) - 0.5)));
}

/** Model-labelled targets. A sentence ends where "outside" rises, or where the next one begins without a gap. */
export function toTeacherLabels(
  { sentenceBegin, sentenceOutside, signBegin, signOutside }: TeacherTags,
  poses: NormalizedPoseSequence,
): BoundaryLabels {
  // It tags the first sign's onset, and a sentence starts just before that, where the hands turn to rise.
  const starts = computeDipFactors(poses).map((factor, step) => factor * (sentenceBegin[step + 1] ?? 0));
  const outside = sentenceOutside.map(
    (value, step) => ((sentenceOutside[step - 1] ?? value) + 2 * value + (sentenceOutside[step + 1] ?? value)) / 4,
  );
  const ends = outside.map((value, step) => {
    const previous = outside[step - 1] ?? 1;
    return clamp(value - previous, 0, 1) + starts[step] * (1 - previous);
  });
  const toEdgeLabels = (edges: Float32Array): Float32Array =>
    spreadEdges(edges, EDGE_SIGMA_STEPS).map((value) => value ** SHARPENING_EXPONENT);
  return {
    inside: sentenceOutside.map((value) => 1 - value),
    start: toEdgeLabels(starts),
    end: toEdgeLabels(ends),
    signStart: spreadEdges(signBegin, 0.7).map((value) => 0.6 * value),
    signInside: signOutside.map((value) => 1 - value),
  };
}
