import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { alignCurvesWithDtw } from '../../../src-main/align/paper/dtw';
import { hasSharedData, readSharedJson } from '../../support/files';

describe.skipIf(!hasSharedData)('against the reference', () => {
  const cases = hasSharedData ? readSharedJson('golden/alignment-dtw.json').cases : [];
  const toMs = (seconds) => Math.round(seconds * 1e4) / 10;

  test.each(cases)('$name', ({ cues, expected }) => {
    const curves = cues.map(({ start, end, windowStart, probabilities }) => ({
      prior: { start: toMs(start), end: toMs(end) },
      windowStart: toMs(windowStart),
      probabilities: Float32Array.from(probabilities),
    }));
    expect(alignCurvesWithDtw(curves)).toEqual(
      expected?.map(([start, end]) => ({ start: toMs(start), end: toMs(end) })),
    );
  });
});

/** Unbanded reference DTW, for curves that begin on a row. */
function runFullDtw(curves) {
  const getProbability = (cue, row) => curves[cue].probabilities[row - curves[cue].windowStart / 160] ?? 0;
  const rows = [...Array(200).keys()].filter((row) => curves.some((_, cue) => getProbability(cue, row) >= 0.4));
  if (rows.length < curves.length) return undefined;
  const table = [[0, ...curves.map(() => Infinity)]];
  rows.forEach((row, k) =>
    table.push([
      Infinity,
      ...curves.map((_, j) => 1 - getProbability(j, row) + Math.min(table[k][j], table[k][j + 1])),
    ]),
  );
  const spans = [];
  for (let k = rows.length - 1, j = curves.length - 1; k >= 0; k--) {
    spans[j] = { start: Math.max(rows[k] * 160 - 80, 0), end: spans[j]?.end ?? rows[k] * 160 + 80 };
    if (table[k][j] <= table[k][j + 1]) j--;
  }
  return spans;
}

test('banded DTW equals full DTW', async () => {
  const probabilityArrays = fc.array(fc.constantFrom(0.0625, 0.0625, 0.0625, 0.25, 0.5, 0.9375), {
    minLength: 6,
    maxLength: 6,
  });
  const cues = fc.array(fc.tuple(fc.nat(9), probabilityArrays), { minLength: 1, maxLength: 16 });
  const property = fc.property(cues, (samples) => {
    let windowStart = 0;
    const curves = samples.map(([gap, probabilities]) => {
      windowStart += gap * 160;
      return { prior: { start: windowStart, end: windowStart + 500 }, windowStart, probabilities };
    });
    expect(alignCurvesWithDtw(curves)).toEqual(runFullDtw(curves));
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
