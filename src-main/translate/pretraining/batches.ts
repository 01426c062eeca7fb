import type { SeededRandom } from '../../../src-shared/random';
import { createAutoencoderFeeds } from '../../encoders/signhiera/autoencoder';
import { getMaskUnitLayout, type HieraConfig } from '../../encoders/signhiera/config';
import { countClipSteps, type NormalisedClip } from '../../encoders/signhiera/mask-units';
import type { InputFeeds } from '../../nn/session';
import { augmentClip, normaliseClip, type ClipAugmentationOptions } from './augment';

export const DEFAULT_VISIBLE_RATIO = 0.1;

/** About one sentence of video, cropped to the signer, with faces blurred. Frames are read from disk on demand. */
export interface TrainingClip {
  /** Cache key that changes with the pixel data. */
  key: string;
  frames: number;
  caption?: string;
  /** [frame, y, x, colour]. */
  readFrames(first: number, count: number): Promise<Uint8ClampedArray>;
}

export interface ClipSamplingOptions extends ClipAugmentationOptions {
  /** Fraction of the mask units that are not masked. */
  visibleRatio: number;
}

export const countVisibleUnits = (config: HieraConfig, visibleRatio = DEFAULT_VISIBLE_RATIO): number =>
  Math.trunc(getMaskUnitLayout(config).count * visibleRatio);

/** Samples from the full window, including padding, with at least one visible and one masked unit inside the clip. */
export function sampleVisibleUnits(
  clip: NormalisedClip,
  config: HieraConfig,
  random: SeededRandom,
  visibleRatio?: number,
): number[] {
  const { count, unitsPerStep } = getMaskUnitLayout(config);
  const [visibleUnit, maskedUnit] = random.toShuffled(new Array(countClipSteps(clip) * unitsPerStep).keys());
  const others = random
    .toShuffled(new Array(count).keys())
    .filter((unit) => unit !== visibleUnit && unit !== maskedUnit);
  return [visibleUnit, ...others.slice(0, countVisibleUnits(config, visibleRatio) - 1)].sort((a, b) => a - b);
}

/** Reads one window, or all of a shorter clip. `position`, in [0, 1), sets the window's start. */
async function readWindow(trainingClip: TrainingClip, { frames, side }: HieraConfig, position: number) {
  const count = Math.min(frames, trainingClip.frames);
  return {
    side,
    bytes: await trainingClip.readFrames(Math.floor(position * (trainingClip.frames - count + 1)), count),
  };
}

export const readCenterWindow = async (trainingClip: TrainingClip, config: HieraConfig): Promise<NormalisedClip> =>
  normaliseClip(await readWindow(trainingClip, config, 0.5));

export const createMaskedFeeds = (
  clips: NormalisedClip[],
  config: HieraConfig,
  random: SeededRandom,
  visibleRatio?: number,
): InputFeeds =>
  createAutoencoderFeeds(
    clips,
    clips.map((clip) => sampleVisibleUnits(clip, config, random, visibleRatio)),
    config,
  );

/** Samples a window, an augmentation and a mask independently for each clip. */
export async function createPretrainingFeeds(
  trainingClips: TrainingClip[],
  config: HieraConfig,
  sampling: ClipSamplingOptions,
  random: SeededRandom,
): Promise<InputFeeds> {
  const clips: NormalisedClip[] = [];
  for (const trainingClip of trainingClips)
    clips.push(augmentClip(await readWindow(trainingClip, config, random.next()), sampling, random));
  return createMaskedFeeds(clips, config, random, sampling.visibleRatio);
}

/** Samples `count` clips without replacement, and repeats them if there are too few. */
export function sampleTrainingClips(
  trainingClips: TrainingClip[],
  count: number,
  random: SeededRandom,
): TrainingClip[] {
  const sampled = new Set<TrainingClip>();
  while (sampled.size < Math.min(count, trainingClips.length)) sampled.add(random.pick(trainingClips));
  const distinct = [...sampled];
  return Array.from({ length: count }, (_, index) => distinct[index % distinct.length]);
}
