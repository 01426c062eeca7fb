import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { buildChecklist } from '../../src-shared/checklist';
import { canFixWarning } from '../../src-shared/edits/fixes';
import { getCueWarnings, QUALITY_PRESETS } from '../../src-shared/quality';
import { createCue, DURATION_MS, PROPERTY_TEST_OPTIONS } from './cues';

const context = { rules: QUALITY_PRESETS.Signing, frameMs: 40, durationMs: DURATION_MS };
const confirmCue = (cue) => ({ ...cue, edited: cue.prior });
const getMessages = (cues) =>
  cues.map((_, index) => getCueWarnings(cues, index, context).map(({ message }) => message));

it('warns on every cue that lies inside another, and offers no fix that would extend it', () => {
  const cues = [createCue(0, 0, 9000), createCue(1, 1000, 2000), createCue(2, 4000, 5000), createCue(3, 9000, 10_000)];
  expect(getMessages(cues)).toEqual([['Overlaps the next cue'], ['Overlaps the previous cue'], ['Overlaps cue 1'], []]);
  expect([0, 1, 2].map((index) => canFixWarning(cues, index, 'overlap', context))).toEqual([true, false, false]);
});

it('reports an overlap on exactly the cues that share time with another, in any order', () =>
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(30), fc.integer({ min: 1, max: 8 }))), (spans) => {
      const cues = spans.map(([start, length], id) => createCue(id, 1000 * start, 1000 * (start + length)));
      const expected = cues.filter((a) =>
        cues.some((b) => a !== b && a.prior.start < b.prior.end && b.prior.start < a.prior.end),
      );
      const overlaps = buildChecklist(cues, context).filter(({ category }) => category === 'overlap');
      expect(overlaps.map(({ cueIndex }) => cues[cueIndex])).toEqual(expected);
    }),
    PROPERTY_TEST_OPTIONS,
  ));

it('puts each open cue in one review category, and lists broken rules of checked cues too', () => {
  const cues = [
    confirmCue(createCue(0, 0, 2000)),
    { ...createCue(1, 2000, 4000), predicted: { start: 2000, end: 4000, confidence: 0.2 } },
    { ...createCue(2, 4000, 6000), predicted: { start: 4000, end: 6000, confidence: 0.9 } },
    { ...createCue(3, 6000, 8000), text: { draft: 'Perhaps' } },
    confirmCue(createCue(4, 8000, 8200)),
  ];
  expect(buildChecklist(cues, context).map(({ cueIndex, category }) => [cueIndex, category])).toEqual([
    [1, 'doubtful'],
    [2, 'unchecked'],
    [3, 'draft'],
    [4, 'quality'],
  ]);
});
