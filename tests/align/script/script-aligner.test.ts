import { expect, test } from 'vitest';
import { createEpisodeAligner } from '../../../src-main/align/episode-aligner';
import { computeSpanIou } from '../../../src-main/align/metrics';
import { createMotionMethod } from '../../../src-main/align/motion-method';
import { matchSentencesToWords } from '../../../src-main/speech/match-sentences';
import { describeAlignment } from '../../../src-shared/alignment-notices';
import { VALUES_PER_FRAME } from '../../../src-shared/track';
import { containsTime, createEpisode, sampleSteps } from '../synthetic-episode';

/** Each cue's text grows with its duration. `isSpoken` selects the cues that the speech contains. */
function createScriptEpisode(cueCount, isSpoken) {
  const { truths, cues, durationMs } = createEpisode(cueCount, () => 1500);
  const activity = sampleSteps(durationMs, (time) => Number(truths.some((truth) => containsTime(truth, time))));
  const video = {
    durationMs,
    poses: { steps: activity.length, points: new Float32Array(activity.length * VALUES_PER_FRAME) },
    motion: { activity, speed: activity.map(() => 0) },
    getSignerCoverage: () => 1,
  };
  const getWord = (index) => String.fromCharCode(97 + (index % 26)).repeat(6);
  const cueWords = truths.map(({ start, end }, i) => Array(Math.round((end - start) / 500)).fill(getWord(i)));
  const words = cues.flatMap(({ prior: { start, end } }, i) => {
    const getTime = (offset) => Math.round(start + ((end - start) * offset) / cueWords[i].length);
    return isSpoken?.(i) ? cueWords[i].map((text, k) => ({ text, start: getTime(k), end: getTime(k + 1) })) : [];
  });
  const matchSpeech = isSpoken && ((texts) => matchSentencesToWords(texts, words));
  return {
    truths,
    aligner: createEpisodeAligner(video, createMotionMethod(video), matchSpeech),
    script: cueWords.map((list) => ({ text: `ANA: ${list.join(' ')}.`, prior: { start: 0, end: 1 }, untimed: true })),
  };
}

const countMisses = (truths, predictions) =>
  [...predictions.entries()].filter(([index, prediction]) => computeSpanIou(truths[index], prediction) < 0.5).length;

test('cues that the speech lacks are timed between those that it has', async () => {
  const { truths, aligner, script } = createScriptEpisode(14, (index) => index < 5 || index > 7);
  const { predictions, spokenCount } = await aligner.alignEpisode(script);
  expect(spokenCount).toBe(11);
  expect(countMisses(truths, predictions)).toBe(0);

  const edited = script.map((cue, i) => ({
    ...cue,
    predicted: predictions[i],
    ...(i === 6 && { prior: truths[6], fixed: truths[6] }),
  }));
  const realigned = await aligner.realignAround(edited, 6);
  expect([...realigned.keys()]).toEqual(expect.arrayContaining([4, 5, 7, 8]));
  expect(countMisses(truths, realigned)).toBe(0);
  for (const index of [2, 5])
    expect(Math.max(...(await aligner.getCueEvidence(edited, index)).curve)).toBeGreaterThan(0.8);
});

test('a script that is not what is spoken is timed by the signing, with a notice', async () => {
  const { truths, aligner, script } = createScriptEpisode(10, (index) => index === 0);
  const alignment = await aligner.alignEpisode(script);
  expect(describeAlignment(alignment)).toEqual([expect.stringContaining('not found in the speech')]);
  expect(countMisses(truths, alignment.predictions)).toBe(0);
});

test('a fix realigns only nearby cues if the others are right, and all of them if they are wrong', async () => {
  const { truths, aligner, script } = createScriptEpisode(44);
  const realign = (getPrediction) =>
    aligner.realignAround(
      script.map((cue, i) => ({ ...cue, predicted: getPrediction(i), fixed: i === 0 ? truths[0] : undefined })),
      0,
    );
  expect((await realign((i) => truths[i])).size).toBe(25);
  const realigned = await realign((i) => truths[Math.max(0, i - 2)]);
  expect(realigned.size).toBe(44);
  expect(countMisses(truths, realigned)).toBe(0);
});
