import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SeededRandom } from '../../src-shared/random';
import { matchSentencesToWords } from '../../src-main/speech/match-sentences';
import { createTimedWords } from '../support/timed-words';

const getSpokenTexts = (sentences, words) =>
  matchSentencesToWords(sentences, words).map(
    (match) =>
      match &&
      words
        .filter(({ start, end }) => end > match.start && start < match.end)
        .map(({ text }) => text)
        .join('')
        .trim(),
  );

test('ignores case, accents, punctuation and misspellings', () => {
  const words = createTimedWords('yo soy patrizia barreto y como esta en el dia de hoy');
  expect(getSpokenTexts(['Yo soy Patricia Barreto.', '¿Y cómo están el día de hoy?'], words)).toEqual([
    'yo soy patrizia barreto',
    'y como esta en el dia de hoy',
  ]);
});

test('skips an ad-lib, and finds no time for a cut line or for a line without words', () => {
  const words = createTimedWords(
    'welcome to the programme | oh my the cat is on the desk | today we bake bread | goodbye',
  );
  const sentences = [
    'Welcome to the programme.',
    'Today we bake bread.',
    'First, the weather in the north.',
    '…',
    'Goodbye!',
  ];
  expect(getSpokenTexts(sentences, words)).toEqual([
    'welcome to the programme',
    'today we bake bread',
    undefined,
    undefined,
    'goodbye',
  ]);
});

test('extends a sentence over misrecognised edge words, and fills one misrecognised sentence', () => {
  const words = createTimedWords('42 people came to the meeting | eggs ray ted | we all went home at 9');
  const sentences = ['Fortytwo people came to the meeting.', 'Nobody knew why.', 'We all went home at nine.'];
  expect(getSpokenTexts(sentences, words)).toEqual([
    '42 people came to the meeting',
    'eggs ray ted',
    'we all went home at 9',
  ]);
  expect(matchSentencesToWords(sentences, words)[1].matchRatio).toBe(0);
});

test('matches a script without spaces by characters', () => {
  const words = ['今日', 'は晴', 'れです', '明日は', '雨です'].map((text, i) => ({
    text,
    start: 600 * i,
    end: 600 * (i + 1),
  }));
  expect(matchSentencesToWords(['今日は晴れです。', '明日は雨です。'], words)).toMatchObject([
    { start: 0, end: 1800 },
    { start: 1800, end: 3000 },
  ]);
});

test('matches a repeated line, which has no unique n-gram, in order', () => {
  const sentences = Array(300).fill('Row your boat.');
  const matches = matchSentencesToWords(sentences, createTimedWords(sentences.join(' ')));
  expect(matches.map(({ start }) => start)).toEqual(sentences.map((_, index) => 900 * index));
});

test('times two hours with 25% wrong words, ad-libs and cut lines', () => {
  const random = new SeededRandom(1);
  const createWord = () =>
    Array.from({ length: 2 + random.nextInt(6) }, () => 'aeioubdklmnprst'[random.nextInt(15)]).join('');
  const vocabulary = Array.from({ length: 3000 }, createWord);
  const drawWords = (count) =>
    Array.from({ length: count }, () => vocabulary[Math.floor(3000 ** random.uniform(0, 1)) - 1]);
  const script = Array.from({ length: 2000 }, () => drawWords(5 + random.nextInt(12)));
  const spoken = [];
  const firstIndexes = script.map((sentence, index) => {
    if (index === 700) spoken.push(...drawWords(1500), '|');
    if (random.nextBoolean(0.05)) spoken.push(...drawWords(20), '|');
    if (random.nextBoolean(0.05) || (index > 1200 && index < 1300)) return undefined;
    const firstIndex = spoken.filter((word) => word !== '|').length;
    spoken.push(...sentence.map((word) => (random.nextBoolean(0.25) ? drawWords(1)[0] : word)), '|');
    return firstIndex;
  });
  const words = createTimedWords(spoken.join(' '));
  const matches = matchSentencesToWords(
    script.map((sentence) => sentence.join(' ')),
    words,
  );
  const isCorrect = (match, index) =>
    firstIndexes[index] === undefined ? !match : Math.abs(match?.start - words[firstIndexes[index]].start) <= 300;
  expect(matches.filter(isCorrect).length / script.length).toBeGreaterThan(0.95);
});

test('gives ordered, disjoint spans for any input', async () => {
  const text = fc
    .array(fc.constantFrom('a', 'the', 'cat', 'cats', 'sat', '|', '猫', '?'), { maxLength: 12 })
    .map((words) => words.join(' '));
  await fc.assert(
    fc.property(fc.array(text, { maxLength: 8 }), fc.array(text, { maxLength: 8 }), (sentences, speech) => {
      const matches = matchSentencesToWords(sentences, createTimedWords(speech.join(' ')));
      expect(matches).toHaveLength(sentences.length);
      const edges = matches.flatMap((match) => (match ? [match.start, match.end] : []));
      expect(edges).toEqual(edges.toSorted((a, b) => a - b));
    }),
    { seed: 1, numRuns: 300 },
  );
});
