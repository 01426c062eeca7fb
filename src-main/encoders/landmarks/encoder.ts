import type { SeededRandom } from '../../../src-shared/random';
import type { Span } from '../../../src-shared/span';
import { STEP_MS } from '../../../src-shared/track';
import type { NormalizedPoseSequence } from '../normalize-poses';
import { extractPoseFeatures, HAND_FEATURE_DIM, PAIR_FEATURE_DIM } from '../words/features';
import { interpolatePoses, getHandPoses, type TwoHandPose } from '../words/hands';
import {
  buildSignEmbeddings,
  getReceptiveRadius,
  l2Normalise,
  type WordSpotterConfig,
  type WordSpotterModel,
} from '../words/network';
import { addTrackingNoise, augmentGeometry } from '../words/training/augment';
import { openInferenceSession, type InferenceOptions } from '../../nn/inference';
import type { NetBuilder } from '../../nn/net-builder';
import { DYNAMIC, concat, mean, mul, reshape, slice } from '../../nn/ops';
import type { OnnxSession } from '../../nn/session';
import type { FloatTensor } from '../../nn/tensor';

/** Gives 6.25 feature vectors per second, the same rate as SignHiera. */
const STEPS_PER_VECTOR = 2;
const SPEED_STD_DEV = 0.15;
const AUGMENT_PROBABILITY = 0.5;

/** Concatenates the hand shape, position and motion features with the word spotter's embeddings. */
function buildFeatureGraph(net: NetBuilder, spotter: WordSpotterConfig | undefined) {
  const hands = reshape(net.addInput('hands', [DYNAMIC, 2, HAND_FEATURE_DIM]), [DYNAMIC, 2 * HAND_FEATURE_DIM]);
  let steps = concat([hands, net.addInput('pair', [DYNAMIC, PAIR_FEATURE_DIM])]);
  if (spotter) {
    const signs = mul(l2Normalise(buildSignEmbeddings(net, spotter, DYNAMIC)), Math.sqrt(spotter.embeddingWidth));
    steps = slice(concat([steps, signs]), 0, getReceptiveRadius(spotter), -getReceptiveRadius(spotter));
  }
  return { vectors: mean(reshape(steps, [-1, STEPS_PER_VECTOR, steps.shape[1]]), 1) };
}

/** Returns `count` interpolated poses from the fractional step `first`, `speed` steps apart. */
function samplePoses(sequence: NormalizedPoseSequence, first: number, count: number, speed: number): TwoHandPose[] {
  const from = Math.floor(first);
  const poses = getHandPoses(sequence, from, Math.ceil(first + count * speed) + 2);
  return Array.from({ length: count }, (_, index) => {
    const position = first - from + index * speed;
    const [before, t] = [Math.floor(position), position % 1];
    const nearest = poses[Math.round(position)];
    return interpolatePoses(poses[before], poses[before + 1], t).map(
      (hand, side) => hand ?? nearest[side],
    ) as TwoHandPose;
  });
}

/** The frozen encoder of a translator that reads landmarks. */
export class LandmarkEncoder {
  private constructor(
    private readonly session: OnnxSession,
    private readonly contextSteps: number,
  ) {}

  static async open(
    spotter: WordSpotterModel | undefined,
    { threads }: InferenceOptions = {},
  ): Promise<LandmarkEncoder> {
    const session = await openInferenceSession(
      (net) => buildFeatureGraph(net, spotter?.config),
      spotter?.weights ?? {},
      { threads },
    );
    return new LandmarkEncoder(session, spotter ? getReceptiveRadius(spotter.config) : 0);
  }

  /** Returns [vectors, featureDim]. With `random`, augments the speed, geometry and tracking noise. */
  async encodeSpan(
    sequence: NormalizedPoseSequence,
    { start, end }: Span,
    random?: SeededRandom,
  ): Promise<FloatTensor> {
    const speed = Math.exp(random?.normal(0, SPEED_STD_DEV) ?? 0);
    const vectorCount = Math.max(1, Math.round((end - start) / STEP_MS / STEPS_PER_VECTOR / speed));
    const count = vectorCount * STEPS_PER_VECTOR + 2 * this.contextSteps;
    let poses = samplePoses(sequence, start / STEP_MS - this.contextSteps * speed, count, speed);
    if (random?.nextBoolean(AUGMENT_PROBABILITY)) poses = addTrackingNoise(augmentGeometry(poses, random), random);
    return (await this.session.run(extractPoseFeatures(poses))).vectors;
  }
}
