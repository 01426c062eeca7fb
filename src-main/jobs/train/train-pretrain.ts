import { basename, join, parse } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../../../src-shared/errors';
import { createDerivedCard, MODEL_KIND_LABELS, getModelKind } from '../../../src-shared/models';
import { sum } from '../../../src-shared/numbers';
import type { JobControl } from '../../../src-shared/progress';
import { extractAutoencoder, parseHieraModel, type HieraModel } from '../../encoders/signhiera/model';
import { HIERA_CONFIGS, type HieraConfig } from '../../encoders/signhiera/config';
import type { SigncueModel } from '../../nn/model-file';
import { getCachePath } from '../../store/paths';
import { createManagedOutputWriter } from '../../store/managed-output';
import { checkWritable } from '../../store/atomic-write';
import { readCenterWindow, type TrainingClip } from '../../translate/pretraining/batches';
import { renderReconstruction } from '../../translate/pretraining/reconstruction-image';
import { pretrainSignHiera, type PretrainingOptions, type TrainedStage } from '../../translate/pretraining/pretrain';
import { createCompactPretrainingRecipe, createPaperPretrainingRecipe } from '../../translate/pretraining/recipes';
import { createTextTower, type TextTower } from '../../translate/pretraining/text-tower';
import { textModelConfigSchema } from '../../encoders/seq2seq/config';
import { encodePng } from '../../video/png';
import { assembleModel } from '../../models/import/assemble';
import { collectArtifacts } from '../../models/import/collect-artifacts';
import { filterArtifacts } from '../../models/import/artifacts';
import { findModel, loadModel, saveModel } from '../../models/library';
import { buildCaptionedVideos } from './captions';
import { extractTrainingClips } from './clips';
import { scanTrainingDirectory, type DatasetOptions } from './dataset';
import { assertModelPermitted } from '../../models/paid-work';

export interface PretrainJobOptions
  extends DatasetOptions, Pick<PretrainingOptions, 'effort' | 'seed' | 'device' | 'threads'> {
  output: string;
  overwrite?: boolean;
  size?: keyof typeof HIERA_CONFIGS;
  /** A model with a SignHiera, or a Hiera's checkpoint. */
  from?: string;
  /** Clips per step. */
  batch?: number;
  /** A T5, whose encoder reads the captions. */
  textModel?: string;
}

export interface PretrainJobResult {
  videos: number;
  clips: number;
  captions: number;
  stages: TrainedStage[];
  text?: TextTower;
  previewPath: string;
  /** The skipped videos, with reasons. */
  warnings: string[];
}

/** With fewer distinct captions, the contrastive loss has too few negatives. */
const MIN_CAPTIONS = 4;

async function loadInitialModel(nameOrPath: string): Promise<SigncueModel> {
  const collected = await collectArtifacts([await findModel(nameOrPath)]);
  const model =
    filterArtifacts(collected.artifacts, 'model').at(0)?.content ?? (await assembleModel(collected, nameOrPath));
  // Published weights have no card until they are assembled.
  assertModelPermitted(model);
  return model;
}

async function loadTextModel(name: string) {
  const model = await loadModel(name);
  const kind = getModelKind(Object.keys(model.parts));
  if (kind !== 'text') throw new UserError(`${name} is ${MODEL_KIND_LABELS[kind]}, not ${MODEL_KIND_LABELS.text}.`);
  return { ...model, part: { ...model.parts.text, config: textModelConfigSchema.parse(model.parts.text.config) } };
}

/** Processes one video at a time, so that memory does not grow with the dataset. */
async function extractDatasetClips(
  directory: string,
  config: HieraConfig,
  options: PretrainJobOptions,
  { signal, onProgress }: JobControl,
) {
  const dataset = (await scanTrainingDirectory(directory, { ...options, captionsOnly: true })).map(
    ({ path, labelled = { path, cues: [] } }) => labelled,
  );
  const videos: TrainingClip[][] = [];
  const warnings: string[] = [];
  const skipVideo = (error: unknown) => {
    if (!(error instanceof UserError) || dataset.length === 1) throw error;
    warnings.push(`${error.message} It was left out.`);
    return [];
  };
  for (const [index, labelled] of dataset.entries()) {
    const note = `video ${index + 1} of ${dataset.length}, ${basename(labelled.path)}`;
    const control: JobControl = { signal, onProgress: (progress) => onProgress?.({ ...progress, note }) };
    const [captioned] = await buildCaptionedVideos([labelled], options, control).catch(skipVideo);
    if (captioned) videos.push(await extractTrainingClips(captioned, config, options, control));
  }
  return { videos: videos.length, trainingClips: videos.flat(), warnings };
}

/** Pretrains a SignHiera on the videos in `directory`, with every face blurred, and writes it to `options.output`. */
export async function pretrainOnDirectory(
  directory: string,
  options: PretrainJobOptions,
  control: JobControl = {},
): Promise<PretrainJobResult> {
  const { output, overwrite, from, textModel, size = 'compact' } = options;
  const { dir, name } = parse(output);
  const previewPath = join(dir, `${name}.rebuilt.png`);
  await checkWritable(output, { overwrite });
  const writePreview = await createManagedOutputWriter(previewPath, { overwrite });
  const baseModel = from === undefined ? undefined : await loadInitialModel(from);
  const initialModel = baseModel
    ? parseHieraModel(baseModel.parts.signhiera, baseModel.name)
    : { config: HIERA_CONFIGS[size], weights: {} };
  const t5 = textModel === undefined ? undefined : await loadTextModel(textModel);

  const { videos, trainingClips, warnings } = await extractDatasetClips(
    directory,
    initialModel.config,
    options,
    control,
  );
  if (trainingClips.length === 0)
    throw new UserError([`${directory} has no video with signing.`, ...warnings].join(' '));
  const captions = trainingClips.flatMap(({ caption }) => caption ?? []);
  const text = new Set(captions).size < MIN_CAPTIONS ? undefined : createTextTower(captions, t5?.part);
  const previewClip = await readCenterWindow(trainingClips[Math.floor(trainingClips.length / 2)], initialModel.config);
  const onSnapshot = async (model: HieraModel) =>
    writePreview(await encodePng(await renderReconstruction(model, previewClip), previewPath));
  const recipe = (
    isDeepStrictEqual(initialModel.config, HIERA_CONFIGS.paper)
      ? createPaperPretrainingRecipe
      : createCompactPretrainingRecipe
  )(options.batch);
  const training = {
    ...options,
    trainingClips,
    recipe,
    text,
    onSnapshot,
    checkpointDirectory: getCachePath('training'),
  };
  const stages = await pretrainSignHiera(initialModel, training, control);
  const { weights } = stages[stages.length - 1];

  const baseModels = [baseModel, text && t5].filter((model) => !!model);
  const minutes = (sum(trainingClips.map(({ frames }) => frames)) * initialModel.config.frameMs) / 60_000;
  const card = {
    name,
    languages: [],
    ...createDerivedCard(`${minutes.toFixed(1)} minutes of ${videos} videos, with faces blurred`, baseModels),
  };
  await saveModel(
    output,
    { ...card, parts: { signhiera: extractAutoencoder({ ...initialModel, weights }) } },
    { overwrite },
  );
  return {
    videos,
    clips: trainingClips.length,
    captions: text ? captions.length : 0,
    stages,
    previewPath,
    warnings,
    text,
  };
}
