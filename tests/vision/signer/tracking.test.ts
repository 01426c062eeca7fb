import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { getPoseFrame, normalizePoses } from '../../../src-main/encoders/normalize-poses';
import { analyseVideo, hasCachedLandmarks, readCachedPrefix } from '../../../src-main/vision/analyse';
import { NetworkOwner } from '../../../src-main/vision/chunks/network-owner';
import { chooseSigner } from '../../../src-main/vision/signer/choose-signer';
import { DETECTION_COLUMNS, groupRowsByPerson } from '../../../src-main/vision/signer/detection-table';
import { trackPeopleInChunk } from '../../../src-main/vision/signer/track-chunk';
import { probeVideo } from '../../../src-main/video/probe';
import { computeFingerprint } from '../../../src-main/store/fingerprint';
import { getCachePath } from '../../../src-main/store/paths';
import { mean, median } from '../../../src-shared/numbers';
import { BODY_LANDMARKS, LEFT_HAND_OFFSET, RIGHT_HAND_OFFSET } from '../../../src-shared/track';
import { hasSharedData, getSharedPath } from '../../support/files';
import { createSilentMp4, SAMPLE } from '../../support/videos';

const trackVideo = async (video, options) => (await analyseVideo(video, { device: 'cpu', ...options })).track;

const getClipArgs = (video, start, seconds) => ['-ss', `${start}`, '-t', `${seconds}`, '-i', video];

/**
 * A landmark's x as a fraction of the frame width, in each frame from `start` to `end`. NaN where it was not detected.
 */
const getXs = ({ times, points, aspect }, point, start = 0, end = Infinity) =>
  [...times].flatMap((time, i) => (time >= start && time < end ? getPoseFrame(points, i)[2 * point] / aspect : []));

const getFraction = (values, predicate) => mean(values.map((value) => Number(predicate(value))));

test('the drawn figure is found with both hands, in every second frame', async () => {
  const track = await trackVideo(createSilentMp4(...getClipArgs(SAMPLE.video, 3, 4)));
  expect([...track.times]).toEqual(Array.from({ length: 50 }, (_, step) => 80 * step));
  for (const hand of [LEFT_HAND_OFFSET, RIGHT_HAND_OFFSET])
    expect(getFraction(getXs(track, hand), Number.isFinite)).toBeGreaterThan(0.9);
  // The figure faces the camera, so its left is on the right of the frame.
  expect(median(getXs(track, BODY_LANDMARKS.leftShoulder))).toBeGreaterThan(
    median(getXs(track, BODY_LANDMARKS.rightShoulder)),
  );
});

test('frames keep their timestamps, also where the stream starts late', async () => {
  const track = await trackVideo(
    createSilentMp4(...getClipArgs(SAMPLE.video, 3, 4), '-r', '30', '-output_ts_offset', '7'),
  );
  expect([...track.times.subarray(0, 6)]).toEqual([0, 100, 167, 267, 333, 400]);
  expect(track.times).toHaveLength(50);
});

test('someone who signs for a seventh of the time is still the signer', async () => {
  const track = await trackVideo(
    createSilentMp4(...getClipArgs(SAMPLE.video, 1, 4), '-vf', 'tpad=stop_mode=clone:stop_duration=17'),
  );
  expect(getFraction(getXs(track, BODY_LANDMARKS.nose), Number.isFinite)).toBe(1);
});

test('aborted tracking resumes, and gives the same landmarks', async () => {
  const video = createSilentMp4(...getClipArgs(SAMPLE.video, 10, 5));
  const abortController = new AbortController();
  const aborted = analyseVideo(
    video,
    { device: 'cpu' },
    { signal: abortController.signal, onProgress: ({ done }) => done > 0 && abortController.abort() },
  );
  await expect(aborted).rejects.toMatchObject({ name: 'AbortError' });
  const fullTrack = await trackVideo(video);

  const directory = getCachePath('landmarks', await computeFingerprint(video));
  rmSync(join(directory, readdirSync(directory)[1]));
  expect(await hasCachedLandmarks(video)).toBe(false);
  expect((await readCachedPrefix(video, {})).times).toEqual(fullTrack.times.filter((time) => time < 2560));
  const [fractions, prefixDurations] = [[], []];
  const resumed = await analyseVideo(
    video,
    { device: 'cpu' },
    {
      onProgress: ({ done, total }) => fractions.push(done / total),
      onPrefix: (durationMs) => prefixDurations.push(durationMs),
    },
  );
  expect(prefixDurations).toEqual([2560]);
  expect(fractions[0]).toBeGreaterThan(0.45);
  expect(resumed.track).toEqual(fullTrack);
  expect((await analyseVideo(video)).device).toBeUndefined();
});

describe.skipIf(!hasSharedData)('real signers', () => {
  const [asl, lsn] = ['asl-04', 'lsn-05'].map((name) => getSharedPath('data/episodes', `${name}.mp4`));
  /** A large person who sways but does not sign, with the second input as an inset. */
  const createInsetVideo = (height, x, enableExpression = '1', seconds = 8) =>
    createSilentMp4(
      ...getClipArgs(lsn, 1, 1),
      ...getClipArgs(asl, 20, seconds),
      '-filter_complex',
      `[0]loop=-1:1,scale=-2:900,crop=1000:720:'80+12*sin(2*t)':90,pad=1280:720[back];` +
        `[1]crop=440:440:210:40,scale=-2:${height}[inset];[back][inset]overlay='${x}':H-h:shortest=1:enable='${enableExpression}'`,
    );

  test.each([392, 200])('an inset of %i rows is chosen over a larger person', async (height) => {
    const track = await trackVideo(createInsetVideo(height, 'W-w'));
    expect(getFraction(getXs(track, BODY_LANDMARKS.nose), (x) => x > 0.75)).toBeGreaterThan(0.95);
    expect(getFraction(getXs(track, RIGHT_HAND_OFFSET), Number.isFinite)).toBeGreaterThan(0.85);
  });

  test('the inset is tracked to another corner', async () => {
    const track = await trackVideo(createInsetVideo(300, 'if(lt(t,3),W-w,0)'));
    expect(getFraction(getXs(track, BODY_LANDMARKS.nose, 0, 3000), (x) => x > 0.75)).toBeGreaterThan(0.9);
    expect(getFraction(getXs(track, BODY_LANDMARKS.nose, 3000), (x) => x < 0.25)).toBeGreaterThan(0.9);
  });

  test('an established inset is tracked alone, and everyone is found again when it moves', async () => {
    const video = createInsetVideo(300, 'if(lt(t,8),W-w,0)', '1', 11);
    const chunk = { start: 0, end: 11_000 };
    const { run } = new NetworkOwner({ provider: 'cpu', batchSize: 1, threads: 1 }).connect();
    const table = await trackPeopleInChunk(run, { video, info: await probeVideo(video), chunk });
    const rows = groupRowsByPerson(table).flat();
    const countPeople = (time) => rows.filter((row) => row[DETECTION_COLUMNS.time] === time).length;
    expect([800, 7600, 10_400].map(countPeople)).toEqual([2, 1, 2]);

    const track = { ...chooseSigner([chunk], [table]), aspect: 16 / 9 };
    expect(track.times).toEqual(Int32Array.from({ length: 138 }, (_, index) => 80 * index));
    expect(getFraction(getXs(track, RIGHT_HAND_OFFSET, 6000, 8000), (x) => x > 0.75)).toBeGreaterThan(0.75);
    expect(getFraction(getXs(track, BODY_LANDMARKS.nose, 8000), (x) => x < 0.25)).toBeGreaterThan(0.85);
  });

  test("no one signs once the inset has gone, unless the user's box says so", async () => {
    const video = createInsetVideo(300, 'W-w', 'lt(t,5)');
    expect(getFraction(getXs(await trackVideo(video), BODY_LANDMARKS.nose, 5300), Number.isNaN)).toBe(1);
    const signerBoxes = [{ start: 6000, end: 8000, box: { x: 0.1, y: 0, width: 0.55, height: 1 } }];
    const boxed = await trackVideo(video, { signerBoxes });
    expect(getFraction(getXs(boxed, BODY_LANDMARKS.nose, 6000), (x) => x > 0.3 && x < 0.5)).toBe(1);
  });

  test('a left-handed signer gives the normalized poses of a right-handed one', async () => {
    const [right, left] = await Promise.all(
      ['null', 'hflip'].map(async (filter) =>
        normalizePoses(await trackVideo(createSilentMp4(...getClipArgs(asl, 20, 8), '-vf', filter))),
      ),
    );
    const distances = Array.from({ length: right.steps }, (_, step) => {
      const [a, b] = [right, left].map(({ points }) =>
        getPoseFrame(points, step).subarray(2 * BODY_LANDMARKS.rightWrist),
      );
      return Math.hypot(a[0] - b[0], a[1] - b[1]);
    });
    expect(median(distances)).toBeLessThan(0.08);
  });
});
