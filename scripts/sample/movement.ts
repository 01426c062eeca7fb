import { clamp } from '../../src-shared/numbers';
import { getSpanDuration } from '../../src-shared/span';
import { SAMPLE_DURATION_MS, SIGNED_LINES } from './story';

/**
 * The wrist's x distance from the body's centre and its y in the image, the hand's outward tilt in degrees, then each
 * finger's extension, starting with the thumb.
 */
export type FigureHandPose = number[];

export interface FigurePose {
  right: FigureHandPose;
  left: FigureHandPose;
}

const OPEN = [1, 1, 1, 1, 1];
const LOOSE = [0.7, 0.8, 0.8, 0.75, 0.7];
const POINT = [0.3, 1, 0, 0, 0];
const TWO = [0.2, 1, 1, 0, 0];
const CORNER = [1, 1, 0, 0, 0];

const LOWERED = [84, 446, -158, ...LOOSE];
const REST: FigurePose = { right: LOWERED, left: LOWERED };
const createSymmetricPose = (hand: FigureHandPose): FigurePose => ({ right: hand, left: hand });

/** Made-up signs, each a movement from one pose to another. */
const SIGNS: [FigurePose, FigurePose][] = [
  [createSymmetricPose([72, 322, -12, ...OPEN]), createSymmetricPose([142, 292, 20, ...OPEN])],
  [
    { right: [92, 226, -16, ...POINT], left: [74, 372, -38, ...LOOSE] },
    { right: [136, 290, 14, ...POINT], left: [78, 362, -30, ...OPEN] },
  ],
  [createSymmetricPose([128, 336, 8, ...TWO]), createSymmetricPose([70, 290, -16, ...TWO])],
  [
    { right: [58, 346, -26, ...OPEN], left: [116, 272, 8, ...OPEN] },
    { right: [118, 268, 10, ...OPEN], left: [62, 350, -26, ...OPEN] },
  ],
  [createSymmetricPose([76, 282, -8, ...CORNER]), createSymmetricPose([132, 346, 12, ...CORNER])],
  [
    { right: [150, 250, 22, ...OPEN], left: [88, 352, -20, ...OPEN] },
    { right: [60, 318, -28, ...LOOSE], left: [96, 340, -12, ...OPEN] },
  ],
  [
    { right: [66, 340, -20, ...TWO], left: [120, 330, 0, ...OPEN] },
    { right: [112, 236, 4, ...TWO], left: [84, 356, -24, ...OPEN] },
  ],
];

const SIGN_MS = 620;
/** Half of the time that the hands take to rise or to fall. */
const LIFT_MS = 170;
const MIN_REST_MS = 600;

function createKeyframes(): { timeMs: number; pose: FigurePose }[] {
  const keyframes = [{ timeMs: 0, pose: REST }];
  let signCount = 0;
  SIGNED_LINES.forEach(({ signed }, index) => {
    const restsBefore = signed.start - (SIGNED_LINES[index - 1]?.signed.end ?? -Infinity) > MIN_REST_MS;
    const restsAfter = (SIGNED_LINES[index + 1]?.signed.start ?? Infinity) - signed.end > MIN_REST_MS;
    const count = Math.round(getSpanDuration(signed) / SIGN_MS);
    const poses = Array.from({ length: count }, () => SIGNS[(signCount++ + index) % SIGNS.length]).flat();
    const step = (getSpanDuration(signed) - 2 * LIFT_MS) / (poses.length - 1);

    if (restsBefore) keyframes.push({ timeMs: signed.start - LIFT_MS, pose: REST });
    keyframes.push(...poses.map((pose, i) => ({ timeMs: signed.start + LIFT_MS + i * step, pose })));
    if (restsAfter) keyframes.push({ timeMs: signed.end + LIFT_MS, pose: REST });
  });
  return [...keyframes, { timeMs: SAMPLE_DURATION_MS, pose: REST }];
}

const KEYFRAMES = createKeyframes();

export function getFigurePose(time: number): FigurePose {
  const next = KEYFRAMES.findIndex(({ timeMs }) => timeMs > time);
  const [from, to] = [KEYFRAMES[next - 1], KEYFRAMES[next]];
  const t = clamp((time - from.timeMs) / (to.timeMs - from.timeMs), 0, 1);
  const eased = t * t * (3 - 2 * t);
  const blend = (side: keyof FigurePose) =>
    from.pose[side].map((value, i) => value + (to.pose[side][i] - value) * eased);
  return { right: blend('right'), left: blend('left') };
}
