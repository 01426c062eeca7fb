import { UserError } from '../../src-shared/errors';
import type { FineTuneResult } from '../../src-shared/fine-tuning';
import { pluralize } from '../../src-shared/numbers';
import type { JobControl } from '../../src-shared/progress';
import { withConsentGuard } from '../store/consent';
import { hasModel } from '../store/model-library';
import { activateModel, installModel } from '../models/library';
import { redactAligner } from '../align/redact-aligner';
import { loadProjectLabels, trackDataset, type TrainingVideo } from './train/dataset';
import { isSignificantGain, MIN_BLOCK_COUNT, MIN_TEST_CUE_COUNT } from './train/significance';
import { appendUserSource, describeValidation, loadBaseAligner } from './train/train-align';
import { trainAlignerParts, type AlignerTrainingOptions } from './train/train-parts';
import { getBlockIndex, isHeldOut, removeHeldOutLabels, validateAligner } from './train/validate-aligner';

import { createPaperModel } from '../align/paper-inputs';

const MIN_TRAINING_CUE_COUNT = 30;
/** Fine-tuning needs only this fraction of the steps of training from scratch. */
const STEP_MULTIPLIER = 0.3;

/** Returns the number of training cues. Throws before any work if no result could pass the test. */
function assertEnoughCues(videos: TrainingVideo[]): number {
  const labelledCues = videos.flatMap(({ cues }) => cues.filter(({ truth }) => truth));
  const testCueCount = labelledCues.filter(isHeldOut).length;
  const trainingCueCount = labelledCues.length - testCueCount;
  const blockKeys = new Set(
    videos.flatMap(({ path, cues }) => cues.filter(isHeldOut).map((cue) => `${path} ${getBlockIndex(cue)}`)),
  );
  if (
    trainingCueCount >= MIN_TRAINING_CUE_COUNT &&
    testCueCount >= MIN_TEST_CUE_COUNT &&
    blockKeys.size >= MIN_BLOCK_COUNT
  )
    return trainingCueCount;
  throw new UserError(
    `There are too few checked cues to tell a better model from chance: ${pluralize(labelledCues.length, 'cue')}. ` +
      `Align and check about ${4 * MIN_TEST_CUE_COUNT} or more, all through at least ${MIN_BLOCK_COUNT} minutes of video.`,
  );
}

function getNextPersonalName(): string {
  let version = 1;
  while (hasModel(`personal-${version}`)) version++;
  return `personal-${version}`;
}

async function trainAndAdoptAligner(
  dataset: TrainingVideo[],
  options: AlignerTrainingOptions = {},
  control: JobControl = {},
): Promise<FineTuneResult> {
  const confirmed = dataset.filter(({ cues }) => cues.some(({ truth }) => truth));
  const cuesTrained = assertEnoughCues(confirmed);
  const base = await loadBaseAligner();
  const isFromScratch = !base.parts.paper;
  const current = isFromScratch ? { ...base, parts: { paper: await createPaperModel() } } : base;
  const videos = await trackDataset(confirmed, options, control);
  const { parts } = await trainAlignerParts(
    current,
    removeHeldOutLabels(videos),
    { ...options, effort: (isFromScratch ? 1 : STEP_MULTIPLIER) * (options.effort ?? 1) },
    control,
  );
  const texts = confirmed.flatMap(({ cues }) => cues.map(({ text }) => text));
  const personal = {
    ...current,
    name: getNextPersonalName(),
    sources: appendUserSource(current, cuesTrained, videos.length),
    parts: redactAligner(parts, current.parts, texts),
  };

  const baseline = isFromScratch ? 'motion' : current;
  const validation = await validateAligner({ baseline, candidate: personal }, videos, options, control);
  const adopted = isSignificantGain(validation);
  if (adopted) {
    await installModel({ ...personal, score: describeValidation(validation) });
    await activateModel(personal.name);
  }
  return { ...validation, cuesTrained, adopted, model: adopted ? personal.name : undefined, terms: personal.terms };
}

/** Trains the model in use on confirmed cues, and adopts the result only on a significant gain on the held-out ones. */
export const fineTuneOnVideos: typeof trainAndAdoptAligner = (...args) =>
  withConsentGuard(() => trainAndAdoptAligner(...args));

export const fineTuneOnProjects = async (
  paths: string[],
  options?: AlignerTrainingOptions,
  control?: JobControl,
): Promise<FineTuneResult> => fineTuneOnVideos(await Promise.all(paths.map(loadProjectLabels)), options, control);
