import { readdirSync, truncateSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { PaperNetwork } from '../../src-main/align/paper/curves';
import { createTrackedVideo } from '../../src-main/align/tracked-video';
import { WordSpotter } from '../../src-main/encoders/words/spotter';
import { analyseVideo } from '../../src-main/vision/analyse';
import { NeuralAligner } from '../../src-main/align/neural-aligner';
import { getCachePath } from '../../src-main/store/paths';
import { writeFiles, encodeSampleClip } from '../support/batch';

test('cached evidence gives the same times, and only what changed is recomputed', async () => {
  const path = `${writeFiles({ 'a.mp4': encodeSampleClip(1, 5) })}/a.mp4`;
  // Only a long video's evidence is cached on disk.
  const video = { ...createTrackedVideo({ ...(await analyseVideo(path)).track, durationMs: 200_000 }), path };
  const [spotterSpy, networkSpy] = [
    vi.spyOn(WordSpotter.prototype, 'computePosteriors'),
    vi.spyOn(PaperNetwork.prototype, 'predictCurves'),
  ];
  const align = async (lastText, landmarksKey) => {
    vi.clearAllMocks();
    const cues = ['You read the book.', lastText].map((text, i) => ({
      text,
      prior: { start: 2000 * i, end: 2000 * i + 1800 },
    }));
    const method = await (await NeuralAligner.load({})).createMethod('best', { ...video, landmarksKey });
    const { predictions } = await method.alignCues(cues, cues);
    return {
      predictions,
      spotterCalls: spotterSpy.mock.calls.length,
      queriedCues: networkSpy.mock.calls.flatMap(([, cues]) => cues).length,
    };
  };

  const first = await align('Thank you.', 'a');
  expect(first).toMatchObject({ spotterCalls: 1, queriedCues: 2 });
  expect(await align('Thank you.', 'a')).toEqual({ ...first, spotterCalls: 0, queriedCues: 0 });
  expect(await align('Thank you.', 'other landmarks')).toEqual(first);

  const changed = await align('They like their school.', 'a');
  expect(changed.spotterCalls).toBe(0);
  expect(changed.predictions).not.toEqual(first.predictions);
  for (const name of readdirSync(getCachePath('evidence', 'a'))) truncateSync(getCachePath('evidence', 'a', name), 99);
  expect(await align('They like their school.', 'a')).toEqual({ ...changed, spotterCalls: 1, queriedCues: 2 });
});
