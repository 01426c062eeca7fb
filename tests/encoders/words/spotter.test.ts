import { beforeAll, describe, expect, test } from 'vitest';
import { normalizePoses } from '../../../src-main/encoders/normalize-poses';
import { mirrorPose } from '../../../scripts/default-model/words/poses';
import { WordSpotter } from '../../../src-main/encoders/words/spotter';
import { resampleSignClip } from '../../../scripts/default-model/words/clip-augment';
import { evaluateWordSpotter } from '../../../scripts/default-model/words/score';
import { trainSpotterOnClips } from '../../../scripts/default-model/words/train';
import { readBodyClips, readHandClips } from '../../../scripts/default-model/words/wlasl';
import { mean } from '../../../src-shared/numbers';
import {
  BODY_LANDMARKS,
  VALUES_PER_FRAME,
  LEFT_HAND_OFFSET,
  RIGHT_HAND_OFFSET,
  STEP_MS,
} from '../../../src-shared/track';
import { hasSharedData, getSharedPath } from '../../support/files';

const WORDS = ['book', 'drink', 'computer', 'mother', 'who', 'yes'];
const [SIGN_STEPS, PAUSE_STEPS] = [8, 4];

/**
 * Places poses in a frame, with the nose at (x, y) and a shoulder width of `shoulders` frame heights. An undefined pose
 * has no signer.
 */
function createTrack(poses, { x = 0.9, y = 0.3, shoulders = 0.4 } = {}) {
  const points = new Float32Array(poses.length * VALUES_PER_FRAME).fill(NaN);
  poses.forEach((pose, step) => {
    if (!pose) return;
    const setPoints = (point, values) =>
      points.set(
        values.map((value, i) => (i % 2 ? y : x) + shoulders * value),
        step * VALUES_PER_FRAME + 2 * point,
      );
    setPoints(0, Array(2 * LEFT_HAND_OFFSET).fill(0));
    setPoints(BODY_LANDMARKS.leftShoulder, [0.5, 0.6, -0.5, 0.6, 0.6, 1.3, -0.6, 1.3, 0.5, 2, -0.5, 2]);
    [RIGHT_HAND_OFFSET, LEFT_HAND_OFFSET].forEach((point, side) => pose[side] && setPoints(point, pose[side]));
  });
  return {
    durationMs: poses.length * STEP_MS,
    aspect: 16 / 9,
    times: Int32Array.from(poses, (_, i) => i * STEP_MS),
    points,
  };
}

describe.skipIf(!hasSharedData)('a spotter trained on a few words of WLASL', () => {
  let clips, model, spotter, heldOut, signing;
  const runSpotter = (poses, placement?) => spotter.computePosteriors(normalizePoses(createTrack(poses, placement)));

  beforeAll(async () => {
    const directory = getSharedPath('data/words');
    clips = [...(await readHandClips(directory)), ...(await readBodyClips(directory))];
    model = await trainSpotterOnClips(
      clips.filter(({ split }) => split === 'train'),
      WORDS,
      { steps: 30, device: 'cpu', threads: 1 },
    );
    spotter = await WordSpotter.open(model, { threads: 1 });
    heldOut = clips.filter(({ word, split }) => WORDS.includes(word) && (split === 'val' || split === 'test'));
    signing = heldOut.flatMap((clip) => [...Array(PAUSE_STEPS).fill([]), ...resampleSignClip(clip, SIGN_STEPS)]);
  });

  test('all clips are read, with their splits', () => {
    const countClips = (name) => clips.filter(({ split }) => split === name).length;
    expect(['train', 'val', 'test'].map(countClips)).toEqual([8311, 2253, 1414]);
    expect(countClips('body')).toBeGreaterThan(1990);
  });

  test('it classifies held-out clips, and scores low against wrong labels', async () => {
    expect((await evaluateWordSpotter(model, heldOut, 1)).top1).toBeGreaterThan(0.6);
    const misnamed = heldOut.map((clip) => ({ ...clip, word: WORDS.at(WORDS.indexOf(clip.word) - 1) }));
    const { top1, meanAveragePrecision } = await evaluateWordSpotter(model, misnamed, 1);
    expect(top1).toBeLessThan(0.2);
    expect(meanAveragePrecision).toBeLessThan(0.5);
  });

  test.each([
    ['a signer who fills the frame', () => runSpotter(signing)],
    ['a small inset', () => runSpotter(signing, { x: 1.6, y: 0.75, shoulders: 0.08 })],
    ['a left-handed signer', () => runSpotter(signing.map(mirrorPose))],
  ])('the top detection of each word is correct: %s', async (_, run) => {
    const posteriors = await run();
    for (const word of WORDS) {
      const detections = posteriors.findOccurrences(spotter.lexicon.findEntry(word));
      const midpoint = (detections[0].start + detections[0].end) / 2 / STEP_MS;
      expect(heldOut[Math.floor(midpoint / (PAUSE_STEPS + SIGN_STEPS))].word).toBe(word);
      expect(detections).toEqual(detections.toSorted((a, b) => b.score - a.score));
      const inOrder = detections.toSorted((a, b) => a.start - b.start);
      expect(inOrder.slice(1).every(({ start }, index) => start >= inOrder[index].end)).toBe(true);
    }
  });

  test('probabilities do not depend on chunk boundaries, and average to the mean probability', async () => {
    const entry = spotter.lexicon.findEntry('book');
    const [early, late] = [await runSpotter([...Array(20), ...signing]), await runSpotter([...Array(420), ...signing])];
    const expected = early.getProbabilities(entry, 20).map(Math.log);
    late
      .getProbabilities(entry, 420)
      .map(Math.log)
      .forEach((value, step) => expect(value).toBeCloseTo(expected[step], 3));
    expect(late.getMeanProbability(entry)).toBeCloseTo(mean(late.getProbabilities(entry)), 4);
    expect([...late.getProbabilities(entry, -2, 0)]).toEqual([0, 0]);
  });

  test.each([0, 1, 100])('%i steps without a signer give no detection', async (steps) => {
    const posteriors = await runSpotter([...Array(steps)]);
    expect(posteriors.embeddings.data.every(Number.isFinite)).toBe(true);
    expect(posteriors.findOccurrences(spotter.lexicon.findEntry('book'))).toEqual([]);
  });

  test('an invalid config is rejected', async () => {
    const config = { ...model.config, width: -1 };
    await expect(WordSpotter.open({ ...model, config })).rejects.toThrow('word spotter are damaged');
  });
});
