import { expect, test } from 'vitest';
import { createNameMasker, findPossibleNames } from '../../../src-main/encoders/text/names';

const maskAll = (...texts) => texts.map(createNameMasker(texts));

test('masks names and long numbers, and leaves ordinary capitals', () => {
  expect(
    maskAll(
      "Hello, this is Zofia's doctor.",
      'Zofia has the flu.',
      "I'm with Mr. O'Brien on Monday.",
      'Call 555 0142 367.',
      'Tomasz said that you left in 2019.',
    ),
  ).toEqual([
    "Hello, this is ___'s doctor.",
    '___ has the flu.',
    "I'm with Mr. ___ on Monday.",
    'Call ___.',
    '___ said that you left in 2019.',
  ]);
  expect(maskAll('¿Dónde vive Ñusta?', 'ÑUSTA VIVE AQUÍ')).toEqual(['¿Dónde vive ___?', '___ VIVE AQUÍ']);
});

test('leaves German nouns and captions in all capitals', () => {
  expect(maskAll('Das ist ein Haus mit Garten.', 'Ich wohne mit Anna Kowalski auch hier.')).toEqual([
    'Das ist ein Haus mit Garten.',
    'Ich wohne mit ___ ___ auch hier.',
  ]);
  expect(maskAll('PECES QUE NADAN EN EL AGUA')).toEqual(['PECES QUE NADAN EN EL AGUA']);
});

test('possible names include words that only ever begin a sentence', () => {
  expect([...findPossibleNames(['Zofia vive aquí.', 'Aquí vive.'])]).toEqual(['zofia']);
});
