import { expect, test } from 'vitest';
import { findUnblurredIntervals } from '../../../src-main/vision/faces/unblurred-intervals';

test('consecutive frames with a spared face form one interval', () => {
  const times = [0, 40, 80, 120];
  const tracks = {
    times: Int32Array.from(times),
    starts: Int32Array.of(0, 1, 2, 3, 4),
    rows: Float32Array.from(times.flatMap((time) => [time, 0, 0.5, 0.5, 0.2, 0, 1])),
    unblurredTrackIds: [0, 1, 3],
  };
  expect(findUnblurredIntervals(tracks, 160)).toEqual([
    { start: 0, end: 80 },
    { start: 120, end: 160 },
  ]);
});
