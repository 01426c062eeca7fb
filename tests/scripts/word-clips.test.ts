import { expect, test } from 'vitest';
import { getLandmarkX, getLandmarkY } from '../../src-main/encoders/words/hands';
import { getClipPose, createSignClip } from '../../scripts/default-model/words/clip';
import { assignHandSides } from '../../scripts/default-model/words/hand-order';
import { SeededRandom } from '../../src-shared/random';

const createHand = (x, y) => Array.from({ length: 42 }, (_, i) => (i % 2 ? y : x));

test('hands in any order are sorted, also while they cross and while one is lost', () => {
  const poses = Array.from({ length: 21 }, (_, frame) => {
    const x = 0.1 - 0.06 * Math.abs(frame - 10);
    return [frame === 15 ? undefined : createHand(x, 0.5), frame === 4 ? undefined : createHand(-x, 1)];
  });
  const random = new SeededRandom(1);
  expect(assignHandSides(poses.map((pose) => random.toShuffled(pose)))).toEqual(poses);
});

test('a clip drops raising, lowering, most hold frames and the idle hand', () => {
  const raising = [1.8, 1.3, 0.8].map((y) => createHand(-0.5, y));
  const sign = [0, 1, 2, 3, 4, 5].map((frame) => createHand(-0.5 + 0.1 * frame, 0.25));
  const dominant = [...raising, ...sign, ...Array(8).fill(sign.at(-1)), ...raising.toReversed()];
  const clip = createSignClip(
    { word: 'black' },
    dominant.map((hand) => [hand, createHand(0.4, 1.7)]),
  );
  const poses = Array.from({ length: clip.frames }, (_, frame) => getClipPose(clip, frame));
  expect(poses.map(([hand]) => Math.round(10 * getLandmarkX(hand)))).toEqual([-5, -4, -3, -2, -1, 0, 0, 0]);
  expect(poses.every(([hand, nonDominant]) => getLandmarkY(hand) === 0.25 && !nonDominant)).toBe(true);
});
