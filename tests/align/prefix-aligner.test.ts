import { expect, test } from 'vitest';
import { computeSpanIou } from '../../src-main/align/metrics';
import { createPrefixAligner } from '../../src-main/align/prefix-aligner';
import { syncToSpeech } from '../../src-main/align/sync/speech-sync';
import { shiftSpan } from '../../src-shared/span';
import { containsTime, createEpisode, createMethod, createVideo, sampleSteps } from './synthetic-episode';

const PREFIX_MS = 90_000;
const episode = createEpisode(100, () => 2000);
const shiftCues = (shiftMs) => episode.cues.map((cue) => ({ ...cue, prior: shiftSpan(cue.prior, shiftMs) }));

function openPrefix(speech = {}) {
  const prefix = { ...episode, ...speech, durationMs: PREFIX_MS };
  return createPrefixAligner(createVideo(prefix), createMethod(prefix));
}

function expectFirstCuesOnSigning(predictions) {
  const reachedCount = episode.truths.filter(({ end }) => end < PREFIX_MS - 7000).length;
  expect([...predictions.keys()].slice(0, reachedCount)).toEqual([...Array(reachedCount).keys()]);
  for (const [index, prediction] of predictions) {
    expect(prediction.end).toBeLessThan(PREFIX_MS - 5000);
    expect(computeSpanIou(prediction, episode.truths[index])).toBeGreaterThan(0.7);
  }
}

test('the cues that lie well inside the prefix are aligned, and no others', async () => {
  expectFirstCuesOnSigning(await openPrefix().alignPrefix(episode.cues));
});

test('subtitles that are five minutes late are synced by the audio beyond the prefix', async () => {
  const cues = shiftCues(300_000);
  const speechActivity = sampleSteps(episode.durationMs, (time) =>
    Number(episode.cues.some(({ prior }) => containsTime(prior, time))),
  );
  const speechSync = syncToSpeech(
    cues.map(({ prior }) => prior),
    speechActivity,
  );
  expectFirstCuesOnSigning(await openPrefix({ speechActivity, speechSync }).alignPrefix(cues));
});

test('an offset that only a short prefix of signing supports gives no predictions', async () => {
  const [aligner, cues] = [openPrefix(), shiftCues(15_000)];
  expect((await aligner.alignPrefix(cues)).size).toBe(0);
  expect((await aligner.realignAround(cues, 3)).size).toBe(0);
});

test("another video's subtitles get no predictions", async () => {
  const { cues } = createEpisode(100, () => 2000, 2);
  expect((await openPrefix({ speechSync: { isConclusive: true } }).alignPrefix(cues)).size).toBe(0);
});

test('an edit realigns only cues in the prefix, and one beyond it realigns none', async () => {
  const aligner = openPrefix();
  const cues = episode.cues.map((cue, index) =>
    [3, 50].includes(index) ? { ...cue, fixed: episode.truths[index] } : cue,
  );
  expectFirstCuesOnSigning(await aligner.alignPrefix(cues));
  expectFirstCuesOnSigning(await aligner.realignAround(cues, 3));
  expect((await aligner.realignAround(cues, 50)).size).toBe(0);
});
