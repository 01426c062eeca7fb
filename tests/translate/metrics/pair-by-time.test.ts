import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { pairTextsByTime } from '../../../src-main/translate/metrics/pair-by-time';

const createCues = (...rows) => rows.map(([start, end, text]) => ({ start, end, text }));
const isScored = ({ text }) => text !== 'skip';

test('cues that slightly overlap their neighbours are paired separately', () => {
  expect(
    pairTextsByTime(createCues([0, 10, 'a'], [10, 20, 'b']), createCues([1, 13, 'x'], [13, 22, 'y']), isScored),
  ).toEqual([
    { reference: 'a', hypothesis: 'x' },
    { reference: 'b', hypothesis: 'y' },
  ]);
});

test('the prediction for an unscored cue is excluded too', () => {
  const pairs = pairTextsByTime(
    createCues([0, 10, 'a'], [10, 20, 'skip']),
    createCues([0, 9, 'x'], [9, 20, 'y']),
    isScored,
  );
  expect(pairs).toEqual([{ reference: 'a', hypothesis: 'x' }]);
});

test('every text of both files is scored exactly once, whatever the times', async () => {
  const createSpanArbitrary = (letter, minLength) =>
    fc
      .array(fc.tuple(fc.nat(100), fc.integer({ min: -5, max: 30 })), { minLength })
      .map((list) => list.map(([start, length], index) => ({ start, end: start + length, text: `${letter}${index}` })));
  const property = fc.property(createSpanArbitrary('t', 1), createSpanArbitrary('p', 0), (references, predicted) => {
    const scored = pairTextsByTime(references, predicted, isScored).flatMap((pair) => {
      expect(pair.reference).not.toBe('');
      return `${pair.reference} ${pair.hypothesis}`.trim().split(' ');
    });
    expect(scored.sort()).toEqual([...references, ...predicted].map(({ text }) => text).sort());
  });
  await fc.assert(property, { seed: 1 });
});
