import type { WordPosteriors } from '../../encoders/words/posteriors';
import type { SignLexicon, LexiconEntry } from '../../encoders/words/lexicon';
import { rowToStep } from './landmark-features';

/** Added to both probabilities, so that a sign that is never likely gets a ratio of 1. */
const EPSILON = 1e-5;

/** The word spotter's output for one video, resampled to the network's rows. */
export class WordOdds {
  constructor(
    readonly lexicon: Pick<SignLexicon, 'findEntries'>,
    private readonly posteriors: Pick<WordPosteriors, 'getProbabilities' | 'getMeanProbability'>,
  ) {}

  /** Returns the entry's sign probability at each of `rows`, divided by its video-wide mean. */
  getLikelihoodRatios(entry: LexiconEntry, rows: number[]): number[] {
    if (rows.length === 0) return [];
    const from = rowToStep(Math.min(...rows)) - 1;
    const probabilities = this.posteriors.getProbabilities(entry, from, rowToStep(Math.max(...rows)) + 1);
    const baseline = this.posteriors.getMeanProbability(entry) + EPSILON;
    return rows.map((row) => {
      const offset = rowToStep(row) - from;
      return ((probabilities[offset - 1] + probabilities[offset]) / 2 + EPSILON) / baseline;
    });
  }
}
