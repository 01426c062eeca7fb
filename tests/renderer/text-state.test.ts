import { expect, test, vi } from 'vitest';
import { CaptionState } from '../../src-renderer/cues/caption-state.svelte';
import { insertTagRuns, markMisspellings } from '../../src-renderer/cues/display-runs';
import { SpellChecker } from '../../src-renderer/cues/spell-checker.svelte';
import { SpellingReview } from '../../src-renderer/cues/spelling-review.svelte';
import { TimeDisplay } from '../../src-renderer/cues/time-display';
import { isDraft } from '../../src-shared/cue';
import { mergeCues } from '../../src-shared/edits/structure';
import { FrameIndex } from '../../src-shared/frame-index';
import { parseStyleTags } from '../../src-shared/style-tags';
import { createCue } from '../shared/cues';

function createState(cues, styles = new Map()) {
  const document = {
    state: { cues },
    get cues() {
      return this.state.cues;
    },
    applyChange: (_label, changes) => (document.state = { ...document.state, ...changes }),
  };
  const api = {
    getSourceDetails: async () => ({ styles, tiers: [] }),
    detectLanguage: vi.fn(async () => 'en'),
    findMisspelledWords: vi.fn(async (language, words) =>
      language === 'en' ? words.filter((word) => /teh|zed/i.test(word)) : undefined,
    ),
  };
  return { document, api, captions: new CaptionState(document, api), checker: new SpellChecker(api, () => ['zed']) };
}

test('a language needs a main language, is shown when added, and leaves no text when removed', async () => {
  const { document, api, captions } = createState([createCue(0, 0, 1000)]);
  expect(() => captions.addLanguage('es')).toThrow('main text first');
  await captions.detectMainLanguage();
  await captions.detectMainLanguage();
  expect([api.detectLanguage.mock.calls.length, document.state.language]).toEqual([1, undefined]);
  expect(() => captions.addLanguage('en')).toThrow('English is the language of the main text');

  captions.addLanguage('es', new Map([[0, { text: 'Hola' }]]));
  captions.addLanguage('fr');
  captions.isEditingShown = true;
  expect([document.state.language, captions.languages, captions.activeField]).toEqual(['en', ['en', 'es', 'fr'], 'fr']);
  captions.removeLanguage('fr');
  expect(captions.activeField).toBe('es');
  captions.removeLanguage('es');
  expect([captions.activeField, document.cues[0].captions]).toEqual([undefined, undefined]);
});

test("a merge keeps the styles of every part's source", async () => {
  const styles = new Map([[1, { lines: [[{ text: 'Two', style: { italic: true } }]] }]]);
  const { captions } = createState([createCue(0, 0, 1000, 'One'), createCue(1, 1000, 2000, 'Two')], styles);
  await captions.loadSourceDetails();
  const ids = new Set([0, 1]);
  expect(captions.getMarkup(mergeCues(captions.inlineStyles(ids), ids)[0], undefined)).toBe('One\n<i>Two</i>');
});

test('each word is checked once, and personal words and numbers pass', async () => {
  const { api, checker } = createState([]);
  const text = "Zed's teh 2teh teh";
  expect(checker.getMisspellings(text, 'en')).toEqual([]);
  await checker.checkTexts([text], 'en');
  expect(checker.getMisspellings(text, 'en').map(({ start }) => start)).toEqual([6, 15]);
  expect(api.findMisspelledWords.mock.calls).toEqual([['en', ["Zed's", 'teh']]]);
  await checker.checkTexts(['hola'], 'es');
  expect([...checker.languagesWithoutDictionary]).toEqual(['es']);
});

test('a review starts at the caret, keeps styles, and leaves a draft a draft', async () => {
  const { document, captions, checker } = createState([
    { ...createCue(0, 0, 1000), text: { draft: 'teh end' } },
    { ...createCue(1, 1000, 2000), text: { edited: 'teh <i>teh cat</i>' } },
  ]);
  captions.setMainLanguage('en');
  const review = new SpellingReview(document, captions, checker, { cueIndex: 1, field: undefined, offset: 5 });
  await review.checkAllCues();
  expect(review.misspellings.map(({ cue, start }) => [cue.id, start])).toEqual([
    [1, 4],
    [1, 0],
    [0, 0],
  ]);
  review.replaceWords(review.misspellings, 'their');
  expect(document.cues.map((cue) => [captions.getMarkup(cue, undefined), isDraft(cue)])).toEqual([
    ['their end', true],
    ['their <i>their cat</i>', false],
  ]);
});

test('the runs behind a text box add up to its text', () => {
  const markup = 'a <b>te</b>h\n<i><u>x';
  const runs = insertTagRuns(markMisspellings(parseStyleTags(markup), [{ start: 2, end: 5 }]), markup);
  expect(runs.map(({ text }) => text).join('')).toBe(markup);
  expect(runs.filter(({ isMisspelled }) => isMisspelled).map(({ text }) => text)).toEqual(['te', 'h']);
});

test.each([
  ['seconds', 25, undefined, 62_480, '1:02.480'],
  ['frames', 25, undefined, 62_480, '1562'],
  ['timecode', 25, '10:00:00:00', 62_480, '10:01:02:12'],
  ['timecode', 30_000 / 1001, undefined, 60_060, '00:01:00;02'],
  ['timecode', 30_000 / 1001, '00:00:00:00', 60_060, '00:01:00:00'],
])('%s at %d fps from %s are shown and read back', (format, fps, timecode, ms, expected) => {
  const player = { frameMs: 1000 / fps, frames: FrameIndex.fromFrameRate(fps, 100_000), videoInfo: { timecode } };
  const display = new TimeDisplay(player, () => format);
  expect([display.formatTime(ms), display.parseTime(expected)]).toEqual([expected, ms]);
  expect(display.parseTime('10:00:00:75')).toBeUndefined();
});
