import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  getConfirmedSpans,
  cueSchema,
  getCueSpan,
  toAlignmentCues,
  getCueText,
  isConfirmed,
  applyPredictions,
} from '../../src-shared/cue';
import { fixWarnings } from '../../src-shared/edits/fixes';
import { amendState, pushState, redoEdit, createHistory, undoEdit } from '../../src-shared/edits/history';
import { setSignerBox } from '../../src-shared/edits/signer-boxes';
import {
  insertEmptyCue,
  mergeCues,
  removeCues,
  findFreeSpan,
  splitCueById,
  swapWithNext,
  getNextCueId,
} from '../../src-shared/edits/structure';
import { wrapText } from '../../src-shared/edits/line-breaks';
import { replaceText, setText } from '../../src-shared/edits/text';
import * as timing from '../../src-shared/edits/timing';
import { QUALITY_PRESETS } from '../../src-shared/quality';
import { createCue, DURATION_MS, cueListArbitrary, PROPERTY_TEST_OPTIONS, sentenceArbitrary } from './cues';

const context = { rules: QUALITY_PRESETS.Amazon, frameMs: 40, durationMs: DURATION_MS };
const createIdSet = (...ids) => new Set(ids);
const joinCharacters = (cues) => cues.map(getCueText).join('').replace(/\s/g, '');

const EDITS = {
  drag: (cues, target, n) =>
    timing.setSpan(
      cues,
      target.id,
      timing.moveSpan(getCueSpan(target), ['start', 'end', 'both'][Math.abs(n) % 3], n, DURATION_MS),
    ),
  setEdge: (cues, target, n) =>
    timing.setSpan(
      cues,
      target.id,
      timing.setEdge(getCueSpan(target), n % 2 ? 'start' : 'end', Math.abs(n), DURATION_MS),
    ),
  accept: (cues, target) => timing.acceptCues(cues, createIdSet(target.id)),
  acceptAll: (cues) => timing.acceptCues(cues, createIdSet(...cues.map(({ id }) => id))),
  ripple: (cues, target, n) =>
    timing.shiftCues(cues, timing.getRippleIds(cues, createIdSet(target.id)), n, DURATION_MS),
  toPrior: (cues, target) => timing.resetToPrior(cues, createIdSet(target.id)),
  toPrediction: (cues, target) => timing.resetToPrediction(cues, createIdSet(target.id)),
  unsigned: (cues, target) => timing.markSigned(cues, createIdSet(target.id), false),
  split: (cues, target) => splitCueById(cues, target.id),
  merge: (cues, target, n) => mergeCues(cues, createIdSet(target.id, cues[Math.abs(n) % cues.length].id)),
  swap: (cues, target) => swapWithNext(cues, target.id),
  insert: (cues, _, n) => insertEmptyCue(cues, getNextCueId(cues), findFreeSpan(cues, n, DURATION_MS)),
  remove: (cues, target) => (cues.length > 1 ? removeCues(cues, createIdSet(target.id)) : cues),
  text: (cues, target, n) => setText(cues, target.id, `text ${n}`),
  fix: (cues, target) => fixWarnings(cues, createIdSet(target.id), context),
};
const createScriptArbitrary = (names = Object.keys(EDITS)) =>
  fc.array(fc.tuple(fc.constantFrom(...names), fc.nat(), fc.integer({ min: -DURATION_MS, max: DURATION_MS })), {
    maxLength: 25,
    size: 'max',
  });
const applyEdit = (cues, [name, targetIndex, n]) => EDITS[name](cues, cues[targetIndex % cues.length], n);

describe('any sequence of edits', () => {
  it('leaves valid cues with distinct ids inside the video', () =>
    fc.assert(
      fc.property(cueListArbitrary, createScriptArbitrary(), (start, script) => {
        const cues = script.reduce(applyEdit, start);
        expect(new Set(cues.map(({ id }) => id)).size).toBe(cues.length);
        for (const each of cues) {
          cueSchema.parse(each);
          expect(getCueSpan(each).start).toBeGreaterThanOrEqual(0);
          expect(getCueSpan(each).end).toBeLessThanOrEqual(DURATION_MS);
          if (each.edited) expect(each.edited.end).toBeGreaterThan(each.edited.start);
        }
      }),
      PROPERTY_TEST_OPTIONS,
    ));

  it('of times keeps every prior, and edited cues in the order of their times', () =>
    fc.assert(
      fc.property(
        cueListArbitrary,
        createScriptArbitrary(['drag', 'setEdge', 'accept', 'acceptAll', 'ripple', 'toPrior', 'swap']),
        (start, script) => {
          const cues = script.reduce(applyEdit, start);
          expect(cues.toSorted((a, b) => a.id - b.id).map(({ prior }) => prior)).toEqual(
            start.map(({ prior }) => prior),
          );
          const starts = cues.flatMap(({ edited }) => edited?.start ?? []);
          expect(starts).toEqual(starts.toSorted((a, b) => a - b));
        },
      ),
      PROPERTY_TEST_OPTIONS,
    ));

  it('that splits, merges and fixes loses no text', () =>
    fc.assert(
      fc.property(cueListArbitrary, createScriptArbitrary(['split', 'merge', 'fix']), (start, script) => {
        expect([...joinCharacters(script.reduce(applyEdit, start))].sort()).toEqual([...joinCharacters(start)].sort());
      }),
      PROPERTY_TEST_OPTIONS,
    ));

  it('is undone and redone step by step', () =>
    fc.assert(
      fc.property(cueListArbitrary, createScriptArbitrary(), (start, script) => {
        const states = [structuredClone(start)];
        let history = createHistory(start);
        for (const step of script) {
          history = pushState(history, step[0], applyEdit(history.present, step));
          states.push(structuredClone(history.present));
        }
        for (const state of states.toReversed().slice(1)) expect((history = undoEdit(history)).present).toEqual(state);
        for (const state of states.slice(1)) expect((history = redoEdit(history)).present).toEqual(state);
      }),
      PROPERTY_TEST_OPTIONS,
    ));
});

it('undoes an edit and the realignment added to it in one step', () => {
  expect(undoEdit(amendState(pushState(createHistory('opened'), 'Move', 'moved'), 'realigned')).present).toBe('opened');
});

it('divides all three spans in a split, and restores them in a merge', () => {
  const original = {
    ...createCue(0, 0, 4000, 'Good morning, everyone here'),
    predicted: { start: 1000, end: 3000, confidence: 0.4 },
    edited: { start: 2000, end: 6000 },
  };
  const halves = splitCueById([original], 0, { time: 3000 });
  expect(halves.map((half) => [half.prior.end, half.predicted.end, half.edited.end])).toEqual([
    [1000, 1500, 3000],
    [4000, 3000, 6000],
  ]);
  expect(halves.map(getCueText)).toEqual(['Good morning,', 'everyone here']);
  const { text, ...spans } = original;
  expect(mergeCues(halves, createIdSet(0, 1))).toMatchObject([spans]);
});

it('splits text that has no spaces between words', () => {
  const texts = splitCueById([createCue(0, 0, 4000, '今日はとても良い天気ですね')], 0).map(getCueText);
  expect(texts.join('')).toBe('今日はとても良い天気ですね');
  expect(texts[1].length).toBeGreaterThan(3);
});

it('swaps two cues within the time that they covered', () => {
  const swapped = swapWithNext([createCue(0, 0, 1000, 'a'), createCue(1, 1500, 4500, 'b')], 0);
  expect(swapped.map((each) => [getCueText(each), each.edited])).toEqual([
    ['b', { start: 0, end: 3000 }],
    ['a', { start: 3500, end: 4500 }],
  ]);
});

it('does not count shifted cues as confirmed, but keeps them fixed', () => {
  const cues = timing.acceptCues(
    timing.shiftCues([createCue(0, 0, 900), createCue(1, 1000, 2000)], createIdSet(0, 1), 500, DURATION_MS),
    createIdSet(1),
  );
  expect(getConfirmedSpans(cues)).toEqual([undefined, { start: 1500, end: 2500 }]);
  expect(toAlignmentCues(cues)[0].fixed).toEqual({ start: 500, end: 1400 });
});

it('never lets a prediction replace what the user set', () => {
  const cues = timing.setSpan([createCue(0, 0, 900), createCue(1, 1000, 2000)], 0, { start: 5, end: 800 });
  const predicted = { start: 3000, end: 4000, confidence: 1 };
  const aligned = applyPredictions(cues, new Map([0, 1].map((id) => [id, predicted])));
  expect(aligned).toEqual([cues[0], { ...cues[1], predicted }]);
  expect(aligned.map(isConfirmed)).toEqual([true, false]);
});

it('finds and replaces plain text, across a line break too', () => {
  const cues = [createCue(0, 0, 900, 'It costs (5.00)\nDollars')];
  const replaced = replaceText(cues, createIdSet(0), { text: '(5.00) dollars', matchCase: false }, '$& $1');
  expect(replaced[0].text).toEqual({ prior: 'It costs (5.00)\nDollars', edited: 'It costs $& $1' });
  expect(replaceText(cues, createIdSet(0), { text: 'dollars', matchCase: true }, 'x')[0]).toBe(cues[0]);
});

it('rewraps to lines that fit and keeps every word', () =>
  fc.assert(
    fc.property(sentenceArbitrary, fc.integer({ min: 14, max: 60 }), (text, width) => {
      const wrapped = wrapText(text, width);
      expect(wrapped.split(/\s/)).toEqual(text.split(/\s/));
      for (const line of wrapped.split('\n')) expect(line.length).toBeLessThanOrEqual(width);
    }),
    PROPERTY_TEST_OPTIONS,
  ));

it('trims the signer boxes that overlap a new one', () => {
  const [left, right] = [0, 0.5].map((x) => ({ x, y: 0, width: 0.5, height: 1 }));
  const boxes = setSignerBox([{ start: 0, end: 9000, box: left }], { start: 3000, end: 6000 }, right);
  expect(boxes.map(({ start, end, box }) => [start, end, box.x])).toEqual([
    [0, 3000, 0],
    [3000, 6000, 0.5],
    [6000, 9000, 0],
  ]);
  expect(setSignerBox(boxes, { start: 0, end: 9000 })).toEqual([]);
});
