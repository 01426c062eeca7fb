import { expect, test } from 'vitest';
import { findSentences } from '../../src-main/align/sentences';
import { isSigned } from '../../src-shared/unsigned';

const groupCues = (...texts) =>
  findSentences(texts.map((text, i) => ({ text, prior: { start: 2000 * i, end: 2000 * i + 1900 } }))).map(
    ({ cues }) => cues,
  );

test('a missing full stop joins cues, also before a name', () => {
  expect(groupCues('We flew to', 'London today.', 'It rained.')).toEqual([[0, 1], [2]]);
});

test('an ellipsis joins cues only if the next one continues the sentence', () => {
  expect(groupCues('I thought...', '...that you knew.', 'Well...', 'Never mind.')).toEqual([[0, 1], [2], [3]]);
});

test('a file without punctuation keeps its cues apart', () => {
  expect(groupCues('PÁGINA 13', 'EJERCICIO UNO', 'PÁGINA 14')).toEqual([[0], [1], [2]]);
  expect(groupCues('so we went', 'to the shop', 'and back')).toEqual([[0], [1], [2]]);
});

test('other scripts end their sentences too', () => {
  expect(groupCues('今日は', '雨です。', 'كيف حالك؟', 'ठीक है।')).toEqual([[0, 1], [2], [3]]);
});

test('a new speaker starts a new sentence', () => {
  expect(groupCues('But I was', '- Stop.', 'Fine.')).toEqual([[0], [1], [2]]);
});

test.each([
  '[music]',
  '(APPLAUSE)',
  '♪ la la la ♪',
  '♪♪',
  '',
  ' - ',
  '[door slams]\n[footsteps]',
  'Subtitles by the team',
])('%j is not signed', (text) => expect(isSigned({ text })).toBe(false));

test('words beside a label are signed, and the signed flag overrides the text', () => {
  expect(isSigned({ text: '[laughs] That is right.' })).toBe(true);
  expect(isSigned({ text: '[thunder]', signed: true })).toBe(true);
  expect(isSigned({ text: 'Hello.', signed: false })).toBe(false);
});

test('a line repeated by a rolling caption counts once', () => {
  const cues = ['We flew to', 'We flew to\nLondon today.', 'London today.\nIt rained.'].map((text, i) => ({
    text,
    prior: { start: 2000 * i, end: 2000 * i + 2000 },
  }));
  expect(findSentences(cues).map(({ text }) => text)).toEqual(['We flew to London today.', 'It rained.']);
});
