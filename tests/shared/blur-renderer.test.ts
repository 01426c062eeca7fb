import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { FRAME_MARKER, mergeFaceChunks } from '../../src-main/vision/faces/merge-chunks';
import { computeBlurMask, DESCRIPTOR_ROW } from '../../src-shared/faces';
import { blurRegions } from '../../src-shared/blur-renderer';
import { FULL_FRAME_BOX } from '../../src-shared/track';

const IMAGE_SIZE = 300;
const face = { track: 0, x: 0.5, y: 0.5, width: 0.4, angle: 0, score: 1 };

/** Blurs a checkerboard with `mask`, and returns functions that inspect the result at normalised coordinates. */
function blurCheckerboard(mask, cellSize = 1) {
  const getOriginalValue = (x, y) => ((Math.floor(x / cellSize) + Math.floor(y / cellSize)) % 2 ? 228 : 28);
  const samples = new Uint8Array(IMAGE_SIZE * IMAGE_SIZE).map((_, i) =>
    getOriginalValue(i % IMAGE_SIZE, Math.floor(i / IMAGE_SIZE)),
  );
  blurRegions([{ samples, width: IMAGE_SIZE, height: IMAGE_SIZE, stride: 1 }], {
    aspect: 1,
    faces: [],
    boxes: [],
    ...mask,
  });
  const toPixel = (x, y) => [Math.floor(x * IMAGE_SIZE), Math.floor(y * IMAGE_SIZE)];
  return {
    isUnchanged(...point) {
      const [x, y] = toPixel(...point);
      return samples[y * IMAGE_SIZE + x] === getOriginalValue(x, y);
    },
    getContrast(...point) {
      const [x, y] = toPixel(...point);
      return Math.abs(samples[y * IMAGE_SIZE + x] - samples[y * IMAGE_SIZE + x + cellSize]);
    },
  };
}

describe('blurRegions', () => {
  it('removes features a tenth of a face wide, at any size, position and rotation, and nothing far from it', async () => {
    const createRangeArbitrary = (min, max) => fc.double({ min, max, noNaN: true });
    await fc.assert(
      fc.property(
        createRangeArbitrary(0, 1),
        createRangeArbitrary(0, 1),
        createRangeArbitrary(0.06, 0.9),
        createRangeArbitrary(-3, 3),
        (x, y, width, angle) => {
          const image = blurCheckerboard(
            { faces: [{ ...face, x, y, width, angle }] },
            Math.ceil((width * IMAGE_SIZE) / 10),
          );
          for (let i = 0; i < 2500; i++) {
            const [u, v] = [(i % 50) / 56, Math.floor(i / 50) / 50];
            const distance = Math.hypot(u - x, v - y) / width;
            if (distance < 0.4) expect(image.getContrast(u, v)).toBeLessThan(50);
            if (distance > 1.1) expect(image.isUnchanged(u, v)).toBe(true);
          }
        },
      ),
      { seed: 1, numRuns: 25 },
    );
  });
});

describe("a frame's blur mask", () => {
  const createFrameRows = (time, ...rows) => [[FRAME_MARKER, 0, 0, 0, 0, 0], ...rows].flatMap((row) => [time, ...row]);
  const createFaceRow = (track, x) => [track, x, 0.5, 0.25, 0, 1];
  const tables = [
    [
      createFrameRows(0, createFaceRow(0, 0.25)),
      createFrameRows(40, createFaceRow(0, 0.25), createFaceRow(1, 1), [DESCRIPTOR_ROW, 0, 0, 1, 1, 0.1]),
    ],
    [createFrameRows(-40, createFaceRow(5, 1)), createFrameRows(0, createFaceRow(5, 1), createFaceRow(0, 0.25))],
  ].map((frames) => Float32Array.from(frames.flat()));
  const tracks = mergeFaceChunks([{ start: 0 }, { start: 80 }], tables, 2);
  const getBlurredTrackIds = (...args) => computeBlurMask(...args).faces.map(({ track }) => track);

  it('continues a track across chunks, and gives a new face a new track id', () => {
    expect([...tracks.times]).toEqual([0, 40, 80]);
    expect(getBlurredTrackIds(tracks, 80)).toEqual([1, 2]);
    expect(getBlurredTrackIds({ ...tracks, unblurredTrackIds: [0, 4] }, 80)).toEqual([2]);
  });

  it('blurs conservatively in a frame that was not analysed', () => {
    expect(new Set(getBlurredTrackIds(tracks, 20))).toEqual(new Set([0, 1, 2]));
    expect(computeBlurMask(tracks, 500).boxes).toEqual([FULL_FRAME_BOX]);
  });
});
