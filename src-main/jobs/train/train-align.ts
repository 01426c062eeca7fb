import { parse } from 'node:path';
import type { AlignerValidation } from '../../../src-shared/fine-tuning';
import { mergeLicenseTerms, TRAINING_DATA_TERMS } from '../../../src-shared/models';
import { pluralize, sum } from '../../../src-shared/numbers';
import type { JobControl } from '../../../src-shared/progress';
import type { TrainedAligner } from '../../../src-shared/training-api';
import type { SigncueModel } from '../../nn/model-file';
import { withConsentGuard } from '../../store/consent';
import { checkWritable } from '../../store/atomic-write';
import { installModel, loadAligner, loadModel, resolveAlignMethod, saveModel } from '../../models/library';
import { createPaperModel, type PaperModelOptions } from '../../align/paper-inputs';
import { redactAligner } from '../../align/redact-aligner';
import { loadDataset, trackDataset, type DatasetOptions } from './dataset';
import { trainAlignerParts, type AlignerTrainingOptions } from './train-parts';
import { isHeldOut, removeHeldOutLabels, validateAligner } from './validate-aligner';
import { checkModelName } from '../../store/model-library';

interface AlignerSourceOptions extends PaperModelOptions, DatasetOptions, AlignerTrainingOptions {
  overwrite?: boolean;
  /** The model to start from. Defaults to the active aligner. */
  model?: string;
  /** Uses no pretrained weights, and so inherits no licence terms. */
  fromScratch?: boolean;
}

/** The model goes to the file `output`, or into the library under `name`. */
export type TrainAlignOptions = AlignerSourceOptions & ({ output: string } | { name: string });

export interface TrainAlignResult extends TrainedAligner {
  terms: string;
  groundTruthCues: number;
  stages: string[];
  /** Absent if no cue could be held out. */
  validation?: AlignerValidation & { baseline: string };
}

const EMPTY_MODEL: SigncueModel = {
  name: '',
  terms: TRAINING_DATA_TERMS,
  languages: [],
  sources: [],
  parts: {},
};

const requestsCustomNetwork = ({
  size = 'compact',
  features,
  encoder,
  textEncoder,
  textRules = true,
}: PaperModelOptions) => size !== 'compact' || (features ?? encoder ?? textEncoder) !== undefined || !textRules;

export const appendUserSource = ({ sources }: SigncueModel, cues: number, videos: number): string[] => [
  ...sources,
  `The user's own work: ${cues} cues in ${videos} videos`,
];

/** For a model's card. */
export const describeValidation = ({ after, cuesTested }: AlignerValidation): string =>
  `F1@.50 ${after.f1.toFixed(1)} on ${pluralize(cuesTested, 'cue')} held out from its own videos`;

/** Loads `model`, or the active aligner. Returns EMPTY_MODEL if paid work excludes every installed aligner. */
export async function loadBaseAligner(model?: string): Promise<SigncueModel> {
  return (await resolveAlignMethod('best', model)) === 'motion' ? EMPTY_MODEL : loadAligner(model);
}

async function trainAndSaveAligner(
  directory: string,
  options: TrainAlignOptions,
  control: JobControl = {},
): Promise<TrainAlignResult> {
  const { overwrite, fromScratch } = options;
  if ('output' in options) await checkWritable(options.output, { overwrite });
  else checkModelName(options.name, { overwrite });
  const dataset = await loadDataset(directory, options);
  const base = fromScratch ? EMPTY_MODEL : await loadBaseAligner(options.model);
  const paper =
    base.parts.paper && !requestsCustomNetwork(options) ? base.parts.paper : await createPaperModel(options);

  const initialModel = { ...base, parts: { ...base.parts, paper } };
  const trackedLessons = await trackDataset(dataset, options, control);
  const trained = await trainAlignerParts(initialModel, removeHeldOutLabels(trackedLessons), options, control);
  const texts = dataset.flatMap((video) => video.cues.map(({ text }) => text));
  const parts = redactAligner(trained.parts, base.parts, texts);
  const cues = sum(dataset.map((video) => video.cues.length));
  const sources = appendUserSource(base, cues, dataset.length);
  const encoderNames = [options.encoder, options.features === 'i3d' ? options.videoModel : undefined];
  const encoders = await Promise.all(encoderNames.filter((name) => name !== undefined).map((name) => loadModel(name)));
  sources.push(...encoders.map(({ name }) => `Parts of the model ${name}`));
  const terms = mergeLicenseTerms(base.terms, ...encoders.map((encoder) => encoder.terms));
  const name = 'output' in options ? parse(options.output).name : options.name;
  const candidate = { ...base, name, terms, sources, parts };
  const baseline = base.parts.paper && base;
  const validation = dataset.some((video) => video.cues.some(isHeldOut))
    ? await validateAligner({ baseline, candidate }, trackedLessons, options, control)
    : undefined;
  const model = { ...candidate, score: validation && describeValidation(validation) };
  await ('output' in options ? saveModel(options.output, model, { overwrite }) : installModel(model, { overwrite }));
  const groundTruthCues = sum(dataset.map((video) => video.cues.filter(({ truth }) => truth).length));
  return {
    videos: dataset.length,
    cues,
    groundTruthCues,
    learnedSigns: parts.signs?.weights.vectors.shape[0] ?? 0,
    terms,
    stages: trained.stages,
    validation: validation && { ...validation, baseline: baseline ? baseline.name : 'the unaligned subtitles' },
  };
}

/** Trains an aligner on the videos in `directory`, validates it on held-out cues, and saves it. */
export const trainAlignerOnDirectory: typeof trainAndSaveAligner = (...args) =>
  withConsentGuard(() => trainAndSaveAligner(...args));
