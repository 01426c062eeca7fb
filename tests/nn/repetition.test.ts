import { expect, test } from 'vitest';
import { findRepetitionCutoff } from '../../src-main/nn/repetition';

/** Feeds `text` word by word, and returns its truncation at the first detected repetition. */
function truncateRepetition(text) {
  const words = text.trim().split(' ');
  const ids = words.map((word) => words.indexOf(word));
  const cutoff = ids.map((_, index) => findRepetitionCutoff(ids.slice(0, index + 1))).find(Boolean);
  return cutoff && words.slice(0, cutoff).join(' ');
}

test.each([
  'no , no , no , no , no , no !',
  'it costs 1 0 0 0 0 0 0 0 0 0 dollars',
  'happy birthday to you , '.repeat(3),
  'the wheels on the bus go round and round , round and round , round and round',
  'one little duck went out to play on the pond one day , '.repeat(3),
])('does not truncate "%s"', (text) => {
  expect(truncateRepetition(text)).toBeUndefined();
});

test.each([
  ['it is', 'very'],
  ['so we go', 'back and'],
  ['then', "you take the ball and you 're going to throw it ,"],
])('truncates "%s" and repeats of "%s" after one period', (start, period) => {
  expect(truncateRepetition(`${start} ${`${period} `.repeat(30)}`)).toBe(`${start} ${period}`);
});
