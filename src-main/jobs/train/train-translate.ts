import { createHash } from 'node:crypto';
import { parse } from 'node:path';
import { UserError } from '../../../src-shared/errors';
import { createDerivedCard } from '../../../src-shared/models';
import { pluralize, quantile, sum } from '../../../src-shared/numbers';
import type { JobControl } from '../../../src-shared/progress';
import type { SeededRandom } from '../../../src-shared/random';
import { getSpanDuration } from '../../../src-shared/span';
import type { TrainedTranslator, ValidationScores } from '../../../src-shared/training-api';
import { createNameMasker } from '../../encoders/text/names';
import type { SigncueModel } from '../../nn/model-file';
import { withConsentGuard } from '../../store/consent';
import { checkModelName } from '../../store/model-library';
import { getCachePath } from '../../store/paths';
import { checkWritable } from '../../store/atomic-write';
import type { TranslatorCalibration } from '../../translate/confidence';
import type { TranslationExample } from '../../translate/training/batches';
import { LABEL_SMOOTHING } from '../../translate/training/recipes';
import { splitTrainValidation, trainTextModel, type TextTrainingOptions } from '../../translate/training/train';
import { installModel, saveModel } from '../../models/library';
import { addFeatureStats } from '../../features/signhiera-encoder';
import type { VisualEncoder } from '../../features/visual-encoder';
import { openVisualEncoder } from '../../features/registry';
import { buildCaptionedVideos, type CaptionedVideo } from './captions';
import { loadDataset, type DatasetOptions } from './dataset';
import {
  loadPretrainedComponents,
  createInitialTextPart,
  type PretrainedComponents,
  type TranslatorInitOptions,
} from './init-translator';

export interface TranslatorTrainingOptions extends TranslatorInitOptions, Omit<TextTrainingOptions, 'checkpoint'> {
  /** For the model's card. */
  signLanguage?: string;
  /** Trains on names and long numbers too. The model's file then holds them. */
  keepNames?: boolean;
}

/** The model goes to the file `output`, or into the library under `name`. */
export type TrainTranslateOptions = TranslatorTrainingOptions &
  DatasetOptions & { overwrite?: boolean } & ({ output: string } | { name: string });

const MIN_CAPTIONS = 5;
/** Approximate boundary error of detected phrases. */
const BOUNDARY_STD_DEV_MS = 200;
const MAX_JOINED_GAP_MS = 1000;
const DURATION_QUANTILE = 0.98;

function createSentences(
  { video, captions }: CaptionedVideo,
  visualEncoder: VisualEncoder,
  { signal }: JobControl,
): TranslationExample[] {
  const sentences = captions.map(({ text, ...span }): TranslationExample => {
    const jitterTime = (time: number, random: SeededRandom) =>
      time + random.normal(0, Math.min(BOUNDARY_STD_DEV_MS, getSpanDuration(span) / 10));
    return {
      text,
      getFeatures: (random) =>
        random && visualEncoder.encodeAugmented
          ? visualEncoder.encodeAugmented(
              video,
              { start: jitterTime(span.start, random), end: jitterTime(span.end, random) },
              random,
            )
          : visualEncoder.encode(video, span, { signal }),
    };
  });
  sentences.forEach((sentence, i) => {
    if (captions[i + 1]?.start - captions[i].end < MAX_JOINED_GAP_MS) sentence.next = sentences[i + 1];
  });
  return sentences;
}

/** A translator memorizes its captions, so a name is protected only if neither its vocabulary nor its weights see it. */
function maskNames(videos: CaptionedVideo[]): CaptionedVideo[] {
  const mask = createNameMasker(videos.flatMap(({ captions }) => captions.map(({ text }) => text)));
  return videos.map((video) => ({
    ...video,
    captions: video.captions.map((caption) => ({ ...caption, text: mask(caption.text) })),
  }));
}

/** Trains a translator on videos whose captions are aligned to the signing. */
export async function trainTranslatorOnVideos(
  name: string,
  captionedVideos: CaptionedVideo[],
  { encoderParts: pretrainedParts, t5, baseModels }: PretrainedComponents,
  options: TranslatorTrainingOptions,
  control: JobControl = {},
): Promise<{ model: SigncueModel; validation: ValidationScores }> {
  const { device, threads, seed, effort, signLanguage, keepNames } = options;
  const videos = keepNames ? captionedVideos : maskNames(captionedVideos);
  const captions = videos.flatMap((video) => video.captions);
  const card = {
    name,
    languages: signLanguage ? [signLanguage] : [],
    ...createDerivedCard(`${captions.length} captions in ${pluralize(videos.length, 'video')}`, baseModels),
  };
  const { signhiera } = pretrainedParts;
  const encoderParts = signhiera
    ? { signhiera: await addFeatureStats(signhiera, videos, options, control) }
    : pretrainedParts;
  const visualEncoder = await openVisualEncoder({ ...card, parts: encoderParts }, { device, threads });
  const sentences = splitTrainValidation(
    videos.flatMap((video) => createSentences(video, visualEncoder, control)),
    seed,
  );
  const texts = sentences.training.map(({ text }) => text);
  const { part: initialPart, recipe } = createInitialTextPart(t5, texts, options);
  const runKey = createHash('sha256').update(JSON.stringify(captions)).digest('hex').slice(0, 32);
  const training = { device, threads, seed, effort, checkpoint: getCachePath('training', `translator-${runKey}`) };
  const { part: text, offset, validation } = await trainTextModel(initialPart, recipe, sentences, training, control);

  const longestMs = 1.25 * quantile(captions.map(getSpanDuration), DURATION_QUANTILE);
  const calibration = {
    config: { smoothing: LABEL_SMOOTHING, offset, longestMs } satisfies TranslatorCalibration,
    weights: {},
  };
  const score = `chrF ${validation.chrf.toFixed(1)} on ${pluralize(validation.captions, 'caption')} held out from its own videos`;
  return { model: { ...card, score, parts: { ...encoderParts, text, calibration } }, validation };
}

async function trainAndSaveTranslator(
  directory: string,
  options: TrainTranslateOptions,
  control: JobControl = {},
): Promise<TrainedTranslator> {
  const { overwrite } = options;
  if ('output' in options) await checkWritable(options.output, { overwrite });
  else checkModelName(options.name, { overwrite });
  const pretrained = await loadPretrainedComponents(options);
  const videos = await buildCaptionedVideos(
    await loadDataset(directory, { ...options, captionsOnly: true }),
    options,
    control,
  );
  const captions = sum(videos.map((video) => video.captions.length));
  if (captions < MIN_CAPTIONS) {
    throw new UserError(
      `${directory} has ${pluralize(captions, 'caption')} to learn from, and a translator needs at least ${MIN_CAPTIONS}. ` +
        'Drafts count once they are accepted.',
    );
  }
  const name = 'output' in options ? parse(options.output).name : options.name;
  const { model, validation } = await trainTranslatorOnVideos(name, videos, pretrained, options, control);
  await ('output' in options ? saveModel(options.output, model, { overwrite }) : installModel(model, { overwrite }));
  return { videos: videos.length, captions, aligned: sum(videos.map(({ alignedCount }) => alignedCount)), validation };
}

/** Trains a translator on the videos in `directory`. */
export const trainTranslatorOnDirectory: typeof trainAndSaveTranslator = (...args) =>
  withConsentGuard(() => trainAndSaveTranslator(...args));
