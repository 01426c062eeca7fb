import { expect, test } from 'vitest';
import { WordOdds } from '../../../src-main/align/paper/word-odds';

test('a row has the same odds in any order, as when training shuffles rows', () => {
  const getProbabilities = (_, from, to) => new Float32Array(to - from).map((_, index) => (from + index) / 100);
  const odds = new WordOdds(undefined, { getProbabilities, getMeanProbability: () => 0.1 });
  const rows = [7, 2, 9, 3];
  expect(odds.getLikelihoodRatios({}, rows)).toEqual(rows.map((row) => odds.getLikelihoodRatios({}, [row])[0]));
  expect(odds.getLikelihoodRatios({}, [2])[0]).toBeCloseTo(0.55, 3);
});
