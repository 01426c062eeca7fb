import { expect, test } from 'vitest';
import {
  DETECTOR_INPUT_FORMAT,
  choosePerson,
  getDetectorGrid,
} from '../../../src-main/vision/wholebody/person-detector';
import { identifyPoseNetwork, PoseEstimator } from '../../../src-main/vision/wholebody/estimator';
import { POSE_INPUT_FORMAT, getPoseGrid, decodeKeypoints } from '../../../src-main/vision/wholebody/keypoints';
import { estimatePoses } from '../../../src-main/vision/wholebody/poses';
import { buildResampler, createResamplerFeeds } from '../../../src-main/vision/wholebody/resample';
import { openInferenceSession } from '../../../src-main/nn/inference';
import { probeVideo } from '../../../src-main/video/probe';
import { BODY_LANDMARKS, VALUES_PER_FRAME } from '../../../src-shared/track';
import { expectWithin } from '../../support/golden';
import { createStubDetector, createStubPoseNetwork, readExpectedOutputs } from '../../support/published';
import { createSilentMp4 } from '../../support/videos';

const { poses, everyNth } = readExpectedOutputs();
const createTensor = (shape, getValue) => ({
  shape,
  data: new Float32Array(shape[1] * shape[2]).map((_, index) => getValue(index)),
});
const createDetections = (rows) => createTensor([1, rows.length, 5], (index) => rows.flat()[index]);

test.each(poses)('a $width × $height frame is preprocessed and decoded as in rtmlib', async (expected) => {
  const { width, height } = expected;
  const data = new Uint8Array(3 * width * height).map((_, index) => {
    const [colour, x, y] = [index % 3, Math.floor(index / 3) % width, Math.floor(index / 3 / width)];
    return Math.round(128 + 100 * Math.sin(x / (7 + 4 * colour)) * Math.cos(y / 11 + colour));
  });
  const frame = { width, height, data };
  const person = choosePerson(createDetections(expected.detections), frame);
  const resample = async (format, grid) => {
    const session = await openInferenceSession((net) => ({ images: buildResampler(net, format) }), {});
    return (await session.run(createResamplerFeeds([frame], [grid], format))).images;
  };
  const detectorInput = await resample(DETECTOR_INPUT_FORMAT, getDetectorGrid(frame));
  const crop = await resample(POSE_INPUT_FORMAT, getPoseGrid(person));
  const subsample = (image) => image.data.filter((_, index) => index % everyNth === 0);
  // OpenCV rounds to integer grey levels. One unit of the pose network's input is 58 levels.
  expectWithin(subsample(detectorInput), expected.inputs[0], 1);
  expectWithin(subsample(crop), expected.inputs[1], 2 / 58);

  const bins = [384, 512].map((count) =>
    createTensor([1, 133, count], (index) => {
      const point = Math.floor(index / count);
      return (1 + (point % 4)) / (4 + Math.abs((index % count) - ((7 * point + 5) % count)));
    }),
  );
  const keypoints = decodeKeypoints(bins, person).filter((_, index) => Math.floor(index / 3) % 11 === 0);
  expectWithin(keypoints, expected.keypoints, 1e-3);
});

test('a larger neighbour is not mistaken for the signer, even when the signer is not detected', () => {
  const frame = { width: 333, height: 416 };
  const signer = { left: 90, top: 60, right: 250, bottom: 350 };
  const [neighbour, backgroundBox, signerBox] = [
    [0, 0, 160, 416, 0.9],
    [0, 0, 333, 400, 0.9],
    [100, 70, 240, 340, 0.4],
  ];
  expect(choosePerson(createDetections([neighbour, backgroundBox, signerBox]), frame, signer)).toMatchObject({
    left: 100,
    right: 240,
  });
  expect(choosePerson(createDetections([neighbour]), frame, signer)).toMatchObject({ left: 0, right: 333 });
});

test('the two networks are identified by their input and output shapes', async () => {
  const files = [
    createStubDetector(),
    createStubPoseNetwork(),
    createStubDetector({ side: 640 }),
    Uint8Array.of(8, 1, 2),
  ];
  expect(await Promise.all(files.map(identifyPoseNetwork))).toEqual(['detector', 'pose', undefined, undefined]);
});

/** A red spot crosses an inset at 20 pixels a second. A redder one stands where a newsreader would. */
async function createInsetVideo(fps) {
  const getSpotFilter = (colour, size) => `color=${colour}:s=${size}x${size}:r=${fps}`;
  const scene = `color=gray:s=640x360:r=${fps}:d=2[a];${getSpotFilter('0xd02020', 4)}[b];${getSpotFilter('red', 60)}[c];[a][b]overlay=520+20*t:280:shortest=1[d];[d][c]overlay=200:100:shortest=1`;
  const path = createSilentMp4('-filter_complex', scene);
  const points = new Float32Array(VALUES_PER_FRAME);
  points.set([560 / 360, 260 / 360, 520 / 360, 260 / 360], 2 * BODY_LANDMARKS.leftShoulder);
  return {
    path,
    info: await probeVideo(path),
    track: { durationMs: 2000, aspect: 16 / 9, times: Int32Array.of(500), points },
  };
}

test('an inset signer is read in every frame, in the units of a crop 0.8 as wide as high', async () => {
  const estimator = await PoseEstimator.open(
    { detector: createStubDetector(), pose: createStubPoseNetwork() },
    { device: 'cpu' },
  );
  const estimated = await estimatePoses(estimator, await createInsetVideo(25), {
    span: { start: 200, end: 1240 },
    maxFrames: 256,
  });
  expect(estimated).toHaveLength(26);
  // The crop starts at (468, 192), and the frame edge clips it to 168 rows.
  const toPixels = ([x, y]) => [468 + x * 0.8 * 168, 192 + y * 168];
  expectWithin([...toPixels(estimated[0]), ...toPixels(estimated[25])], [526, 282, 546, 282], 3);
});

test('fast video is subsampled, a long span is sampled evenly, and one with no signer uses the full frame', async () => {
  const video = await createInsetVideo(50);
  const sizes = [];
  const estimator = {
    batchSize: 4,
    estimate: async (frames) =>
      frames.map(({ width, height }) => (sizes.push(`${width}x${height}`), new Float32Array(3))),
  };
  const times = [];
  const estimateSpan = (span, maxFrames) =>
    estimatePoses(estimator, video, { span, maxFrames }, { onProgress: ({ done }) => times.push(done) });
  await estimateSpan({ start: 0, end: 2000 }, 5);
  expect(times).toEqual([0, 400, 800, 1200, 1600]);
  expect(await estimateSpan({ start: 1000, end: 2000 }, 256)).toHaveLength(25);
  expect(new Set(sizes)).toEqual(new Set(['144x168', '640x360']));
});
