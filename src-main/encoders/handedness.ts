import { clamp, hypot } from '../../src-shared/numbers';
import { BODY_LANDMARKS, VALUES_PER_FRAME } from '../../src-shared/track';

/** Viterbi transition cost: a switch of dominant hand, as at a change of interpreter, needs about 30 s of evidence. */
const SWITCH_COST = 12;

const getDisplacement = (points: Float32Array, offset: number) =>
  Math.min(
    hypot(
      points[offset] - points[offset - VALUES_PER_FRAME],
      points[offset + 1] - points[offset + 1 - VALUES_PER_FRAME],
    ),
    0.2,
  );

/** Positive where the left hand is dominant: it moves more, and is higher while either hand moves. */
function scoreLeftDominance(points: Float32Array, step: number): number {
  const left = step * VALUES_PER_FRAME + 2 * BODY_LANDMARKS.leftWrist;
  const right = step * VALUES_PER_FRAME + 2 * BODY_LANDMARKS.rightWrist;
  const leftDisplacement = getDisplacement(points, left);
  const rightDisplacement = getDisplacement(points, right);
  const heightDifference = clamp(2 * (points[right + 1] - points[left + 1]), -1, 1);
  return leftDisplacement - rightDisplacement + Math.max(leftDisplacement, rightDisplacement) * heightDifference || 0;
}

/** Returns a mask [steps] that is 1 where the signer is left-handed. */
export function detectLeftHandedSteps(steps: number, points: Float32Array): Uint8Array {
  // Two-state Viterbi needs only the difference between the states' scores.
  const scoreDifference = new Float32Array(steps);
  for (let step = 1; step < steps; step++) {
    scoreDifference[step] =
      clamp(scoreDifference[step - 1], -SWITCH_COST, SWITCH_COST) + scoreLeftDominance(points, step);
  }
  const isLeft = new Uint8Array(steps);
  for (let step = steps - 1; step >= 0; step--) {
    const isDecided = step === steps - 1 || Math.abs(scoreDifference[step]) > SWITCH_COST;
    isLeft[step] = isDecided ? Number(scoreDifference[step] > 0) : isLeft[step + 1];
  }
  return isLeft;
}
