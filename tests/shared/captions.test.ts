import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getCaptionText, setCaption } from '../../src-shared/captions';
import { fixWarnings } from '../../src-shared/edits/fixes';
import { applyCaptions, matchCaptionsByTime } from '../../src-shared/edits/match-captions';
import { matchScriptLines } from '../../src-shared/edits/match-script';
import { getNextCueId, insertEmptyCue, mergeCues, splitCueById } from '../../src-shared/edits/structure';
import { getLanguagePath, getTextDirection } from '../../src-shared/languages';
import { getMinProjectVersion } from '../../src-shared/project';
import { getCueWarnings, QUALITY_PRESETS } from '../../src-shared/quality';
import { createCue, cueListArbitrary, DURATION_MS, PROPERTY_TEST_OPTIONS } from './cues';

const CONTEXT = { rules: QUALITY_PRESETS.Signing, frameMs: 40, durationMs: DURATION_MS, language: 'en' };
const SPANISH = 'Mi abuela preparaba una receta tradicional, con los mejores tomates de su jardín.';
const CUES = [
  createCue(0, 0, 2000, 'We walked home,'),
  createCue(1, 2000, 4000, 'and it rained.'),
  createCue(2, 6000, 8000, 'Good night.'),
];
const listCaptions = (cues) => cues.map((cue) => cue.captions?.es);
const listWords = (cues) => cues.flatMap((cue) => getCaptionText(cue, 'es').match(/\S+/g) ?? []);

test('splits, merges, insertions and fixes keep every word of a caption in order', () =>
  fc.assert(
    fc.property(cueListArbitrary, fc.array(fc.tuple(fc.nat(3), fc.nat()), { maxLength: 6 }), (original, steps) => {
      let cues = original.map((cue) => setCaption(cue, 'es', { text: `${cue.id} ${SPANISH}` }));
      const expected = listWords(cues);
      for (const [kind, seed] of steps) {
        const index = seed % cues.length;
        const { id } = cues[index];
        cues = [
          () => splitCueById(cues, id),
          () => mergeCues(cues, new Set([id, cues[index + 1]?.id])),
          () => insertEmptyCue(cues, getNextCueId(cues), { start: 190_000, end: 191_000 }),
          () => fixWarnings(cues, new Set([id]), CONTEXT, 'lines'),
        ][kind]();
      }
      expect(listWords(cues)).toEqual(expected);
    }),
    { ...PROPERTY_TEST_OPTIONS, numRuns: 30 },
  ));

test('a split keeps styles and the draft mark, and follows the caret of a caption', () => {
  const cue = setCaption(createCue(0, 0, 4000, 'We walked home, and it rained.'), 'es', {
    text: '<i>Volvimos a casa, y llovió.</i>',
    draft: true,
  });
  const halves = splitCueById([cue], 0);
  expect(listCaptions(halves)).toEqual([
    { text: '<i>Volvimos a casa,</i>', draft: true },
    { text: '<i>y llovió.</i>', draft: true },
  ]);
  expect(mergeCues([setCaption(halves[0], 'es', { text: '<b>Uno' }), halves[1]], new Set([0, 1]))[0].captions).toEqual({
    es: { text: '<b>Uno</b>\n<i>y llovió.</i>', draft: true },
  });
  expect(splitCueById([cue], 0, { character: 12, captionLanguage: 'es' })[0].captions.es.text).toBe('<i>Volvimos</i>');
});

test('a caption is held to the quality rules, and Fix rewraps it', () => {
  const cues = [setCaption(createCue(0, 0, 9000), 'es', { text: SPANISH })];
  expect(getCueWarnings(cues, 0, CONTEXT)).toEqual([{ violation: 'lines', message: 'Line too long: 81 of 42 (es)' }]);
  const fixed = fixWarnings(
    cues.map((cue) => ({ ...cue, text: { prior: 'My grandmother cooked, with tomatoes.' } })),
    new Set([0]),
    CONTEXT,
  );
  expect(fixed.flatMap((_, index) => getCueWarnings(fixed, index, CONTEXT))).toEqual([]);
});

test('subtitles are matched on the speech times or the signing times, whichever they have', () => {
  const aligned = CUES.map((cue) => ({ ...cue, edited: { start: cue.prior.start + 2000, end: cue.prior.end + 2000 } }));
  for (const lane of ['prior', 'edited']) {
    const timed = aligned.map((cue) => ({ start: cue[lane].start + 40, end: cue[lane].end, text: `Texto ${cue.id}` }));
    expect([...matchCaptionsByTime(aligned, timed, 'es')]).toEqual(
      [0, 1, 2].map((index) => [index, { text: `Texto ${index}` }]),
    );
  }
});

test('divided and stray subtitles become drafts, which never replace checked text', () => {
  const timed = [
    { start: 0, end: 4000, text: 'Volvimos a casa, y llovió mucho.' },
    { start: 9000, end: 9500, text: 'Buenas noches.' },
  ];
  const matched = matchCaptionsByTime(CUES, timed, 'es');
  expect(listCaptions(applyCaptions(CUES, 'es', matched))).toEqual(
    ['Volvimos a casa,', 'y llovió mucho.', 'Buenas noches.'].map((text) => ({ text, draft: true })),
  );
  expect(listCaptions(applyCaptions([setCaption(CUES[0], 'es', { text: 'Mío' })], 'es', matched))).toEqual([
    { text: 'Mío' },
  ]);
});

test('a script is paired line by line, or else by its sentences as drafts', () => {
  expect([...matchScriptLines(CUES, ['Uno', 'Dos', 'Tres'], 'es').values()]).toEqual([
    { text: 'Uno' },
    { text: 'Dos' },
    { text: 'Tres' },
  ]);
  expect([...matchScriptLines(CUES, ['Volvimos a casa, y llovió mucho. Buenas noches.'], 'es').values()]).toEqual(
    ['Volvimos a casa,', 'y llovió mucho.', 'Buenas noches.'].map((text) => ({ text, draft: true })),
  );
  const manyLines = Array.from({ length: 400 }, (_, index) => `Frase ${index}.`);
  expect(listWords(applyCaptions(CUES, 'es', matchScriptLines(CUES, manyLines, 'es'))).join(' ')).toBe(
    manyLines.join(' '),
  );
});

test('only a project that uses the new fields needs version 3', () => {
  expect(getMinProjectVersion({ cues: CUES, extraLanguages: [] })).toBe(1);
  for (const fields of [
    { captions: { es: { text: 'a' } } },
    { position: 8 },
    { speaker: '' },
    { replacesStyles: true },
  ])
    expect(getMinProjectVersion({ cues: [{ ...CUES[0], ...fields }] })).toBe(3);
  expect(getMinProjectVersion({ cues: CUES, language: 'en' })).toBe(3);
});

test('direction follows the language, and a language file keeps its draft name', () => {
  expect(getTextDirection('Microsoft Windows חדש', 'he')).toBe('rtl');
  expect(getTextDirection('BBC שידרה את התוכנית')).toBe('rtl');
  expect(getTextDirection('שלום means peace', 'en')).toBe('ltr');
  expect(['a.b/talk.srt', 'talk.draft.vtt'].map((path) => getLanguagePath(path, 'es'))).toEqual([
    'a.b/talk.es.srt',
    'talk.es.draft.vtt',
  ]);
});
