import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  cueSchema,
  getCueSpan,
  toAlignmentCues,
  getCueText,
  getDraftConfidence,
  isBlank,
  isChecked,
  isDraft,
  isUnsigned,
  getUserText,
  applyPredictions,
} from '../../src-shared/cue';
import { acceptDrafts, discardDrafts, selectHypothesis } from '../../src-shared/edits/drafts';
import { fixWarnings } from '../../src-shared/edits/fixes';
import { amendSinceJob, pushState, redoEdit, createHistory, undoEdit } from '../../src-shared/edits/history';
import { createDraftApplier, createDraftScope } from '../../src-shared/edits/apply-drafts';
import { insertEmptyCue, mergeCues, splitCueById } from '../../src-shared/edits/structure';
import { replaceText, setText } from '../../src-shared/edits/text';
import { acceptCues, setSpan } from '../../src-shared/edits/timing';
import { toExportCues, createProject } from '../../src-shared/project';
import { QUALITY_PRESETS, getCueWarnings } from '../../src-shared/quality';
import { isLowConfidenceCue } from '../../src-shared/review';
import { createCue, DURATION_MS, PROPERTY_TEST_OPTIONS, sentenceArbitrary } from './cues';

const rules = QUALITY_PRESETS.Signing;
const createIdSet = (...ids) => new Set(ids);
const createTranslation = (text, confidence = 0.9, ...alternatives) => ({ text, confidence, alternatives });
const createPhrase = (start, end, translation, latestEnd = end) => ({
  start,
  end,
  translation,
  found: { confidence: 0.8, latestEnd },
  isIdle: false,
  hints: [],
});
const createDraftForCue = (sourceCue, translation) => ({
  id: sourceCue.id,
  ...getCueSpan(sourceCue),
  translation,
  isIdle: false,
  hints: [],
});
const createIdAllocator = (id) => () => id++;
const applyDrafts = (cues, ...drafts) => createDraftApplier(drafts, rules, createIdAllocator(100))(cues);
const getExportedTexts = (cues, drafts) => toExportCues(cues, drafts).map(({ text, taggedText }) => taggedText ?? text);
const getSortedCharacters = (texts) => [...texts.join('').replace(/\s/g, '')].sort();

describe('caption segmentation', () => {
  it('cuts long text at its clauses and divides the duration', () => {
    const text =
      'First we wash the leaves in cold water, so that they keep their colour. Then we dry them, and press them flat under a heavy book.';
    const cues = applyDrafts(
      [],
      createPhrase(1000, 10_000, createTranslation(text, 0.9, text.replace('heavy', 'big'))),
    );
    expect(cues.map(getCueText)).toEqual([
      'First we wash the leaves in cold water,\nso that they keep their colour.',
      'Then we dry them,\nand press them flat under a heavy book.',
    ]);
    expect(cues.map(({ predicted }) => [predicted.start, predicted.end])).toEqual([
      [1000, 5992],
      [5992, 10_000],
    ]);
    expect(cues.map(({ translation }) => translation.choices.length)).toEqual([1, 2]);
  });

  it('extends a cue to its reading time, up to latestEnd', () => {
    const translation = createTranslation('Fifty characters take two whole seconds to be read');
    const getEndTime = (latestEnd) => getCueSpan(applyDrafts([], createPhrase(0, 1000, translation, latestEnd))[0]).end;
    expect([9000, 1500].map(getEndTime)).toEqual([2000, 1500]);
  });

  it('cuts and wraps text that has no spaces', () => {
    const text = '今日はとても良い天気ですね。'.repeat(9);
    const texts = getExportedTexts(applyDrafts([], createPhrase(0, 9000, createTranslation(text, 0.1))), 'include');
    expect(texts).toHaveLength(2);
    for (const segment of texts) expect(segment).toMatch(/^\[\?\] 今.{1,37}\n.{1,41}。$/);
  });

  it('keeps every word, and breaks no rule in the written file where there is time', () =>
    fc.assert(
      fc.property(
        sentenceArbitrary,
        fc.constantFrom(0.1, 0.9),
        fc.constantFrom(rules, QUALITY_PRESETS.Arte),
        (text, confidence, rules) => {
          const cues = createDraftApplier(
            [createPhrase(0, 100 * text.length, createTranslation(text, confidence), DURATION_MS)],
            rules,
            createIdAllocator(0),
          )([]);
          expect(cues.map(getCueText).join(' ').split(/\s/)).toEqual(text.split(' '));
          const written = toExportCues(cues, 'include').map(({ start, end, text }, id) =>
            createCue(id, start, end, text),
          );
          const context = { rules: { ...rules, gapFrames: 0 }, frameMs: 40, durationMs: DURATION_MS };
          expect(written.flatMap((_, index) => getCueWarnings(written, index, context))).toEqual([]);
        },
      ),
      PROPERTY_TEST_OPTIONS,
    ));
});

describe('an arriving draft', () => {
  it("overrides the file's text, but not the user's", () => {
    const cues = setText([createCue(0, 0, 2000, 'File'), createCue(1, 2000, 4000, 'File')], 1, 'Mine');
    const drafted = applyDrafts(cues, ...cues.map((each) => createDraftForCue(each, createTranslation('Machine'))));
    expect(drafted.map(getCueText)).toEqual(['Machine', 'Mine']);
    expect(getExportedTexts(drafted)).toEqual(['File', 'Mine']);
    expect(toAlignmentCues(drafted).map(({ text }) => text)).toEqual(['File', 'Mine']);
  });

  it('is dropped if its cue has moved, or it overlaps another cue', () => {
    const before = createCue(0, 0, 2000);
    const cues = insertEmptyCue(setSpan([before], 0, { start: 0, end: 2500 }), 1, { start: 5500, end: 7000 });
    const placed = applyDrafts(
      cues,
      createDraftForCue(before, createTranslation('Stale')),
      createPhrase(3000, 4000, createTranslation('Free')),
      createPhrase(5000, 6000, createTranslation('Taken')),
    );
    expect(placed.map(getCueText)).toEqual(['Hello', 'Free', '']);
  });

  it('splits a blank phrase for long text, unless the user has set its times', () => {
    const blanks = createDraftApplier([createPhrase(0, 9000)], rules, createIdAllocator(0))([]);
    const drafted = {
      ...createDraftForCue(blanks[0], createTranslation('Many words here. '.repeat(7))),
      ...createDraftScope(blanks).cues[0],
    };
    expect(applyDrafts(blanks, drafted).map(({ id }) => id)).toEqual([0, 100]);
    expect(applyDrafts(acceptCues(blanks, createIdSet(0)), drafted)).toMatchObject([
      { edited: { start: 0, end: 9000 } },
    ]);
  });

  it('is removed if the signer is idle', () => {
    const [drafted] = applyDrafts(
      [createCue(0, 0, 2000)],
      createDraftForCue(createCue(0, 0, 2000), createTranslation('Machine')),
    );
    expect(applyDrafts([drafted], { ...createDraftForCue(drafted), isIdle: true })).toEqual([createCue(0, 0, 2000)]);
  });

  it('survives undo of later edits, but not of its job', () => {
    const add = (text) => (state) => [...state, text];
    let history = pushState(pushState(createHistory([]), 'Translate', ['first'], 7), 'Typing', ['first', 'typed']);
    history = amendSinceJob(history, 7, add('second'));
    expect(undoEdit(history).present).toEqual(['first', 'second']);
    expect(redoEdit(amendSinceJob(undoEdit(history), 7, add('third'))).present).toEqual([
      'first',
      'typed',
      'second',
      'third',
    ]);
    expect(undoEdit(undoEdit(history)).present).toEqual([]);
    expect(amendSinceJob(undoEdit(undoEdit(history)), 7, add('late'))).toBeUndefined();
  });
});

describe('a draft', () => {
  const drafts = applyDrafts(
    [],
    createPhrase(0, 3000, createTranslation('A red car', 0.9, 'A red cat')),
    createPhrase(4000, 6000, createTranslation('Perhaps', 0.2)),
    {
      ...createPhrase(7000, 9000),
      hints: [{ word: 'BOOK', start: 7200, end: 7600 }],
    },
  );

  it('is exported only on request, with a marker if it is low-confidence or blank', () => {
    expect(getExportedTexts(drafts)).toEqual([]);
    expect(getExportedTexts(drafts, 'include')).toEqual(['A red car', '[?] Perhaps', '[ASL signs seen: BOOK]']);
    expect(drafts.map(isLowConfidenceCue)).toEqual([false, true, false]);
    expect(drafts.some(isUnsigned)).toBe(false);
  });

  it('is a draft again when its file is opened', () => {
    const subtitles = { source: { name: 'talk.draft.srt' }, cues: toExportCues(drafts, 'include') };
    const { cues } = createProject({}, { subtitles });
    expect(cues.map(getUserText)).toEqual([undefined, undefined, undefined]);
    expect(getExportedTexts(cues, 'include')).toEqual(getExportedTexts(drafts, 'include'));
  });

  it('keeps the text of its file as a hypothesis, however often it is translated again', () => {
    const subtitles = { source: { name: 'talk.draft.srt' }, cues: [{ start: 0, end: 2000, text: 'Typed elsewhere' }] };
    const retranslate = (cues, text) => applyDrafts(cues, createDraftForCue(cues[0], createTranslation(text)));
    const cues = ['One', 'Two'].reduce(retranslate, createProject({}, { subtitles }).cues);
    expect(cues[0].translation.choices).toEqual(['Two', 'Typed elsewhere']);
  });

  it('is checked only when its text and its span are accepted', () => {
    const all = createIdSet(100, 101, 102);
    expect(acceptCues(drafts, all).some(isChecked)).toBe(false);
    const accepted = acceptCues(acceptDrafts(drafts, all), all);
    expect(accepted.map(isChecked)).toEqual([true, true, false]);
    expect(getExportedTexts(setText(setText(accepted, 100, 'A red ca'), 100, 'A red car'))).toEqual([
      'A red car',
      'Perhaps',
    ]);
  });

  it("has lower confidence as an alternative, and retains the user's text", () => {
    const picked = selectHypothesis(setText(drafts, 100, 'Mine'), 100, 1);
    expect([getCueText(picked[0]), getUserText(picked[0])]).toEqual(['A red cat', 'Mine']);
    expect(getDraftConfidence(picked[0])).toBeCloseTo(0.1);
    const discarded = discardDrafts(picked, createIdSet(100, 101));
    expect([getCueText(discarded[0]), isDraft(discarded[0]), isBlank(discarded[1])]).toEqual(['Mine', false, true]);
  });

  it('keeps its detected span when the cues are aligned', () => {
    expect(applyPredictions(drafts, new Map([[100, { start: 500, end: 900, confidence: 1 }]]))).toEqual(drafts);
  });

  it('splits and merges its alternatives', () => {
    const halves = splitCueById(drafts, 100, { character: 2 });
    expect(halves.slice(0, 2).map(({ translation }) => translation.choices)).toEqual([
      ['A', 'A'],
      ['red car', 'red cat'],
    ]);
    expect(mergeCues(drafts, createIdSet(100, 101))[0].translation).toEqual({
      choices: ['A red car\nPerhaps', 'A red cat\nPerhaps'],
      confidence: 0.2,
    });
  });

  it("never becomes checked text by an edit that does not accept it, and loses none of the user's text", async () => {
    const context = { rules: QUALITY_PRESETS.Amazon, frameMs: 40, durationMs: DURATION_MS };
    const edits = [
      (cues, { id }) => splitCueById(cues, id),
      (cues, { id }) => mergeCues(cues, createIdSet(id, cues[0].id)),
      (cues, { id }) => fixWarnings(cues, createIdSet(id), context),
      (cues, { id }) => replaceText(cues, createIdSet(id), { text: 'xx', matchCase: true }, 'xxx'),
      (cues, { id }) => selectHypothesis(cues, id, 1),
      (cues, { id }) => discardDrafts(cues, createIdSet(id)),
      (cues, { id }) => acceptCues(cues, createIdSet(id)),
    ];
    const kinds = fc.array(fc.tuple(fc.constantFrom('found', 'file', 'typed', 'plain'), sentenceArbitrary), {
      minLength: 1,
      maxLength: 5,
    });
    const scripts = fc.array(fc.tuple(fc.constantFrom(...edits), fc.nat()), { maxLength: 10 });
    await fc.assert(
      fc.property(kinds, scripts, (rows, script) => {
        const start = rows.flatMap(([kind, text], id) => {
          const translation = createTranslation('xx xx, xx '.repeat(id + 3).trim(), 0.6, 'xx xx');
          const sourceCue = createCue(id, 9000 * id, 9000 * id + 8000, text);
          if (kind === 'found')
            return createDraftApplier(
              [createPhrase(sourceCue.prior.start, sourceCue.prior.end, translation)],
              rules,
              createIdAllocator(id),
            )([]);
          if (kind === 'plain') return sourceCue;
          return applyDrafts(
            kind === 'typed' ? setText([sourceCue], id, `${text}!`) : [sourceCue],
            createDraftForCue(sourceCue, translation),
          );
        });
        const cues = script.reduce((cues, [edit, targetIndex]) => edit(cues, cues[targetIndex % cues.length]), start);
        for (const each of cues) cueSchema.parse(each);
        expect(getSortedCharacters(getExportedTexts(cues))).toEqual(getSortedCharacters(getExportedTexts(start)));
      }),
      PROPERTY_TEST_OPTIONS,
    );
  });
});
