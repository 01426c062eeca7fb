import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { computeSpanIou } from '../../src-main/align/metrics';
import { findSentences } from '../../src-main/align/sentences';
import { shiftSpan } from '../../src-shared/span';
import { getReportPath, parseInMemory } from '../subtitles/support';
import { hasSharedData } from '../support/files';
import { alignEpisode, createEpisode } from './synthetic-episode';

const getMainCues = (cues) => cues.filter((_, index) => index % 2 === 0);

function expectAttachedRepeats(predictions) {
  for (let index = 1; index < predictions.length; index += 2) {
    const { end } = predictions[index - 1];
    expect(predictions[index]).toEqual({ start: end, end: end + 10, confidence: undefined });
    expect(predictions[index + 1]?.start ?? Infinity).toBeGreaterThanOrEqual(end + 10);
  }
}

function createRollingEpisode() {
  const episode = createEpisode(20, () => 2700);
  const cues = episode.cues.flatMap(({ prior, text }, index) => [
    { prior, text: index > 0 ? `${episode.cues[index - 1].text}\n${text}` : text },
    { prior: { start: prior.end, end: prior.end + 10 }, text },
  ]);
  return { ...episode, cues };
}

test('rolling captions align as their new lines, and each repeat follows its cue', async () => {
  const episode = createRollingEpisode();
  const { predictions } = await alignEpisode(episode);
  getMainCues(predictions).forEach((span, index) =>
    expect(computeSpanIou(episode.truths[index], span)).toBeGreaterThan(0.75),
  );
  expectAttachedRepeats(predictions);
});

test('a fixed cue stays, and its repeat follows it', async () => {
  const episode = createRollingEpisode();
  episode.cues[4].fixed = shiftSpan(episode.truths[2], 100);
  const { predictions } = await alignEpisode(episode);
  expect(predictions[4]).toMatchObject(episode.cues[4].fixed);
  expectAttachedRepeats(predictions);
});

test.skipIf(!hasSharedData)("the sentences of YouTube's automatic captions are their new lines", () => {
  const file = parseInMemory(readFileSync(getReportPath('25-youtube-rolling.vtt')));
  const cues = file.cues.map(({ text, ...prior }) => ({ prior, text }));
  expect(findSentences(cues).map(({ text }) => text)).toEqual(
    cues.filter((_, index) => index % 2 === 1).map(({ text }) => text),
  );
});
