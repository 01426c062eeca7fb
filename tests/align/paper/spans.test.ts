import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeSpansFromCurves } from '../../../src-main/align/paper/spans';

const createCue = (start, end) => ({ text: 'Word', prior: { start, end } });

function createCurve({ prior }, ...peaks) {
  const probabilities = new Float32Array(125).fill(0.05);
  for (const [start, end] of peaks) probabilities.fill(0.9, start / 160, end / 160);
  return { prior, windowStart: 0, probabilities };
}

test('an undetected cue keeps its length and moves with its neighbours', () => {
  const cues = [createCue(600, 3800), createCue(4000, 7000), createCue(7000, 10_200)];
  const curves = [createCurve(cues[0], [1600, 4800]), createCurve(cues[1]), createCurve(cues[2], [8000, 11_200])];
  expect(decodeSpansFromCurves(cues, curves, 20_000)).toMatchObject([
    { start: 1600, end: 4800 },
    { start: 5000, end: 8000, confidence: 0 },
    { start: 8000, end: 11_200 },
  ]);
});

test('an isolated peak does not lengthen a cue', () => {
  const cue = createCue(9000, 12_000);
  expect(decodeSpansFromCurves([cue], [createCurve(cue, [1600, 1920], [9600, 12_800])], 20_000)).toMatchObject([
    { start: 9600, end: 12_800 },
  ]);
});

test('for any curves, every cue is returned in order, readable and inside the video', async () => {
  const peak = fc.tuple(fc.nat(124), fc.nat(30)).map(([start, length]) => [160 * start, 160 * (start + length)]);
  const property = fc.property(fc.array(fc.array(peak, { maxLength: 2 }), { maxLength: 8 }), (peaks) => {
    const cues = peaks.map((_, index) => createCue(2000 * index, 2000 * index + 1800));
    const spans = decodeSpansFromCurves(
      cues,
      cues.map((cue, index) => createCurve(cue, ...peaks[index])),
      20_000,
    );
    expect(spans).toHaveLength(cues.length);
    spans.forEach(({ start, end, confidence }, index) => {
      expect(start).toBeGreaterThanOrEqual(spans[index - 1]?.start ?? 0);
      expect(end - start).toBeGreaterThanOrEqual(800);
      expect(end).toBeLessThanOrEqual(20_000);
      expect(confidence >= 0 && confidence <= 1).toBe(true);
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
