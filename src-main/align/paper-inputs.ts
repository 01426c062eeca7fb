import type { DeviceOption } from '../../src-shared/device';
import { UserError } from '../../src-shared/errors';
import type { JobControl } from '../../src-shared/progress';
import type { LandmarkTrack } from '../../src-shared/track';
import { extractLandmarkFeatures } from './paper/landmark-features';
import { BERT_PREFIX, type PaperConfig, type PaperModel, type PaperVideo } from './paper/model';
import { PAPER_NETWORK_CONFIGS } from './paper/network';
import { SPECIAL_TOKENS } from './paper/queries';
import { ROW_MS } from './paper/window';
import { WordOdds } from './paper/word-odds';
import { bertPartConfigSchema } from '../encoders/bert/pretrained';
import { normalizePoses, type NormalizedPoseSequence } from '../encoders/normalize-poses';
import { openVisualEncoder } from '../features/registry';
import { parseHieraEncoder } from '../encoders/signhiera/model';
import type { WordPosteriors } from '../encoders/words/posteriors';
import type { SignLexicon } from '../encoders/words/lexicon';
import { addWeightPrefix, stripWeightPrefix } from '../nn/model-file';
import type { FloatTensor } from '../nn/tensor';
import { BERT_MODEL_NAME } from '../models/catalogue';
import { loadModel } from '../models/library';

const VIDEO_PREFIX = 'video_model.';

export interface PaperModelOptions {
  size?: PaperConfig['size'];
  features?: PaperConfig['features'];
  /** The name or path of a model with I3D weights. */
  videoModel?: string;
  /** The name or path of a model with a SignHiera, whose features are then used. */
  encoder?: string;
  textEncoder?: 'words' | 'bert';
  textRules?: boolean;
}

export interface AnalysedVideo {
  path: string;
  track: LandmarkTrack;
  poses?: NormalizedPoseSequence;
  /** Omit if the video is not in the word spotter's sign language. */
  words?: { lexicon: SignLexicon; evidence: WordPosteriors };
}

/** Creates an untrained model. It embeds the BERT and video encoder weights, so that its file is self-contained. */
export async function createPaperModel(options: PaperModelOptions = {}): Promise<PaperModel> {
  const { size = 'compact', videoModel, encoder, textRules = true } = options;
  const { features = size === 'paper' ? 'landmarks' : 'motion', textEncoder = size === 'paper' ? 'bert' : 'words' } =
    options;
  // Training sets `featureWidth` from the data.
  const config: PaperConfig = {
    size,
    network: PAPER_NETWORK_CONFIGS[size],
    features,
    featureWidth: 1,
    vocabulary: SPECIAL_TOKENS,
    textRules,
  };
  const weights = {};
  if (features === 'i3d') {
    if (!videoModel)
      throw new UserError('Add your I3D weights with `signcue models add FILE`, and name them with --video-model.');
    Object.assign(weights, addWeightPrefix(VIDEO_PREFIX, (await loadPart(videoModel, 'i3d')).weights));
  }
  if (encoder) {
    const hiera = parseHieraEncoder((await loadModel(encoder)).parts.signhiera, encoder);
    Object.assign(config, { features: 'signhiera', signhiera: hiera.config });
    Object.assign(weights, addWeightPrefix(VIDEO_PREFIX, hiera.weights));
  }
  if (textEncoder === 'words') return { config, weights };
  const bert = await loadPart(BERT_MODEL_NAME, 'bert');
  const { size: bertSize, vocabulary } = bertPartConfigSchema.parse(bert.config);
  return {
    config: { ...config, bert: bertSize, vocabulary },
    weights: { ...weights, ...addWeightPrefix(`${BERT_PREFIX}.`, bert.weights) },
  };
}

async function loadPart(nameOrPath: string, name: string) {
  const part = (await loadModel(nameOrPath)).parts[name];
  if (!part) throw new UserError(`The model ${nameOrPath} holds no ${name.toUpperCase()} weights.`);
  return part;
}

/** Computes the inputs of `model` for a video: features [rows, featureWidth], one row per ROW_MS. */
export async function loadPaperVideo(
  model: PaperModel,
  video: AnalysedVideo,
  { device = 'auto' }: { device?: DeviceOption } = {},
  control: JobControl = {},
): Promise<PaperVideo> {
  const { track, words } = video;
  const features = await extractFeatures(model, video, device, control);
  return { durationMs: track.durationMs, features, wordOdds: words && new WordOdds(words.lexicon, words.evidence) };
}

/** `motion` and `landmarks` are fixed functions of the poses. Any other kind names an encoder of the registry. */
async function extractFeatures(
  { config, weights }: PaperModel,
  video: AnalysedVideo,
  device: DeviceOption,
  control: JobControl,
): Promise<FloatTensor> {
  const { features } = config;
  if (features === 'motion' || features === 'landmarks')
    return extractLandmarkFeatures(video.poses ?? normalizePoses(video.track), features);
  // An encoder's config is stored under its name.
  const part = { config: Reflect.get(config, features) ?? {}, weights: stripWeightPrefix(VIDEO_PREFIX, weights) };
  const encoder = await openVisualEncoder({ name: 'in use', parts: { [features]: part } }, { device });
  return encoder.encodeVideo(video, ROW_MS, control);
}
