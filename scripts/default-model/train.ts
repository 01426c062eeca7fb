import { readdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import type { BoundaryExample } from '../../src-main/align/boundaries/labels';
import { normalizePoses, type NormalizedPoseSequence } from '../../src-main/encoders/normalize-poses';
import { analyseVideo } from '../../src-main/vision/analyse';
import { createPaperModel } from '../../src-main/align/paper-inputs';
import type { TrackedTrainingVideo } from '../../src-main/jobs/train/dataset';
import {
  toBoundaryExample,
  trainAlignerParts,
  type AlignerTrainingOptions,
} from '../../src-main/jobs/train/train-parts';
import type { ModelPart, SigncueModel } from '../../src-main/nn/model-file';

import { DEFAULT_MODEL } from '../../src-shared/models';
import type { JobControl } from '../../src-shared/progress';
import { loadTeacherTags, toTeacherLabels } from './teacher';

const CARD = {
  name: DEFAULT_MODEL,
  terms:
    'For non-commercial use only, because its training data is (WLASL: C-UDA, non-commercial; How2Sign: CC BY-NC 4.0). ' +
    'For paid work, use the motion method or a model trained from scratch on your own videos.',
  languages: ['American Sign Language', 'Nicaraguan Sign Language (a few dozen classroom words)'],
  sources: [
    'WLASL (Li et al., 2020), as landmarks from the live-fingering and sign_ani repositories',
    'How2Sign (Duarte et al., 2021), with the times that its annotators realigned',
    'The Nicaraguan and Uruguayan accessible textbooks of elasticsounds/ADT-Nicaragua and ADT-zorrito, whose films state no terms',
    'Labels from the 2026 segmenter of sign-language-processing/segmentation (MIT)',
  ],
};

/** Sampling weights. Only the teacher marks the edges inside unbroken signing, and the slow lsn episodes have few. */
const WEIGHTS = { true: { fluent: 0.25, slow: 0.4 }, pseudoLabelled: { fluent: 1.5, slow: 0.3 } };

const getSigningPace = ({ video }: TrackedTrainingVideo) =>
  parse(video.path).name.startsWith('lsn') ? 'slow' : 'fluent';

async function createBoundaryExamples(
  dataDirectory: string,
  trainingVideos: TrackedTrainingVideo[],
  control: JobControl,
): Promise<BoundaryExample[]> {
  const teacherPath = join(dataDirectory, 'teacher/segmenter-2026.safetensors');
  const createPseudoLabelled = async (poses: NormalizedPoseSequence, weight: number) => ({
    poses,
    weight,
    labels: toTeacherLabels(await loadTeacherTags(teacherPath, poses), poses),
  });
  const examples: BoundaryExample[] = [];
  for (const trainingVideo of trainingVideos) {
    examples.push({ ...toBoundaryExample(trainingVideo), weight: WEIGHTS.true[getSigningPace(trainingVideo)] });
    examples.push(
      await createPseudoLabelled(trainingVideo.video.poses, WEIGHTS.pseudoLabelled[getSigningPace(trainingVideo)]),
    );
  }
  for (const file of await readdir(join(dataDirectory, 'unlabelled'))) {
    const { track } = await analyseVideo(join(dataDirectory, 'unlabelled', file), {}, control);
    examples.push(await createPseudoLabelled(normalizePoses(track), WEIGHTS.pseudoLabelled.fluent));
  }
  return examples;
}

/** Trains the default model's other parts, given the trained word spotter `words`. The benchmark runs it on folds. */
export async function trainDefaultModel(
  dataDirectory: string,
  words: ModelPart,
  trainingVideos: TrackedTrainingVideo[],
  options: AlignerTrainingOptions = {},
  control: JobControl = {},
): Promise<SigncueModel> {
  const initialModel = { ...CARD, parts: { words, paper: await createPaperModel() } };
  const training = {
    ...options,
    boundaryExamples: await createBoundaryExamples(dataDirectory, trainingVideos, control),
  };
  return { ...CARD, parts: (await trainAlignerParts(initialModel, trainingVideos, training, control)).parts };
}
