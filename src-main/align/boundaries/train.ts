import { sum } from '../../../src-shared/numbers';
import type { JobControl } from '../../../src-shared/progress';
import { SeededRandom } from '../../../src-shared/random';
import {
  VALUES_PER_FRAME,
  HAND_LANDMARK_COUNT,
  LEFT_HAND_OFFSET,
  LANDMARK_COUNT,
  RIGHT_HAND_OFFSET,
} from '../../../src-shared/track';
import { getPoseFrame, hasSigner, type NormalizedPoseSequence } from '../../encoders/normalize-poses';
import { linear } from '../../nn/layers';
import type { NetBuilder } from '../../nn/net-builder';
import { binaryCrossEntropy, concat, mean, mul, type GraphTensor } from '../../nn/ops';
import { trainNetwork, type TrainingOptions } from '../../nn/train';
import { BOUNDARY_FEATURE_DIMS, extractBoundaryFeatures, type BoundaryFeatureSet } from './features';
import { isMidSentence, type BoundaryExample } from './labels';
import { buildBoundaryNetwork, BOUNDARY_OUTPUTS, type BoundaryModel } from './network';
import { shortenRests } from './shorten-rests';
import { computeFeatureStats, standardizeFeatures } from './standardize';

export type BoundaryTrainingOptions = Pick<TrainingOptions, 'steps' | 'seed' | 'device' | 'threads' | 'checkpoint'>;

export const BOUNDARY_STAGE_LABEL = 'Learning where sentences begin and end';

const BATCH_SIZE = 24;
const CLIP_STEPS = 96;
const SIGN_TARGETS = ['signStart', 'signInside'] as const;
const TARGETS = [...BOUNDARY_OUTPUTS, ...SIGN_TARGETS];
/** Edge steps are rare, so their outputs are weighted up relative to `inside`. */
const OUTPUT_WEIGHTS = { inside: 1, start: 3, end: 3, signStart: 1, signInside: 0.5 };
const CUT_PROBABILITY = 0.01;
/** A feature is zeroed for a whole clip, so that no single habit of the training signers decides. */
const FEATURE_DROP_PROBABILITY = 0.15;
const SHORTENED_FRACTION = 0.55;
const SHORTENED_COPY_COUNT = 3;
/** About four hours. A larger dataset gets one shortened copy, to bound memory. */
const MAX_STEPS_FOR_COPIES = 180_000;

/**
 * Samples a clip's fractional steps at a random speed. With CUT_PROBABILITY it jumps from the middle of one sentence to
 * the middle of another, so that the network learns that a video cut is not a boundary.
 */
function sampleClipPositions(example: BoundaryExample, center: number, random: SeededRandom): number[] {
  const speed = Math.exp(random.uniform(-0.3, 0.45));
  let position = center - (speed * CLIP_STEPS) / 2;
  return Array.from({ length: CLIP_STEPS }, () => {
    position += speed;
    if (random.nextBoolean(CUT_PROBABILITY) && isMidSentence(example.labels, Math.round(position))) {
      const jumpTarget = random.nextInt(example.poses.steps);
      if (isMidSentence(example.labels, jumpTarget)) position = jumpTarget;
    }
    return position;
  });
}

/** Applies a random scale, shear, shift and hand dropout, to simulate other signers, cameras and tracking errors. */
function augmentClip(
  { points }: NormalizedPoseSequence,
  positions: number[],
  random: SeededRandom,
): NormalizedPoseSequence {
  const clip = new Float32Array(CLIP_STEPS * VALUES_PER_FRAME).fill(NaN);
  const [scaleX, scaleY] = [0, 1].map(() => Math.exp(random.normal(0, 0.14)));
  const [shear, shiftX, shiftY] = [random.normal(0, 0.1), random.normal(0, 0.04), random.normal(0, 0.04)];
  const dropsHands = random.nextBoolean(0.3);
  positions.forEach((position, step) => {
    const before = Math.floor(position);
    if (before < 0 || (before + 2) * VALUES_PER_FRAME > points.length) return;
    const [from, to, output] = [
      getPoseFrame(points, before),
      getPoseFrame(points, before + 1),
      getPoseFrame(clip, step),
    ];
    for (let offset = 0; offset < 2 * LANDMARK_COUNT; offset += 2) {
      const x = from[offset] + (to[offset] - from[offset]) * (position - before);
      const y = from[offset + 1] + (to[offset + 1] - from[offset + 1]) * (position - before);
      output[offset] = scaleX * x + shear * y + shiftX;
      output[offset + 1] = scaleY * y + shiftY;
    }
    for (const hand of [LEFT_HAND_OFFSET, RIGHT_HAND_OFFSET]) {
      if (dropsHands && (output[2 * hand + 1] > 0.9 || random.nextBoolean(0.05)))
        output.fill(NaN, 2 * hand, 2 * (hand + HAND_LANDMARK_COUNT));
    }
  });
  return { steps: CLIP_STEPS, points: clip };
}

/** Adds copies of each example with shortened rests, which share SHORTENED_FRACTION of its weight. */
function addShortenedCopies(examples: BoundaryExample[], random: SeededRandom): BoundaryExample[] {
  const totalSteps = sum(examples.map(({ poses }) => poses.steps));
  const copyCount = totalSteps > MAX_STEPS_FOR_COPIES ? 1 : SHORTENED_COPY_COUNT;
  return examples.flatMap(({ weight = 1, ...example }) => [
    { ...example, weight: weight * (1 - SHORTENED_FRACTION) },
    ...Array.from({ length: copyCount }, () => ({
      ...shortenRests(example, random),
      weight: (weight * SHORTENED_FRACTION) / copyCount,
    })),
  ]);
}

function createBatchSampler(examples: BoundaryExample[], featureSet: BoundaryFeatureSet): TrainingOptions['batch'] {
  const featureDim = BOUNDARY_FEATURE_DIMS[featureSet];
  const centers = examples.flatMap((example) => {
    const { poses, labels, weight = 1 } = example;
    const stats =
      featureSet === 'standardized' &&
      computeFeatureStats(poses, extractBoundaryFeatures(poses, featureSet), featureDim);
    const labelled = [...labels.inside.keys()].filter((step) => !Number.isNaN(labels.inside[step]));
    const count = Math.ceil((labelled.length * weight) / 4);
    return Array.from({ length: count }, (_, i) => ({
      example,
      stats,
      step: labelled[Math.floor((i * labelled.length) / count)],
    }));
  });
  return (random) => {
    const features = new Float32Array(BATCH_SIZE * CLIP_STEPS * featureDim);
    const [targets, weights] = [0, 1].map(() => new Float32Array(BATCH_SIZE * CLIP_STEPS * TARGETS.length));
    for (let item = 0; item < BATCH_SIZE; item++) {
      const { example, stats, step: center } = random.pick(centers);
      const positions = sampleClipPositions(example, center, random);
      const clip = augmentClip(example.poses, positions, random);
      const clipFeatures = extractBoundaryFeatures(clip, featureSet, features.subarray(item * CLIP_STEPS * featureDim));
      if (stats) standardizeFeatures(clip, clipFeatures, stats);
      for (let feature = 0; feature < featureDim; feature++) {
        if (!random.nextBoolean(FEATURE_DROP_PROBABILITY)) continue;
        for (let step = 0; step < CLIP_STEPS; step++) clipFeatures[step * featureDim + feature] = 0;
      }
      positions.forEach((position, step) =>
        TARGETS.forEach((target, index) => {
          const label = example.labels[target]?.[Math.round(position)] ?? NaN;
          if (Number.isNaN(label) || !hasSigner(clip, step)) return;
          const offset = (item * CLIP_STEPS + step) * TARGETS.length + index;
          targets[offset] = label;
          weights[offset] = OUTPUT_WEIGHTS[target];
        }),
      );
    }
    const shape = [BATCH_SIZE, CLIP_STEPS, TARGETS.length];
    return {
      features: { data: features, shape: [BATCH_SIZE, CLIP_STEPS, featureDim] },
      targets: { data: targets, shape },
      weights: { data: weights, shape },
    };
  };
}

/** Fine-tunes `weights`, or trains from scratch if they are empty. */
export async function trainBoundaryModel(
  { config, weights }: BoundaryModel,
  examples: BoundaryExample[],
  options: BoundaryTrainingOptions,
  control?: JobControl,
): Promise<BoundaryModel> {
  const loss = (net: NetBuilder): GraphTensor => {
    const features = net.addInput('features', [BATCH_SIZE, CLIP_STEPS, BOUNDARY_FEATURE_DIMS[config.features]]);
    const { hidden, logits } = buildBoundaryNetwork(net, features, config);
    const outputs = concat([logits, linear(net.getScope('signHead'), hidden, SIGN_TARGETS.length)]);
    return mean(
      mul(binaryCrossEntropy(outputs, net.addInput('targets', outputs.shape)), net.addInput('weights', outputs.shape)),
    );
  };
  const batch = createBatchSampler(
    addShortenedCopies(examples, new SeededRandom(options.seed ?? 0, 'rests')),
    config.features,
  );
  const settings = { stage: BOUNDARY_STAGE_LABEL, learningRate: 0.004, weightDecay: 0.1 };
  return { config, weights: await trainNetwork({ ...options, ...settings, loss, batch, weights }, control) };
}
