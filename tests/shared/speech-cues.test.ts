import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { isDraft } from '../../src-shared/cue';
import { insertSpeechDrafts, segmentSpeech } from '../../src-shared/edits/speech-cues';
import { getLayoutWarning, QUALITY_PRESETS } from '../../src-shared/quality';
import { joinWords } from '../../src-shared/speech';
import { createTimedWords } from '../support/timed-words';

const createContext = (rules = QUALITY_PRESETS.Signing) => ({ rules, frameMs: 40, durationMs: 1e7 });

it('ends a cue at a sentence or a long pause, but not at an abbreviation', () => {
  const words = createTimedWords('We all thank Dr. Lee today. She said that | | it works well');
  expect(segmentSpeech(words, createContext())).toEqual([
    { text: 'We all thank Dr. Lee today.', start: 0, end: 1800 },
    { text: 'She said that', start: 1800, end: 2700 },
    { text: 'it works well', start: 4700, end: 5600 },
  ]);
});

it('joins a sentence that is too short to read with the next, or else extends it into the pause', () => {
  expect(segmentSpeech(createTimedWords('Ready? Here we go. Stop! | Now we rest.'), createContext())).toMatchObject([
    { text: 'Ready? Here we go.' },
    { text: 'Stop!', start: 1200, end: 1200 + 833 },
    { text: 'Now we rest.' },
  ]);
});

it('splits a long sentence at a comma, at the times of its words', () => {
  const first = 'When the seeds have soaked in a jar for a whole night,';
  const cues = segmentSpeech(
    createTimedWords(`${first} | cover them with a cloth and pour off the water.`),
    createContext(),
  );
  expect(cues.map(({ start, end }) => [start, end])).toEqual([
    [0, 3600],
    [4600, 7600],
  ]);
});

it('keeps every word, in disjoint cues that fit their lines', async () => {
  const word = fc.constantFrom('a', 'sentence.', 'comma,', 'extraordinarily', 'Why?', '|', 'Dr.');
  await fc.assert(
    fc.property(
      fc.array(word, { maxLength: 150 }),
      fc.constantFrom(...Object.values(QUALITY_PRESETS)),
      (texts, rules) => {
        const words = texts.length > 0 ? createTimedWords(texts.join(' ')) : [];
        const cues = segmentSpeech(words, createContext(rules));
        expect(cues.map(({ text }) => text.replaceAll('\n', ' ')).join(' ')).toBe(joinWords(words));
        cues.forEach(({ start, end, text }, index) => {
          expect(start).toBeGreaterThanOrEqual(cues[index - 1]?.end ?? 0);
          expect(end).toBeGreaterThan(start);
          expect(getLayoutWarning({ text: { prior: text } }, rules)).toBeUndefined();
        });
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});

it('inserts drafts only where no cue has the speech time', () => {
  const existing = {
    id: 0,
    prior: { start: 1000, end: 2000 },
    edited: { start: 2500, end: 3500 },
    text: { edited: 'Typed' },
  };
  const transcribed = [0, 1000, 2000].map((start) => ({ start, end: start + 900, text: `At ${start}` }));
  let nextId = 1;
  const cues = insertSpeechDrafts([existing], transcribed, () => nextId++);
  expect(cues.map(isDraft)).toEqual([true, false, true]);
  expect(cues[1]).toBe(existing);
  expect(cues[2]).toEqual({ id: 2, prior: { start: 2000, end: 2900 }, text: { draft: 'At 2000' } });
});
