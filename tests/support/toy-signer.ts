import { createTrackedVideo } from '../../src-main/align/tracked-video';
import { SeededRandom } from '../../src-shared/random';
import { shiftSpan } from '../../src-shared/span';
import * as layout from '../../src-shared/track';

const { BODY_LANDMARKS: BODY, STEP_MS, VALUES_PER_FRAME } = layout;
export const TOY_WORDS = ['gato', 'perro', 'casa', 'agua', 'libro', 'mesa'];
const SIGN_STEPS = 12;
const REST_Y = 1.05;

/** One frame in shoulder widths. Each word has its own hand position and finger lengths. */
function drawFrame(frame, wristY, wordIndex, step, random) {
  const setPoint = (point, x, y) =>
    frame.set([2 + x + random.normal(0, 0.004), 2 + y + random.normal(0, 0.004)], 2 * point);
  for (let point = 0; point < BODY.leftShoulder; point++) setPoint(point, 0, -0.6);
  const swing = wordIndex === undefined ? 0 : 0.1 * Math.sin(step);
  for (const [side, hand, shoulder, y] of [
    [1, layout.LEFT_HAND_OFFSET, BODY.leftShoulder, REST_Y],
    [-1, layout.RIGHT_HAND_OFFSET, BODY.rightShoulder, wristY],
  ]) {
    const x = side === 1 ? 0.4 : -0.4 + swing;
    [
      [0.5 * side, 0],
      [0.7 * side, 0.7],
      [x, y],
    ].forEach((position, joint) => setPoint(shoulder + 2 * joint, ...position));
    setPoint(hand, x, y);
    for (let point = 1; point < layout.HAND_LANDMARK_COUNT; point++) {
      const finger = Math.floor((point - 1) / 4);
      const isExtended = side === -1 && finger === wordIndex;
      const joint = (point - 1) % 4;
      setPoint(hand + point, x + 0.04 * (finger - 2), y - 0.18 - (isExtended ? 0.07 : -0.02) * joint);
    }
  }
}

/** A tracked video of two-sign sentences with rests between them. Each cue's prior is about a second early. */
export function createToySigning(seed, cueCount = 24) {
  const random = new SeededRandom(seed);
  const wordIndices = Array(40).fill(undefined);
  const cues = Array.from({ length: cueCount }, () => {
    const start = wordIndices.length * STEP_MS;
    const words = random.toShuffled(TOY_WORDS.keys()).slice(0, 2);
    for (const word of words) wordIndices.push(...Array(SIGN_STEPS).fill(word));
    const truth = { start, end: wordIndices.length * STEP_MS };
    wordIndices.push(...Array(12 + random.nextInt(12)).fill(undefined));
    const text = `¡${words.map((word) => TOY_WORDS[word]).join(' ')}!`;
    return { text, truth, prior: shiftSpan(truth, -800 - random.nextInt(400)) };
  });
  const points = new Float32Array(wordIndices.length * VALUES_PER_FRAME);
  let wristY = REST_Y;
  wordIndices.forEach((wordIndex, step) => {
    wristY += 0.5 * ((wordIndex === undefined ? REST_Y : 0.07 * wordIndex) - wristY);
    drawFrame(points.subarray(step * VALUES_PER_FRAME), wristY, wordIndex, step, random);
  });
  const times = Int32Array.from(wordIndices, (_, step) => step * STEP_MS);
  const track = {
    durationMs: wordIndices.length * STEP_MS,
    aspect: 1,
    times,
    points: points.map((value) => value / 4),
  };
  return { video: { ...createTrackedVideo(track), path: `toy-${seed}.mp4` }, cues };
}

/** The fraction of `cues` whose true start scores higher in `startScores` than every step 0.5 to 1.5 s away. */
export function getStartHitRate(startScores, cues) {
  const offsets = Array.from({ length: 13 }, (_, index) => index + 6).flatMap((offset) => [-offset, offset]);
  const hits = cues.filter(({ truth }) => {
    const step = truth.start / STEP_MS;
    return offsets.every((offset) => !(startScores[step + offset] >= startScores[step]));
  });
  return hits.length / cues.length;
}
