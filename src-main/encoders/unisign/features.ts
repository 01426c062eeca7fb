import { splitIntoBatches } from '../../nn/batch-size';
import { openBatchedSession, type BatchedSession, type InferenceOptions } from '../../nn/inference';
import type { FloatTensor, Weights } from '../../nn/tensor';
import { WHOLE_BODY_POINTS } from '../../vision/wholebody/keypoints';
import { buildPoseEncoder, packClips, type PoseEncoderConfig } from './encoder';
import { normaliseUniSignPoses } from './normalise';

const GPU_BATCH_SIZE = 8;
/** The length of a typical sentence, on which the devices are timed. */
const SAMPLE_FRAME_COUNT = 128;

export function openPoseEncoder(
  config: PoseEncoderConfig,
  weights: Weights,
  { device, threads }: InferenceOptions = {},
): Promise<BatchedSession> {
  const createBlankClip = () =>
    normaliseUniSignPoses(new Array(SAMPLE_FRAME_COUNT).fill(new Float32Array(3 * WHOLE_BODY_POINTS)));
  return openBatchedSession((net) => ({ vectors: buildPoseEncoder(net, config) }), weights, {
    device,
    threads,
    gpuBatchSize: GPU_BATCH_SIZE,
    createSample: (batchSize) => packClips(new Array(batchSize).fill(createBlankClip())).feeds,
  });
}

/** Maps each clip's poses, of at least one frame, to [frames, outputWidth]. */
export async function encodePoseClips(
  { session, batchSize }: BatchedSession,
  clips: Float32Array[][],
): Promise<FloatTensor[]> {
  const features: FloatTensor[] = [];
  for (const batch of splitIntoBatches(clips, batchSize)) {
    const { feeds, offsets } = packClips(batch.map(normaliseUniSignPoses));
    const {
      data,
      shape: [, featureDim],
    } = (await session.run(feeds)).vectors;
    batch.forEach(({ length }, index) =>
      features.push({
        data: data.subarray(offsets[index] * featureDim, (offsets[index] + length) * featureDim),
        shape: [length, featureDim],
      }),
    );
  }
  return features;
}
