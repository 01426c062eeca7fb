import { readFileSync } from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { trainBpeTokeniser } from '../../../src-main/translate/text/train-bpe';
import { createTokeniser } from '../../../src-main/encoders/seq2seq/tokeniser';
import { hasSharedData, getSharedPath } from '../../support/files';

const EDGE_CASES = [
  ' ',
  '  ',
  '\n',
  '▁',
  '</s>',
  '<pad>',
  '<0x41>',
  '\ufeff',
  '__proto__',
  'constructor',
  'İß',
  '手語',
  "l'a",
];
const texts = fc
  .array(fc.oneof(fc.constantFrom(...EDGE_CASES), fc.string({ unit: 'binary', maxLength: 4 }), fc.string()), {
    maxLength: 8,
  })
  .map((parts) => parts.join(''));

const encodeToPieces = (config, text) =>
  createTokeniser(config)
    .encode(text)
    .map((id) => config.pieces[id]);

test('any text round-trips, whether or not it was among the captions', async () => {
  const property = fc.property(fc.array(texts), texts, fc.nat(400), (captions, unseen, maxSize) => {
    const config = trainBpeTokeniser([...captions, ...captions], { maxSize });
    const { encode, decode } = createTokeniser(JSON.parse(JSON.stringify(config)));
    expect(config.pieces.length).toBeLessThanOrEqual(Math.max(258, maxSize));
    for (const text of [...captions, unseen]) {
      expect(decode(encode(text))).toBe(text);
      expect(encode(text).indexOf(config.endId)).toBe(encode(text).length - 1);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

test('repeated words become single pieces, in any script', () => {
  const captions = ['¿Dónde está el baño?', 'Здравствуйте, достопримечательность!', 'धन्यवाद मित्र', "I don't know"];
  const config = trainBpeTokeniser([...captions, ...captions, 'zebra']);
  expect(encodeToPieces(config, captions[0])).toEqual([' ¿', 'Dónde', ' está', ' el', ' baño', '?', '</s>']);
  expect(encodeToPieces(config, 'Здравствуйте धन्यवाद')).toEqual([' Здравствуйте', ' धन्यवाद', '</s>']);
  expect(encodeToPieces(config, captions[3])).toEqual([' I', " don't", ' know', '</s>']);
  expect(config.pieces).not.toContain(' zebra');
});

test('text without spaces is split into repeated substrings, and never kept as one long piece', () => {
  const long = '今天下午我们一起去图书馆学习手语';
  const config = trainBpeTokeniser(['我喜欢手语', '你喜欢跳舞', '他教手语', long, long]);
  expect(encodeToPieces(config, '你喜欢手语').slice(-3)).toEqual(['喜欢', '手语', '</s>']);
  expect(encodeToPieces(config, long).length).toBeGreaterThan(2);
});

test.skipIf(!hasSharedData)("grows with the corpus, up to the paper's 7,000", () => {
  const readLines = (name) => readFileSync(getSharedPath('golden', `bleu-${name}.txt`), 'utf8').split('\n');
  const captions = readLines('references');
  expect(trainBpeTokeniser(captions.slice(0, 50)).pieces.length).toBeLessThan(1000);
  expect(trainBpeTokeniser([...captions, ...captions, ...readLines('hypotheses')]).pieces.length).toBe(7000);
});
