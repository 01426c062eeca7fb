import type { JobControl } from '../../../../src-shared/progress';
import type { SeededRandom } from '../../../../src-shared/random';
import type { NetBuilder } from '../../../nn/net-builder';
import { add, affine, crossEntropy, gatherRows, mean, mul, transpose, type GraphTensor } from '../../../nn/ops';
import type { InputFeeds } from '../../../nn/session';
import { trainNetwork, type TrainingOptions } from '../../../nn/train';
import type { NormalizedPoseSequence } from '../../normalize-poses';
import { extractPoseFeatures } from '../features';
import { getHandPoses, interpolatePoses, type TwoHandPose } from '../hands';
import { buildSignEmbeddings, l2Normalise, type WordSpotterConfig, type WordSpotterModel } from '../network';
import { addTrackingNoise, augmentGeometry } from './augment';

/** A step of a video at which someone signs. */
export interface SigningStep {
  poses: NormalizedPoseSequence;
  step: number;
}

export const POSE_ENCODER_STAGE_LABEL = 'Learning hand shapes and movements';

const CONFIG: WordSpotterConfig = {
  vocabulary: [],
  handWidth: 48,
  width: 96,
  dilations: [1, 2],
  embeddingWidth: 96,
  sharpness: 8,
};
const CLIP_COUNT = 16;
const CLIP_STEPS = 32;
/** The steps that are contrasted, relative to a clip's center. */
const ANCHOR_OFFSETS = [-10, -5, 0, 5, 10];
const ANCHOR_COUNT = CLIP_COUNT * ANCHOR_OFFSETS.length;
const MAX_LOG_SPEED = 0.25;
const VIEW_NAMES = ['firstAnchors', 'secondAnchors'];

/** Resamples CLIP_STEPS poses about the middle of `source` at `speed`, and augments them. */
function createView(source: TwoHandPose[], speed: number, random: SeededRandom): TwoHandPose[] {
  const center = source.length / 2 + random.uniform(-1, 1);
  const resampled = Array.from({ length: CLIP_STEPS }, (_, step) => {
    const position = center + (step - CLIP_STEPS / 2) * speed;
    const before = Math.floor(position);
    return interpolatePoses(source[before], source[before + 1], position - before);
  });
  return addTrackingNoise(augmentGeometry(resampled, random), random);
}

function sampleBatch(signingSteps: SigningStep[], random: SeededRandom): InputFeeds {
  const sources = Array.from({ length: CLIP_COUNT }, () => {
    const { poses, step } = random.pick(signingSteps);
    return getHandPoses(poses, step - CLIP_STEPS, step + CLIP_STEPS);
  });
  const sequence: TwoHandPose[] = [];
  const feeds: InputFeeds = {};
  for (const name of VIEW_NAMES) {
    const anchors = sources.flatMap((source) => {
      const speed = Math.exp(random.uniform(-MAX_LOG_SPEED, MAX_LOG_SPEED));
      const center = sequence.push(...createView(source, speed, random)) - CLIP_STEPS / 2;
      return ANCHOR_OFFSETS.map((offset) => center + Math.round(offset / speed));
    });
    feeds[name] = { data: Int32Array.from(anchors), shape: [ANCHOR_COUNT] };
  }
  return { ...feeds, ...extractPoseFeatures(sequence) };
}

/** Symmetric InfoNCE: each anchor must match the same moment in the other view. */
function buildContrastiveLoss(net: NetBuilder): GraphTensor {
  const embeddings = buildSignEmbeddings(net, CONFIG, VIEW_NAMES.length * CLIP_COUNT * CLIP_STEPS);
  const [first, second] = VIEW_NAMES.map((name) =>
    l2Normalise(gatherRows(embeddings, net.addInput(name, [ANCHOR_COUNT], 'int32'))),
  );
  const logits = mul(affine(first, second), CONFIG.sharpness); // [anchors, anchors]
  const labels = net.addConstant({ data: Int32Array.from(Array(ANCHOR_COUNT).keys()), shape: [ANCHOR_COUNT] });
  return mean(add(crossEntropy(logits, labels), crossEntropy(transpose(logits), labels)));
}

/**
 * Learns pose embeddings without labels or pretrained weights. The result is a word spotter with an empty vocabulary,
 * whose embeddings serve the sign prototypes.
 */
export async function trainPoseEncoder(
  signingSteps: SigningStep[],
  options: Pick<TrainingOptions, 'steps' | 'seed' | 'device' | 'threads'>,
  control?: JobControl,
): Promise<WordSpotterModel> {
  const { embeddingWidth } = CONFIG;
  const training: TrainingOptions = {
    ...options,
    loss: buildContrastiveLoss,
    batch: (random) => sampleBatch(signingSteps, random),
    // The only class is "no sign".
    weights: { vectors: { data: new Float32Array(embeddingWidth), shape: [1, embeddingWidth] } },
    learningRate: 0.008,
    weightDecay: 0.1,
    betas: [0.9, 0.98],
    muon: ['encoder.'],
    stage: POSE_ENCODER_STAGE_LABEL,
  };
  return { config: CONFIG, weights: await trainNetwork(training, control) };
}
