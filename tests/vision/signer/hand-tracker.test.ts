import { expect, test } from 'vitest';
import { correctPropagatedHands, HandTracker } from '../../../src-main/vision/signer/hand-tracker';

const SIZE = 200;

/** A textured disc of radius 25 on a flat background. */
function drawHand(x, y) {
  const data = new Uint8Array(1.5 * SIZE * SIZE).map((_, i) => {
    const [dx, dy] = [(i % SIZE) - x, Math.floor(i / SIZE) - y];
    return Math.hypot(dx, dy) < 25 ? 128 + 50 * Math.sin(dx / 6) + 50 * Math.cos(dy / 7) : 128;
  });
  return { width: SIZE, height: SIZE, data };
}

const createHand = (x, y) => ({
  points: Array.from({ length: 21 }, (_, i) => ({ x: x + 20 * Math.sin(i), y: y + 20 * Math.cos(i) })),
  presence: 1,
});

function startTracker() {
  const tracker = new HandTracker();
  tracker.setDetection(drawHand(100, 100), 0, createHand(100, 100));
  return tracker;
}

test('a hand that moves without changing shape is propagated for three frames', () => {
  const tracker = startTracker();
  const results = [1, 2, 3, 4].map((frame) =>
    tracker.propagate(drawHand(100 + 6 * frame, 100 - 3 * frame), 80 * frame),
  );
  expect(results).toEqual([true, true, true, false]);
  const [wrist] = tracker.hand.points;
  expect(Math.hypot(wrist.x - 124, wrist.y - 108)).toBeLessThan(2);
});

test('a still hand never needs the network, and one that disappears needs it at once', () => {
  const tracker = startTracker();
  expect(tracker.propagate(drawHand(100, 100), 10_000)).toBe(true);
  expect(startTracker().propagate(drawHand(-100, -100), 80)).toBe(false);
});

test('a missing hand is searched for again when its region changes', () => {
  const tracker = new HandTracker();
  tracker.setMissing(drawHand(-100, -100), { x: 100, y: 100, sideLength: 60, angle: 0 });
  expect(tracker.propagate(drawHand(30, 30), 80)).toBe(true);
  expect(tracker.propagate(drawHand(100, 100), 160)).toBe(false);
});

test("a keyframe's correction is shared with the frames before it, unless they had not changed", () => {
  const getCorrectedX = (dissimilarity) => {
    const createAt = (x, fields) => ({ points: [{ x, y: 0 }], presence: 1, ...fields });
    const prediction = createAt(20, { dissimilarity: 0.4 });
    const hands = [createAt(0), createAt(10, { dissimilarity }), createAt(28, { prediction }), undefined];
    return correctPropagatedHands(hands).map((points) => points?.[0].x);
  };
  expect(getCorrectedX(0.2)).toEqual([0, 14, 28, undefined]);
  expect(getCorrectedX(0)).toEqual([0, 10, 28, undefined]);
});
