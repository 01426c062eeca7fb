import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isEnglish, segmentWords } from '../../../src-main/encoders/text/language';
import { toSignLikeWords as toWords } from '../../../src-main/encoders/text/sign-like';
import { hasSharedData, readSharedJson } from '../../support/files';

const preprocessText = (text) => toWords(text).join(' ');

/** Where the paper's code, or its tagger, departs from the paper or damages a number or a name. */
const CORRECTED_CASES = {
  'I have been to London.': 'i been to london',
  'She has finished the work.': 'she been finish work',
  'They had eaten before we arrived.': 'they been eat before we arrive',
  "I haven't seen it.": 'i been not see it',
  'Have you seen the birds?': 'been you see birds',
  "I've never had a car.": 'i been never have car',
  'He has been running for an hour.': 'he been run for hour',
  'I would have had to leave.': 'i would been have to leave',
  'What have they done?': 'what been they do',
  'Having said that, we have not decided.': 'been say that we been not decide',
  "John's dog's bowl is empty.": 'john dog bowl empty',
  'I wanna see the well-known actor.': 'i want to see well know actor',
  'It costs £3.50, or 20% more.': 'it cost £ 3.50 or 20 % more',
  'Twenty-five people were killed\nin the 1990s.': 'twenty five people kill in 1990s',
  'A human being is an animal.': 'human being animal',
  'I saw the saw.': 'i see saw',
  'They lay down and fell asleep.': 'they lie down and fall asleep',
  "See you in Jan. at 5 o'clock.": "see you in jan at 5 o'clock",
  'MUSIC PLAYS': 'music play',
  'Wait...what?': 'wait what',
  'Plan A is vitamin A.': 'plan a vitamin a',
  'U.S. troops were sent.': 'us troops send',
};

test.each(Object.entries(CORRECTED_CASES))('%s', (text, expected) => expect(preprocessText(text)).toBe(expected));

test.skipIf(!hasSharedData)('agrees with the reference on every other recorded sentence', () => {
  const cases = readSharedJson('golden/alignment-text.json').cases.filter(({ input }) => !CORRECTED_CASES[input]);
  expect(cases).toHaveLength(24);
  expect(cases.map(({ input }) => preprocessText(input))).toEqual(cases.map(({ expected }) => expected));
});

test('keeps names that look like verbs, and "have" that is no auxiliary', () => {
  expect(preprocessText("I'm meeting Bill Gates in Reading at 10:30.")).toBe('i meet bill gates in reading at 10:30');
  expect(preprocessText('We have running water and have to go.')).toBe('we have run water and have to go');
});

test.each([
  ['Voy a la escuela. ¿Has visto a Ana?', 'voy a la escuela has visto a ana'],
  ['Er war an der Tür, was will er am Montag?', 'er war an der tür was will er am montag'],
  ['Het is een huis of we had het in de stad.', 'het is een huis of we had het in de stad'],
  ['A to je to, a co my tady dnes budeme spolu dělat?', 'a to je to a co my tady dnes budeme spolu dělat'],
  ['สวัสดีครับ', 'สวัสดี ครับ'],
])('applies no English rules to %s', (text, expected) => {
  expect(isEnglish([text])).toBe(false);
  expect(segmentWords(text).join(' ')).toBe(expected);
});

test('detects English from a few cues, in capitals too', () => {
  expect(isEnglish(['GOOD EVENING.', 'HERE IS THE NEWS.'])).toBe(true);
  expect(isEnglish([])).toBe(false);
});

test('any text gives non-empty words without whitespace', async () => {
  const property = fc.property(fc.string({ unit: 'grapheme' }), (text) => {
    for (const word of toWords(text)) expect(word).toMatch(/^\S+$/);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
