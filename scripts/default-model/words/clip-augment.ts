// Augmentations that simulate continuous signing from dictionary clips. Lengths are in shoulder widths.
import { clamp } from '../../../src-shared/numbers';
import type { SeededRandom } from '../../../src-shared/random';
import { interpolatePoses, type HandLandmarks, type TwoHandPose } from '../../../src-main/encoders/words/hands';
import { sampleTransform, transformHand } from '../../../src-main/encoders/words/training/augment';
import { getClipPose, type SignClip } from './clip';

const MAX_SPEEDUP = 3;
const MIN_CROP_FRACTION = 0.6;
const MIN_STEPS = 3;
const MAX_STEPS = 12;

/** Returns `count` interpolated poses from frame `from` to frame `to`, evenly spaced if `timeExponent` is 1. */
export function resampleSignClip(
  clip: SignClip,
  count: number,
  from = 0,
  to = clip.frames - 1,
  timeExponent = 1,
): TwoHandPose[] {
  return Array.from({ length: count }, (_, step) => {
    const position = from + (to - from) * (step / Math.max(1, count - 1)) ** timeExponent;
    const frame = Math.floor(position);
    const [before, after] = [getClipPose(clip, frame), getClipPose(clip, Math.min(frame + 1, clip.frames - 1))];
    const t = position - frame;
    return interpolatePoses(before, after, t);
  });
}

/**
 * Randomly crops and speeds up `clip`: continuous signing is faster than dictionary signing, and drops repeats and
 * final holds.
 */
export function applyTimeWarp(clip: SignClip, random: SeededRandom): TwoHandPose[] {
  const last = clip.frames - 1;
  const cropLength = last * random.uniform(Math.max(MIN_CROP_FRACTION, Math.min(1, 4 / last)), 1);
  const from = (last - cropLength) * random.next() ** 1.5;
  const speed = MAX_SPEEDUP ** random.next();
  const count = clamp(Math.round(1 + cropLength / speed), MIN_STEPS, MAX_STEPS);
  return resampleSignClip(clip, count, from, from + cropLength, Math.exp(random.normal(0, 0.2)));
}

/** Returns a sampler of an idle hand on `side`: `shape` at a low position, with a small random walk. */
export function createIdleHandSampler(shape: HandLandmarks, side: number, random: SeededRandom): () => HandLandmarks {
  const warp = sampleTransform(random, 0.1, 0.1, 0.4);
  let [x, y] = [(side ? 1 : -1) * random.uniform(0, 0.6), random.uniform(0.7, 1.9)];
  return () => transformHand(shape, warp, (x += random.normal(0, 0.015)), (y += random.normal(0, 0.015)));
}
