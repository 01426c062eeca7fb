// Augmentations that simulate other signers and cameras. Lengths are in shoulder widths.
import type { SeededRandom } from '../../../../src-shared/random';
import {
  VALUES_PER_HAND,
  POSE_HAND_INDICES,
  getLandmarkX,
  getLandmarkY,
  type HandLandmarks,
  type TwoHandPose,
} from '../hands';

/** A linear map: x′ = a·x + b·y and y′ = c·x + d·y. */
type LinearTransform = [a: number, b: number, c: number, d: number];

export function sampleTransform(
  random: SeededRandom,
  scaleStdDev: number,
  aspectStdDev: number,
  rotationStdDev: number,
): LinearTransform {
  const scale = Math.exp(random.normal(0, scaleStdDev));
  const [scaleX, scaleY] = [1, 1].map(() => scale * Math.exp(random.normal(0, aspectStdDev)));
  const angle = random.normal(0, rotationStdDev);
  const shear = random.normal(0, aspectStdDev / 2);
  return [
    scaleX * Math.cos(angle),
    scaleY * (shear - Math.sin(angle)),
    scaleX * Math.sin(angle),
    scaleY * Math.cos(angle),
  ];
}

/** Warps a hand about its own centre, and puts that centre at (x, y). */
export function transformHand(hand: HandLandmarks, [a, b, c, d]: LinearTransform, x: number, y: number): HandLandmarks {
  const transformed = hand.slice();
  for (let i = 0; i < VALUES_PER_HAND; i += 2) {
    const dx = hand[i] - getLandmarkX(hand);
    const dy = hand[i + 1] - getLandmarkY(hand);
    transformed[i] = x + a * dx + b * dy;
    transformed[i + 1] = y + c * dx + d * dy;
  }
  return transformed;
}

/** Simulates another signer and camera: randomises the position, the movement amplitude and each hand's rotation. */
export function augmentGeometry(poses: TwoHandPose[], random: SeededRandom): TwoHandPose[] {
  const [a, b, c, d] = sampleTransform(random, 0.1, 0.1, 0.1);
  const [shiftX, shiftY] = [random.normal(0, 0.1), random.normal(0.02, 0.1)];
  const amplitude = Math.exp(random.normal(-0.1, 0.25));
  const handTransforms = POSE_HAND_INDICES.map((side) => {
    const landmarks = poses.map((pose) => pose[side]).filter((hand) => hand !== undefined);
    const getMeanCoordinate = (getCoordinate: typeof getLandmarkX) =>
      landmarks.reduce((total, hand) => total + getCoordinate(hand), 0) / landmarks.length;
    const [centreX, centreY] = [getMeanCoordinate(getLandmarkX), getMeanCoordinate(getLandmarkY)];
    const [handShiftX, handShiftY] = [random.normal(shiftX, 0.03), random.normal(shiftY, 0.03)];
    const warp = sampleTransform(random, 0.1, 0.13, 0.18);
    const fingers = Array.from({ length: 5 }, () => sampleTransform(random, 0.08, 0.05, 0.08));
    return (hand: HandLandmarks) => {
      const x = centreX + amplitude * (getLandmarkX(hand) - centreX);
      const y = centreY + amplitude * (getLandmarkY(hand) - centreY);
      return transformFingers(
        transformHand(hand, warp, a * x + b * y + handShiftX, c * x + d * y + handShiftY),
        fingers,
      );
    };
  });
  return poses.map(
    (pose) => POSE_HAND_INDICES.map((side) => pose[side] && handTransforms[side](pose[side])) as TwoHandPose,
  );
}

/** Warps each finger about its knuckle, in place. */
function transformFingers(hand: HandLandmarks, warps: LinearTransform[]): HandLandmarks {
  warps.forEach(([a, b, c, d], finger) => {
    const knuckle = 2 * (1 + 4 * finger);
    for (let i = knuckle + 2; i < knuckle + 8; i += 2) {
      const dx = hand[i] - hand[knuckle];
      const dy = hand[i + 1] - hand[knuckle + 1];
      hand[i] = hand[knuckle] + a * dx + b * dy;
      hand[i + 1] = hand[knuckle + 1] + c * dx + d * dy;
    }
  });
  return hand;
}

/**
 * Simulates tracking of a small, blurred signer: landmark jitter that grows towards the fingertips, and dropped hands.
 */
export function addTrackingNoise(poses: TwoHandPose[], random: SeededRandom): TwoHandPose[] {
  const jitter = random.uniform(0, 0.025);
  const dropRate = random.uniform(0, 0.15);
  const perturbHand = (hand?: HandLandmarks) => {
    if (!hand || random.nextBoolean(dropRate)) return undefined;
    const landmarks = hand.slice();
    for (let knuckle = 2; knuckle < VALUES_PER_HAND; knuckle += 8) {
      for (let axis = 0; axis < 2; axis++) {
        let error = 0;
        for (let joint = 0; joint < 4; joint++)
          landmarks[knuckle + 2 * joint + axis] += error += random.uniform(-jitter, jitter);
      }
    }
    return landmarks;
  };
  return poses.map((pose) => pose.map(perturbHand) as TwoHandPose);
}
