import { clamp } from '../../../src-shared/numbers';
import type { LexiconEntry } from '../../encoders/words/lexicon';
import type { WordPosteriors } from '../../encoders/words/posteriors';
import { cumulativeSum } from '../evidence/evidence';
import { CELL_MS, STEPS_PER_CELL } from './grid';

/** A lexicon, and the probabilities of its signs in one video. */
export interface WordSource {
  lexicon: { findEntries(text: string): LexiconEntry[] };
  posteriors: Pick<WordPosteriors, 'getProbabilities' | 'getMeanProbability'>;
  weight: number;
}

export interface CueWord {
  entry: LexiconEntry;
  source: WordSource;
  /** Relative position in the cue's text, from 0 to 1. */
  position: number;
}

/** `inOrder` of the signs lie within a radius of their word's expected time, which grows with the cue's duration. */
const SIGN_ORDER = { inOrder: 0.6, radiusMs: 500, radiusRatio: 0.15 };
const WORDS_PER_PRODUCT = 16;

export function findCueWords(text: string, source: WordSource): CueWord[] {
  const lowered = text.toLowerCase();
  let characterIndex = -1;
  return source.lexicon.findEntries(text).map((entry) => {
    characterIndex = Math.max(characterIndex + 1, lowered.indexOf(entry.word, characterIndex + 1));
    return { entry, source, position: Math.min(1, (characterIndex + entry.word.length / 2) / text.length) };
  });
}

/** Returns the likelihood ratio of `words` in a span of `cellCount` cells from `start`, within positions [first, last]. */
export function createWordScorer(
  words: CueWord[],
  first: number,
  last: number,
): (start: number, cellCount: number) => number {
  const tables = words.map(({ entry, source: { posteriors } }) =>
    cumulativeSum(posteriors.getProbabilities(entry, STEPS_PER_CELL * first, STEPS_PER_CELL * last)),
  );
  const baselines = words.map(({ entry, source }) => source.posteriors.getMeanProbability(entry) || Infinity);
  const minRadius = (STEPS_PER_CELL * SIGN_ORDER.radiusMs) / CELL_MS;
  return (start, cellCount) => {
    const from = STEPS_PER_CELL * (start - first);
    const to = STEPS_PER_CELL * (Math.min(start + cellCount, last) - first);
    const radius = minRadius + SIGN_ORDER.radiusRatio * (to - from);
    let [score, product] = [0, 1];
    for (let index = 0; index < words.length; index++) {
      const { entry, source, position } = words[index];
      const totals = tables[index];
      const center = from + position * (to - from);
      const near = clamp(Math.round(center - radius), from, to);
      const far = clamp(Math.round(center + radius), from, to);
      const probability =
        ((1 - SIGN_ORDER.inOrder) * (totals[to] - totals[from])) / (to - from) +
        (SIGN_ORDER.inOrder * (totals[far] - totals[near])) / (far - near);
      product *= 1 + entry.signedProbability * (probability / baselines[index] - 1);
      // One logarithm serves several words of a source.
      if (
        index % WORDS_PER_PRODUCT === WORDS_PER_PRODUCT - 1 ||
        index === words.length - 1 ||
        words[index + 1].source !== source
      ) {
        score += source.weight * Math.log(product);
        product = 1;
      }
    }
    return Math.exp(score);
  };
}
