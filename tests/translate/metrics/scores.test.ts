import { describe, expect, test } from 'vitest';
import { computeCorpusBleu } from '../../../src-main/translate/metrics/bleu';
import { computeCorpusChrf, computeSentenceChrf } from '../../../src-main/translate/metrics/chrf';
import { computeRougeL } from '../../../src-main/translate/metrics/rouge';
import recorded from '../../fixtures/text/metrics.json';

describe.each([
  ['bleu', computeCorpusBleu],
  ['chrf', computeCorpusChrf],
  ['rougeL', computeRougeL],
])('%s', (name, score) => {
  test('matches SacreBLEU or rouge-score on edge cases', () => {
    const cases = recorded.filter((corpus) => name in corpus);
    expect(cases.filter((corpus) => corpus[name] > 0 && corpus[name] < 100).length).toBeGreaterThan(20);
    for (const { hypotheses, references, ...expected } of cases) {
      expect(score(hypotheses, references), JSON.stringify(hypotheses)).toBeCloseTo(expected[name], 9);
    }
  });
});

test('sentence chrF weighs a missing word more than an added one', () => {
  expect(computeSentenceChrf('good', 'good morning')).toBeLessThan(computeSentenceChrf('good morning', 'good'));
});

test('ROUGE-L counts the words of any script', () => {
  expect(computeRougeL(['Привет, мир'], ['привет друг'])).toBe(50);
  expect(computeRougeL(['el niño'], ['el niña'])).toBe(50);
  expect(computeRougeL(['我喜欢手语'], ['我学习手语'])).toBe(60);
});
