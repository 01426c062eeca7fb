import type { SeededRandom } from '../../../src-shared/random';
import {
  interpolateHands,
  interpolatePoses,
  POSE_HAND_INDICES,
  type TwoHandPose,
} from '../../../src-main/encoders/words/hands';
import { fillPoseGaps, mirrorPose } from './poses';
import { getClipPose, type SignClip } from './clip';
import { applyTimeWarp, createIdleHandSampler } from './clip-augment';
import { addTrackingNoise, augmentGeometry } from '../../../src-main/encoders/words/training/augment';

/** The label of steps [from, to). `word` is undefined for a pause. */
export interface LabelledSign {
  word?: string;
  from: number;
  to: number;
}

const PAUSE_PROBABILITY = 0.04;
const OCCLUSION_PROBABILITY = 0.05;
const MIRROR_PROBABILITY = 0.05;

/** Concatenates random augmented signs, with interpolated transitions and some pauses, to fill `steps` steps. */
export function synthesiseSignSequence(
  clips: SignClip[],
  steps: number,
  random: SeededRandom,
): { poses: TwoHandPose[]; signs: LabelledSign[] } {
  const poses: TwoHandPose[] = [];
  const signs: LabelledSign[] = [];
  let lastPose: TwoHandPose = [];
  while (poses.length < steps) {
    const clip = random.nextBoolean(PAUSE_PROBABILITY) ? undefined : random.pick(clips);
    const sign = clip ? augmentSign(clip, lastPose, clips, random) : synthesisePause(clips, random);
    const transition = interpolateTransition(lastPose, sign[0], random.nextInt(3));
    const from = poses.length + transition.length;
    poses.push(...addTrackingNoise([...transition, ...sign], random));
    if (poses.length <= steps) signs.push({ word: clip?.word, from, to: poses.length });
    lastPose = sign[sign.length - 1];
  }
  return { poses: fillPoseGaps(poses.slice(0, steps)), signs };
}

function augmentSign(clip: SignClip, lastPose: TwoHandPose, clips: SignClip[], random: SeededRandom): TwoHandPose[] {
  let poses = augmentGeometry(applyTimeWarp(clip, random), random);
  if (!clip.usesBothHands) {
    // In continuous signing the non-dominant hand usually stays in frame: idle, or held from the previous sign.
    const heldHand = lastPose[1];
    const sampleIdle = pickIdleHandSampler(1, clips, random);
    const relaxRate = heldHand && random.nextBoolean(0.6) ? random.next() ** 2 : Infinity;
    poses = poses.map(([dominant], step) => {
      const [idleHand, t] = [sampleIdle(), Math.min(1, (relaxRate * (step + 1)) / poses.length)];
      return [dominant, t === 1 || !heldHand ? idleHand : interpolateHands(heldHand, idleHand ?? heldHand, t)];
    });
  } else if (random.nextBoolean(OCCLUSION_PROBABILITY)) {
    poses = poses.map(([dominant]) => [dominant]);
  }
  return random.nextBoolean(MIRROR_PROBABILITY) ? poses.map(mirrorPose) : poses;
}

function pickIdleHandSampler(side: number, clips: SignClip[], random: SeededRandom) {
  const clip = random.pick(clips);
  const shape = getClipPose(clip, random.nextInt(clip.frames))[side];
  return shape ? createIdleHandSampler(shape, side, random) : () => undefined;
}

function synthesisePause(clips: SignClip[], random: SeededRandom): TwoHandPose[] {
  const [dominant, nonDominant] = POSE_HAND_INDICES.map((side) => pickIdleHandSampler(side, clips, random));
  return Array.from({ length: 3 + random.nextInt(8) }, () => [dominant(), nonDominant()]);
}

const interpolateTransition = (from: TwoHandPose, to: TwoHandPose, steps: number): TwoHandPose[] =>
  Array.from({ length: steps }, (_, step) => interpolatePoses(from, to, (step + 1) / (steps + 1)));
