import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SignLexicon } from '../../../src-main/encoders/words/lexicon';

const VOCABULARY =
  `a, a lot, b, big, cannot, can, child, children, cream, do, don't want, give, give up, happy, have, i,
  ice cream, large, me, run, she, shoes, slow, teach, thank you, three, to, want, we`.split(/,\s+/);
const lexicon = new SignLexicon(VOCABULARY);
const formatGlosses = ({ signs }) =>
  signs
    .map((sign) => VOCABULARY[sign])
    .sort()
    .join('|');

test.each([
  ['inflections', 'She ran and taught.', ['she', 'run', 'teach']],
  ['a plural with a sign of its own', 'children', ['child|children']],
  ['a gloss that is a plural', 'one shoe', ['shoes']],
  ['phrases before their words', 'We gave up ice cream. Thank you!', ['we', 'give up', 'ice cream', 'thank you']],
  ['negated verbs', "We can't. We don't want it.", ['we', 'cannot', 'we', "don't want"]],
  ['pronouns, and I is not the letter', 'I saw him with us', ['me', 'she', 'we']],
  ['digits', '3', ['three']],
  ['synonyms', 'huge', ['big|large']],
  ['derived words', 'slowly, happiness', ['slow', 'happy']],
  ['no article, infinitive, auxiliary or letter', 'Do we have given a plan B to run', ['we', 'give', 'run']],
  ['capitals', 'WE WANT A LOT', ['we', 'want', 'a lot']],
  ['names of object properties', 'constructor __proto__ toString', []],
])('%s', (_, text, expected) => {
  expect(lexicon.findEntries(text, { fingerspelling: false }).map(formatGlosses)).toEqual(expected);
});

test('a pronoun is less likely to be spotted than a verb', () => {
  const [pronoun, verb] = lexicon.findEntries('We run');
  expect(pronoun.signedProbability).toBeLessThan(verb.signedProbability);
});

test('a name or noun without a sign stands for its letters, but a verb does not', () => {
  expect(lexicon.findEntries('We admired Bilbao').map(formatGlosses)).toEqual(['we', 'a|b|i']);
});

test('a query gives one entry, or none', () => {
  const actual = [' Ice  Cream ', 'running', 'b', 'I', 'don’t want'].map((query) =>
    formatGlosses(lexicon.findEntry(query)),
  );
  expect(actual).toEqual(['ice cream', 'run', 'b', 'me', "don't want"]);
  for (const query of ['', 'acanthus', 'we run']) expect(lexicon.findEntry(query)).toBeUndefined();
});

test('any text gives entries with signs of the vocabulary', async () => {
  const piece = fc.oneof(fc.constantFrom(...VOCABULARY), fc.string({ unit: 'grapheme', maxLength: 6 }));
  const property = fc.property(fc.array(piece), (pieces) =>
    lexicon
      .findEntries(pieces.join(' '))
      .every(({ signs }) => signs.length > 0 && signs.every((sign) => VOCABULARY[sign])),
  );
  await fc.assert(property, { seed: 1 });
});
