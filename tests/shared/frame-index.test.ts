import { expect, it } from 'vitest';
import { snapMove } from '../../src-shared/edits/snap';
import { FrameIndex } from '../../src-shared/frame-index';

const variableRateIndex = new FrameIndex([0, 33.333, 66.667, 100, 200], 300);

it('steps through variable-rate frames and stops at both ends', () => {
  expect([0, 33, 67, 100, 200, 300].map((time) => variableRateIndex.stepFrames(time, 1))).toEqual([
    33, 67, 100, 200, 300, 300,
  ]);
  expect([0, 33, 150, 200, 300].map((time) => variableRateIndex.stepFrames(time, -1))).toEqual([0, 0, 100, 100, 200]);
});

it('finds each frame of two hours at 29.97 again from its start and its midpoint', () => {
  const frameIndex = FrameIndex.fromFrameRate(30000 / 1001, 7_200_000);
  const frames = Array.from({ length: 2000 }, (_, index) => index * 107);
  expect(frames.map((frame) => frameIndex.findFrame(frameIndex.getFrameStart(frame)))).toEqual(frames);
  expect(frames.map((frame) => frameIndex.findFrame(frameIndex.getFrameMidpoint(frame)))).toEqual(frames);
});

it('snaps to a neighbour before a sign, and to a frame when neither is within the tolerance', () => {
  const targets = { frames: FrameIndex.fromFrameRate(25, 9000), snapPoints: [[2050], [2010, 3005]], toleranceMs: 60 };
  expect(snapMove([1000], 1015, targets)).toEqual({ deltaMs: 1050, snapPoint: 2050 });
  expect(snapMove([1000, 2500], 490, targets)).toEqual({ deltaMs: 505, snapPoint: 3005 });
  expect(snapMove([1000], 290, targets)).toEqual({ deltaMs: 280 });
});
