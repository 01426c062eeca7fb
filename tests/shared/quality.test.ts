import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { getCueText, isConfirmed } from '../../src-shared/cue';
import { canFixWarning, fixWarnings } from '../../src-shared/edits/fixes';
import { countCharacters, QUALITY_PRESETS, getLocalWarnings } from '../../src-shared/quality';
import { createCue, DURATION_MS, cueListArbitrary, PROPERTY_TEST_OPTIONS } from './cues';

const context = { rules: QUALITY_PRESETS['Netflix English'], frameMs: 40, durationMs: DURATION_MS };
const getViolations = (cues, index = 0) => getLocalWarnings(cues, index, context).map(({ violation }) => violation);

it.each([
  ['overlap', [createCue(0, 0, 2500), createCue(1, 2000, 4000)]],
  ['gap', [createCue(0, 0, 1960), createCue(1, 2000, 4000)]],
  ['short', [createCue(0, 0, 800)]],
  ['fast', [createCue(0, 0, 1000, 'Twenty-one characters')]],
  ['long', [createCue(0, 0, 7001, 'Hello there')]],
  ['lines', [createCue(0, 0, 5000, 'This line has forty-three characters in it.')]],
  ['lines', [createCue(0, 0, 5000, 'One\ntwo\nthree')]],
])('finds and fixes the violation "%s"', (violation, cues) => {
  expect(getViolations(cues)).toEqual([violation]);
  const fixed = fixWarnings(cues, new Set([0]), context);
  expect(getViolations(fixed)).not.toContain(violation);
  expect(fixed.some(isConfirmed)).toBe(false);
});

it('has no warning at the limits themselves', () => {
  expect(getViolations([createCue(0, 0, 1000, 'Just twenty letters.'), createCue(1, 1080, 2000)])).toEqual([]);
});

it('counts a letter with its marks, and a joined emoji, as one character', () => {
  expect(['e\u0301', '👩‍👩‍👧', 'שָׁ'].map(countCharacters)).toEqual([1, 1, 1]);
});

it('keeps two speakers on their own lines', () => {
  const cues = [createCue(0, 0, 6000, '- Are you coming?\n- Yes,\nsoon.')];
  expect(fixWarnings(cues, new Set([0]), context).map(getCueText)).toEqual(['- Are you coming?\n- Yes, soon.']);
});

it('offers a fix of times only where it removes the violation and causes none in a neighbour', () =>
  fc.assert(
    fc.property(cueListArbitrary, fc.nat(), (cues, randomIndex) => {
      const index = randomIndex % cues.length;
      for (const violation of getViolations(cues, index).filter((name) => name !== 'lines' && name !== 'long')) {
        const fixed = fixWarnings(cues, new Set([index]), context, violation);
        expect(getViolations(fixed, index).includes(violation)).toBe(!canFixWarning(cues, index, violation, context));
        if (index > 0) expect(getViolations(fixed, index - 1)).toEqual(getViolations(cues, index - 1));
      }
    }),
    PROPERTY_TEST_OPTIONS,
  ));
