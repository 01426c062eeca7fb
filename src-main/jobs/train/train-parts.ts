import { createHash } from 'node:crypto';
import type { JobControl } from '../../../src-shared/progress';
import { createBoundaryLabels, type BoundaryExample } from '../../align/boundaries/labels';
import { DEFAULT_BOUNDARY_CONFIG, parseBoundaryModel, type BoundaryModel } from '../../align/boundaries/network';
import { BOUNDARY_STAGE_LABEL, trainBoundaryModel } from '../../align/boundaries/train';
import type { PaperTrainingEpisode } from '../../align/paper/examples';
import { parsePaperModel } from '../../align/paper/model';
import { hasTrainedWeights, trainPaperModel, type PaperTrainingOptions } from '../../align/paper/train';
import { trainSignPrototypes, type SignTrainingVideo } from '../../align/signs/train';
import { parseSignPrototypeModel, type SignPrototypeModel } from '../../align/signs/model';
import {
  POSE_ENCODER_STAGE_LABEL,
  trainPoseEncoder,
  type SigningStep,
} from '../../encoders/words/training/self-supervised';
import type { SigncueModel } from '../../nn/model-file';
import { getCachePath } from '../../store/paths';
import { NeuralAligner, attachWordOdds } from '../../align/neural-aligner';
import { loadPaperVideo } from '../../align/paper-inputs';
import type { TrackedTrainingVideo } from './dataset';
import { addPseudoLabels, hasGroundTruth, PSEUDO_LABEL_STAGE_LABEL } from './pseudo-labels';

export interface AlignerTrainingOptions extends Omit<PaperTrainingOptions, 'checkpointDirectory'> {
  /** Overrides the boundary labels derived from the dataset. */
  boundaryExamples?: BoundaryExample[];
}

const POSE_ENCODER_STEPS = 300;
const BOUNDARY_STEPS = { new: 600, trained: 500, selfTrained: 200 };
/** Relative to ground truth. */
const PSEUDO_LABEL_WEIGHT = 0.5;

function getCheckpointName(examples: BoundaryExample[]): string {
  const hash = createHash('sha256');
  for (const { labels } of examples) hash.update(labels.start);
  return `boundaries-${hash.digest('hex').slice(0, 32)}`;
}

export const toBoundaryExample = ({ video: { poses }, cues }: TrackedTrainingVideo): BoundaryExample => ({
  poses,
  labels: createBoundaryLabels(cues, poses.steps),
});

const listSigningSteps = ({ video: { poses, motion } }: TrackedTrainingVideo): SigningStep[] =>
  [...motion.activity.keys()]
    .filter((step) => step % 2 === 0 && motion.activity[step] > 0.5)
    .map((step) => ({ poses, step }));

/** Trains the boundary network of `initialModel`, or a new one, on `examples` for `steps` times `options.effort` steps. */
export function trainBoundaryPart(
  { parts, name }: Pick<SigncueModel, 'parts' | 'name'>,
  examples: BoundaryExample[],
  {
    device,
    threads,
    seed,
    effort = 1,
    steps = BOUNDARY_STEPS[parts.boundaries ? 'trained' : 'new'],
  }: AlignerTrainingOptions & { steps?: number },
  control?: JobControl,
): Promise<BoundaryModel> {
  const initial = parts.boundaries
    ? parseBoundaryModel(parts.boundaries, name)
    : { config: DEFAULT_BOUNDARY_CONFIG, weights: {} };
  const checkpoint = getCachePath('training', getCheckpointName(examples));
  return trainBoundaryModel(
    initial,
    examples,
    { steps: Math.ceil(effort * steps), seed, device, threads, checkpoint },
    control,
  );
}

async function trainPaperPart(
  aligner: NeuralAligner,
  dataset: TrackedTrainingVideo[],
  options: AlignerTrainingOptions,
  control: JobControl,
): ReturnType<typeof trainPaperModel> {
  const initial = parsePaperModel(aligner.model.parts.paper, aligner.model.name);
  const episodes: PaperTrainingEpisode[] = [];
  for (const { video, cues } of dataset) {
    const words = (await aligner.getVideoWords(video)?.selectApplicable(cues))?.asl;
    episodes.push({
      cues: cues.filter((cue) => cue.signed !== false),
      video: attachWordOdds(await loadPaperVideo(initial, video, { device: options.device }, control), words),
    });
  }
  return trainPaperModel(initial, episodes, { ...options, checkpointDirectory: getCachePath('training') }, control);
}

async function trainSignPart(
  aligner: NeuralAligner,
  dataset: TrackedTrainingVideo[],
): Promise<SignPrototypeModel | undefined> {
  const { parts, name } = aligner.model;
  const videos: SignTrainingVideo[] = [];
  for (const { video, cues } of dataset) {
    const words = await aligner.getVideoWords(video)?.getAslWords();
    if (words) videos.push({ cues, embeddings: words.posteriors.embeddings });
  }
  return trainSignPrototypes(videos, parts.signs && parseSignPrototypeModel(parts.signs, name));
}

/**
 * Trains the paper's network, the sign prototypes and the boundary network, starting from `initialModel`. Its word
 * spotter is frozen; without one, a pose encoder is learned first. Videos without ground truth are pseudo-labelled.
 */
export async function trainAlignerParts(
  initialModel: SigncueModel,
  dataset: TrackedTrainingVideo[],
  options: AlignerTrainingOptions,
  control: JobControl = {},
): Promise<{ parts: SigncueModel['parts']; stages: string[] }> {
  const { device, threads, seed, effort = 1, selfTraining = true } = options;
  const parts = { ...initialModel.parts };
  const stages: string[] = [];
  const isPaperTrained = hasTrainedWeights(parsePaperModel(parts.paper, initialModel.name));
  const hasAnyGroundTruth = dataset.some(hasGroundTruth);

  let labelled = dataset;
  if (selfTraining && !dataset.every(hasGroundTruth)) {
    labelled = await addPseudoLabels(dataset, isPaperTrained ? initialModel : undefined, options, control);
    stages.push(PSEUDO_LABEL_STAGE_LABEL);
  }
  const signingSteps = parts.words ? [] : dataset.flatMap(listSigningSteps);
  if (signingSteps.length > 0) {
    const steps = Math.ceil(effort * POSE_ENCODER_STEPS);
    parts.words = await trainPoseEncoder(signingSteps, { steps, seed, device, threads }, control);
    stages.push(POSE_ENCODER_STAGE_LABEL);
  }

  const aligner = new NeuralAligner({ ...initialModel, parts: { ...parts } }, device);
  // The paper's own self-training needs ground truth or trained weights to start from.
  const paper = await trainPaperPart(
    aligner,
    isPaperTrained || hasAnyGroundTruth ? dataset : labelled,
    options,
    control,
  );
  parts.paper = paper.model;
  stages.push(...paper.stages);
  const signs = await trainSignPart(aligner, labelled);
  if (signs) parts.signs = signs;

  const examples =
    options.boundaryExamples ??
    labelled.map((video, index) => ({
      ...toBoundaryExample(video),
      weight: hasGroundTruth(dataset[index]) ? 1 : PSEUDO_LABEL_WEIGHT,
    }));
  if (examples.some(({ labels }) => labels.inside.includes(1))) {
    const steps = parts.boundaries && !hasAnyGroundTruth ? BOUNDARY_STEPS.selfTrained : undefined;
    parts.boundaries = await trainBoundaryPart(initialModel, examples, { ...options, steps }, control);
    stages.push(BOUNDARY_STAGE_LABEL);
  }
  return { parts, stages };
}
