import { expect, test } from 'vitest';
import { smoothFaceTrack } from '../../../src-main/vision/faces/smooth-tracks';
import { FACE_ELLIPSE } from '../../../src-shared/blur-renderer';

const WIDTH = 60;
const createObservations = (positions) =>
  positions.map(([x, score], frameIndex) => ({
    x,
    y: 100,
    width: WIDTH,
    angle: 0,
    score,
    frameIndex,
    time: 40 * frameIndex,
  }));
const repeat = (count, position) => new Array(count).fill(position);

test('an unoccluded face gets no extra margin', () => {
  const observations = createObservations(repeat(9, [300, 0.95]));
  expect(smoothFaceTrack(observations)).toEqual(observations);
});

test('a detection shifted by an occluding hand still covers the previous position', () => {
  const smoothed = smoothFaceTrack(
    createObservations([...repeat(4, [300, 0.95]), ...repeat(5, [272, 0.62]), ...repeat(4, [300, 0.95])]),
  );
  for (const { x, width } of smoothed.slice(4, 9)) {
    expect(x + FACE_ELLIPSE.radiusX * width).toBeGreaterThan(300 + WIDTH / 2);
    expect(x - FACE_ELLIPSE.radiusX * width).toBeLessThan(272 - WIDTH / 2);
  }
});
