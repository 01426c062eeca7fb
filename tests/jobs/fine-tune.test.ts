import { beforeAll, expect, test, vi } from 'vitest';
import { fineTuneOnVideos } from '../../src-main/jobs/fine-tune';
import { listModels } from '../../src-main/models/library';
import { isHeldOut } from '../../src-main/jobs/train/validate-aligner';
import { shiftSpan } from '../../src-shared/span';
import { readCues } from '../support/cues';
import { SAMPLE } from '../support/videos';
import { cacheLandmarks } from '../support/shared-fixtures';

const TRAINING_OPTIONS = { device: 'cpu', threads: 1, effort: 0.04 };
const PERIOD_MS = 45_040;
const OFFSETS_MS = Array.from({ length: 9 }, (_, index) => index * PERIOD_MS);

// The test needs over six minutes of video. The sample is tracked once, and its landmarks are repeated.
vi.mock('../../src-main/vision/analyse', async (importOriginal) => {
  const original = await importOriginal();
  async function analyseVideo(...args) {
    const { track, ...analysis } = await original.analyseVideo(...args);
    const times = Int32Array.from(OFFSETS_MS.flatMap((offset) => [...track.times].map((time) => time + offset)));
    const points = Float32Array.from(OFFSETS_MS.flatMap(() => [...track.points]));
    return { ...analysis, track: { ...track, durationMs: OFFSETS_MS.length * PERIOD_MS, times, points } };
  }
  return { ...original, analyseVideo };
});

async function createTrainingVideos(getShiftMs) {
  const [priors, truths] = [await readCues(SAMPLE.subtitles), await readCues(SAMPLE.truth)];
  const cues = OFFSETS_MS.flatMap((offset) =>
    priors.map(({ text, ...prior }, i) => ({
      text,
      prior: shiftSpan(prior, offset),
      truth: shiftSpan(truths[i], offset),
    })),
  );
  const shiftTruth = (cue) => (cue.text === '[music]' ? undefined : shiftSpan(cue.truth, getShiftMs(cue)));
  return [{ path: SAMPLE.video, cues: cues.map((cue) => ({ ...cue, truth: shiftTruth(cue) })) }];
}

const getActiveModelName = async () => (await listModels()).find((model) => model.inUse).name;

beforeAll(() => cacheLandmarks(SAMPLE.video));

test('many checked cues are refused if they lie in too few held-out blocks', async () => {
  const [{ path, cues }] = await createTrainingVideos(() => 0);
  const videos = Array(3).fill({ path, cues: cues.filter(({ prior }) => prior.start < 180_000) });
  await expect(fineTuneOnVideos(videos, TRAINING_OPTIONS)).rejects.toThrow('too few checked cues');
});

test('a personal model is dropped where its training cues mislead it', async () => {
  const videos = await createTrainingVideos((cue) => (isHeldOut(cue) ? 0 : 1500));
  const { adopted, before, after } = await fineTuneOnVideos(videos, TRAINING_OPTIONS);
  expect(after.meanIou).toBeLessThan(before.meanIou);
  expect([adopted, await getActiveModelName()]).toEqual([false, 'default']);
});

test("a personal model is adopted where it learns the user's habit of early captions", async () => {
  const result = await fineTuneOnVideos(await createTrainingVideos(() => -700), TRAINING_OPTIONS);
  expect(result).toMatchObject({ adopted: true, blockCount: 7 });
  expect(result.after.medianEdgeMs).toBeLessThan(result.before.medianEdgeMs);
  expect(await getActiveModelName()).toBe('personal-1');
});
