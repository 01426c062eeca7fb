import { describe, expect, test } from 'vitest';
import { computeAlignmentCounts, scoreAlignment } from '../../src-main/align/metrics';
import { sum } from '../../src-shared/numbers';
import { hasSharedData, readSharedJson } from '../support/files';

const toMilliseconds = (cues) =>
  cues.map((cue) => ({ ...cue, start: Math.round(cue.start * 1e3), end: Math.round(cue.end * 1e3) }));

describe.skipIf(!hasSharedData)('against the reference', () => {
  const cases = hasSharedData ? readSharedJson('golden/alignment-metrics.json').cases : [];

  test.each(cases)('$name', ({ videos, fps, expected }) => {
    const computeCounts = () =>
      videos.map(({ truth, predicted }) =>
        computeAlignmentCounts(toMilliseconds(truth), toMilliseconds(predicted), fps),
      );
    if (!expected) return expect(computeCounts).toThrow('same number of cues');
    const counts = computeCounts();
    const score = scoreAlignment(counts);
    const sumCounts = (key) => [0, 1, 2].map((index) => sum(counts.map((episode) => episode[key][index])));
    expect({
      frames: sum(counts.map(({ frames }) => frames)),
      correctFrames: sum(counts.map(({ correctFrames }) => correctFrames)),
      cues: score.cues,
      tp: sumCounts('tp'),
      fp: sumCounts('fp'),
      fn: sumCounts('fn'),
      frameAcc: Number(score.frameAcc.toFixed(2)),
      f1: [score.f1At10, score.f1At25, score.f1At50].map((f1) => Number(f1.toFixed(2))),
    }).toEqual(expected);
  });
});

test('flags missed cues, and measures the edge errors of scored cues only', () => {
  const truth = [
    { start: 1000, end: 3000, text: 'close' },
    { start: 3000, end: 4000, text: '[music]' },
    { start: 5000, end: 9000, text: 'long' },
    { start: 10_000, end: 12_000, text: 'late' },
  ];
  const predicted = [
    { start: 1500, end: 2900 },
    { start: 0, end: 0 },
    { start: 5000, end: 9600 },
    { start: 11_200, end: 13_200 },
  ];
  const counts = computeAlignmentCounts(truth, predicted);
  expect(counts.cues.map(({ index, missed }) => [index, missed])).toEqual([
    [0, false],
    [2, false],
    [3, true],
  ]);
  expect(scoreAlignment([counts])).toMatchObject({ cues: 3, withinTolerancePercent: 100 / 3, medianEdgeErrorMs: 550 });
});
