import type { DeviceOption } from '../../src-shared/device';
import type { JobControl } from '../../src-shared/progress';
import type { SeededRandom } from '../../src-shared/random';
import type { Span } from '../../src-shared/span';
import type { LandmarkTrack } from '../../src-shared/track';
import type { VideoInfo } from '../../src-shared/video-info';
import type { NormalizedPoseSequence } from '../encoders/normalize-poses';
import type { SigncueModel } from '../nn/model-file';
import type { FloatTensor } from '../nn/tensor';

/** The longest input of a translator: none was trained on more than a sentence or two. */
export const MAX_ENCODED_SPAN_MS = 30_000;

export interface SignerVideo {
  path: string;
  track: LandmarkTrack;
}

export interface EncoderVideo extends SignerVideo {
  info: VideoInfo;
  poses: NormalizedPoseSequence;
}

export interface VisualEncoderOptions {
  device?: DeviceOption;
  threads?: number;
}

/** Turns signing into feature vectors, for a translator or an aligner. */
export interface VisualEncoder {
  /** A translator's input for one span: [steps, featureDim]. */
  encode(video: EncoderVideo, span: Span, control?: JobControl): Promise<FloatTensor>;
  /** `encode` for each span. An encoder implements it only if it can run several spans in one call. */
  encodeSpans(video: EncoderVideo, spans: Span[], control?: JobControl): Promise<FloatTensor[]>;
  /** Like `encode`, with random augmentation for training. Implemented only where it is cheap. */
  encodeAugmented?(video: EncoderVideo, span: Span, random: SeededRandom): Promise<FloatTensor>;
  /** An aligner's input for the full video: [rows, featureDim], with one row per `rowMs`. */
  encodeVideo(video: SignerVideo, rowMs: number, control: JobControl): Promise<FloatTensor>;
}

/** A model with a part that is named after an entry of the registry. */
export type EncoderModel = Pick<SigncueModel, 'name' | 'parts'>;

/** Each encoder's file exports one. It implements `encode`, `encodeVideo` or both. */
export type VisualEncoderFactory = (
  model: EncoderModel,
  options: VisualEncoderOptions,
) => Promise<Partial<VisualEncoder>>;
