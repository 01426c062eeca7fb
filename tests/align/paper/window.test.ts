import { expect, test } from 'vitest';
import {
  getSpanMidpoint,
  PAPER_SHIFT_MS,
  toWindowSteps,
  widenPrior,
  computeSearchWindow,
} from '../../../src-main/align/paper/window';
import { shiftSpan } from '../../../src-shared/span';
import { hasSharedData, readSharedJson } from '../../support/files';

test.skipIf(!hasSharedData)(
  'positions the window and the prior as the reference does, in videos of 20 s or more',
  () => {
    const cases = readSharedJson('golden/alignment-window.json').cases.filter(({ windowStart }) => windowStart >= 0);
    expect(cases.length).toBeGreaterThan(20);
    for (const { featureRows, start, end, ...expected } of cases) {
      const shifted = shiftSpan({ start: Math.round(start * 1000), end: Math.round(end * 1000) }, PAPER_SHIFT_MS);
      const window = computeSearchWindow(getSpanMidpoint(shifted), featureRows);
      const prior = toWindowSteps(shifted, window.start);
      expect
        .soft(
          {
            windowStart: window.start / 1000,
            firstRow: window.firstRow,
            rowsUsed: window.rowsUsed,
            prior: prior.start === prior.end ? null : Object.values(prior),
            widenedPrior: Object.values(widenPrior(prior)),
          },
          `${start} to ${end} of ${featureRows} rows`,
        )
        .toEqual(expected);
    }
  },
);

test('keeps the prior synchronised with the features of a video under 20 s', () => {
  const window = computeSearchWindow(4000, 50);
  expect(window).toEqual({ start: 0, firstRow: 0, rowsUsed: 50 });
  expect(toWindowSteps({ start: 3200, end: 4800 }, window.start)).toEqual({ start: 20, end: 30 });
});
