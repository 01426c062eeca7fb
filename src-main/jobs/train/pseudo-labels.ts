import type { SpanPrediction } from '../../../src-shared/alignment';
import type { DeviceOption } from '../../../src-shared/device';
import type { JobControl } from '../../../src-shared/progress';
import { createEpisodeAligner } from '../../align/episode-aligner';
import { createMotionMethod } from '../../align/motion-method';
import { NeuralAligner } from '../../align/neural-aligner';
import type { SigncueModel } from '../../nn/model-file';
import type { TrackedTrainingVideo } from './dataset';

export const PSEUDO_LABEL_STAGE_LABEL = 'Aligning the videos that have no true times';

/** A less confident span is too often wrong to train on. */
const MIN_CONFIDENCE = 0.7;

export const hasGroundTruth = ({ cues }: TrackedTrainingVideo): boolean => cues.some(({ truth }) => truth);

/** Aligns with `aligner`, or by motion without one. It does not use the cues' ground truth. */
export async function alignTrainingVideo(
  { video, cues }: TrackedTrainingVideo,
  aligner: NeuralAligner | undefined,
  control: JobControl,
): Promise<SpanPrediction[]> {
  const method = aligner ? await aligner.createMethod('best', video, control) : createMotionMethod(video);
  return createEpisodeAligner(video, method).alignCues(
    cues.map(({ prior, text, signed }) => ({ prior, text, signed })),
  );
}

/**
 * Aligns each video that has no ground truth, and sets `truth` to the predicted span of its confident cues. Other videos
 * are returned unchanged. Without `model` it aligns by motion, which inherits no license terms.
 */
export async function addPseudoLabels(
  dataset: TrackedTrainingVideo[],
  model: SigncueModel | undefined,
  { device, confidenceThreshold = 0 }: { device?: DeviceOption; confidenceThreshold?: number },
  { signal, onProgress }: JobControl = {},
): Promise<TrackedTrainingVideo[]> {
  const aligner = model && new NeuralAligner(model, device);
  const minConfidence = Math.max(MIN_CONFIDENCE, confidenceThreshold);
  const labelled = [...dataset];
  for (const [index, { video, cues }] of dataset.entries()) {
    if (hasGroundTruth(dataset[index])) continue;
    signal?.throwIfAborted();
    onProgress?.({ stage: PSEUDO_LABEL_STAGE_LABEL, done: index, total: dataset.length });
    const predictions = await alignTrainingVideo({ video, cues }, aligner, { signal });
    const labelledCues = predictions.map(({ start, end, confidence = 0 }, cueIndex) =>
      confidence >= minConfidence ? { ...cues[cueIndex], truth: { start, end } } : cues[cueIndex],
    );
    labelled[index] = { video, cues: labelledCues };
  }
  return labelled;
}
