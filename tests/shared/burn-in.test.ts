import { expect, it } from 'vitest';
import { computeBurnInLayout, DEFAULT_BURN_IN_STYLE } from '../../src-shared/burn-in';

const computeLayout = (signerBoxes, texts = ['One\nTwo']) =>
  computeBurnInLayout(DEFAULT_BURN_IN_STYLE, 16 / 9, texts, signerBoxes);

it('uses the full width at the bottom if no signer reaches it', () => {
  expect(computeLayout([{ x: 0.7, y: 0, width: 0.3, height: 0.5 }])).toEqual(computeLayout([]));
  expect(computeLayout([]).videoScale).toBe(1);
});

it('keeps beside an inset signer on either side', () => {
  expect(computeLayout([{ x: 0.7, y: 0.5, width: 0.3, height: 0.5 }]).rightMargin).toBeGreaterThan(0.3);
  expect(computeLayout([{ x: 0, y: 0.5, width: 0.3, height: 0.5 }]).leftMargin).toBeGreaterThan(0.3);
});

it('makes a band for the longest cue below a signer in the middle', () => {
  const signerBoxes = [{ x: 0.3, y: 0.1, width: 0.4, height: 0.9 }];
  const { videoScale, lineHeight, verticalMargin } = computeLayout(signerBoxes, ['One', 'One\nTwo\nThree']);
  expect(1 - videoScale).toBeGreaterThan(3 * lineHeight + verticalMargin);
});
