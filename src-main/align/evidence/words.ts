import { LRUCache } from 'lru-cache';
import type { SpottedWord } from '../../../src-shared/alignment';
import { createLruLimit, clamp, mean, sum } from '../../../src-shared/numbers';
import { getSpanDuration, type Span } from '../../../src-shared/span';
import { STEP_MS } from '../../../src-shared/track';
import type { WordPosteriors } from '../../encoders/words/posteriors';
import type { SignLexicon, LexiconEntry } from '../../encoders/words/lexicon';
import { LAG_COUNT, indexToLag, lagToIndex, MIN_LAG_MS, MEAN_LAGS_MS, MAX_LAG_MS } from '../global/lag-grid';
import { getSentenceKey, type CueSentence } from '../sentences';
import {
  getOrCompute,
  cumulativeSum,
  type EvidenceProvider,
  type ScoreTableCache,
  type TextEvidenceProvider,
} from './evidence';

const WEIGHTS = {
  words: 1.3,
  /**
   * Sign order roughly follows word order: this fraction of signs lie within `radius` seconds of the word's expected
   * time.
   */
  inOrder: 0.6,
  radius: 0.5,
  radiusPerSecond: 0.3,
};

export type LexiconLookup = Pick<SignLexicon, 'findEntries' | 'findEntry'>;

interface PositionedEntry {
  entry: LexiconEntry;
  /** Relative position in the sentence, from 0 to 1. */
  position: number;
  /** Mean sign probability over [from, to), in ms, divided by its video-wide mean. */
  getLikelihoodRatio: (from: number, to: number) => number;
}

const SENTENCES_PER_BLOCK = 8;
const BLOCK_MARGIN_MS = 1000;
/** Prior log odds that the signer uses the model's signs for the subtitles' words. */
const PRIOR_LOG_ODDS = 1;
const MIN_DISPLAY_SCORE = 0.03;

const getMixtureRatio = ({ signedProbability }: LexiconEntry, likelihoodRatio: number) =>
  1 - signedProbability + signedProbability * likelihoodRatio;

/** Evidence from the signs of each sentence's words, within the sentence's lag range. */
export class SentenceWordEvidence implements TextEvidenceProvider {
  private readonly entriesBySentence = new LRUCache<string, PositionedEntry[]>(createLruLimit(10_000));

  constructor(
    /** Separates this lexicon's keys in `cache` from another's. */
    readonly name: string,
    readonly lexicon: LexiconLookup,
    readonly posteriors: WordPosteriors,
    private readonly cache: ScoreTableCache,
    readonly weight = 1,
  ) {}

  /** Defined only at the lags of the global alignment's grid. */
  readonly evidence: EvidenceProvider = (sentence) => {
    const [start, end] = (['start', 'end'] as const).map((edge) => {
      const scores = this.getCachedScores(edge, sentence, () => this.scoreEdge(sentence, edge));
      return (time: number) => scores[lagToIndex(time - sentence.prior[edge])];
    });
    return { start, end };
  };

  /**
   * Returns the log odds that the signer uses the model's signs for these words. In another sign language, the signs
   * are detected no more often near their words than elsewhere.
   */
  computeLexiconLogOdds(sentences: CueSentence[]): number {
    let total = PRIOR_LOG_ODDS;
    for (let first = 0; first < sentences.length; first += SENTENCES_PER_BLOCK) {
      const block = sentences
        .slice(first, first + SENTENCES_PER_BLOCK)
        .map((sentence) => this.getCachedScores('fit', sentence, () => this.scoreMeanLags(sentence)));
      const byLag = MEAN_LAGS_MS.map((_, lag) => sum(block.map((fits) => fits[lag])));
      const best = Math.max(...byLag);
      total += best + Math.log(mean(byLag.map((score) => Math.exp(score - best))));
    }
    return total;
  }

  /**
   * Scores the words of `text` for a span of `durationMs` that starts at each multiple of `cellMs` in the video. Entry
   * `i` is for a start at `(i - 1) * cellMs`. The first and last entries stand for spans outside the video, and are 0.
   */
  scoreEveryStart(text: string, durationMs: number, cellMs: number): Float64Array {
    const stepCount = this.posteriors.logTotals.length;
    const scores = new Float64Array(Math.ceil((stepCount * STEP_MS) / cellMs) + 2);
    for (const entry of this.lexicon.findEntries(text)) {
      const getLikelihoodRatio = this.createLikelihoodRatio(entry, 0, stepCount);
      for (let i = 1; i < scores.length - 1; i++) {
        const start = (i - 1) * cellMs;
        const ratio = getLikelihoodRatio(start - BLOCK_MARGIN_MS, start + durationMs + BLOCK_MARGIN_MS);
        scores[i] += this.weight * Math.log(getMixtureRatio(entry, ratio));
      }
    }
    return scores;
  }

  /** Returns the best detection of each word of `text` in the span, in time order. */
  findSpottedWords(text: string, { start, end }: Span): SpottedWord[] {
    const entries = new Map(this.lexicon.findEntries(text).map((entry) => [entry.word, entry]));
    return [...entries.values()]
      .flatMap((entry) =>
        this.posteriors.findOccurrences(entry, Math.floor(start / STEP_MS), Math.ceil(end / STEP_MS)).slice(0, 1),
      )
      .filter(({ score }) => score >= MIN_DISPLAY_SCORE)
      .sort((a, b) => a.start - b.start);
  }

  private getCachedScores(kind: string, sentence: CueSentence, compute: () => ArrayLike<number>): Float32Array {
    return getOrCompute(this.cache, `${this.name} ${kind} ${getSentenceKey(sentence)}`, compute);
  }

  /** Scores every lag of `edge`. Early words weigh more for the start, and late words for the end. */
  private scoreEdge(sentence: CueSentence, edge: 'start' | 'end'): Float64Array {
    const direction = edge === 'start' ? 1 : -1;
    const length = getSpanDuration(sentence.prior);
    const scores = new Float64Array(LAG_COUNT);
    for (const { entry, position, getLikelihoodRatio } of this.getPositionedEntries(sentence)) {
      const fromEdge = edge === 'start' ? position : 1 - position;
      const radius = 1000 * WEIGHTS.radius + WEIGHTS.radiusPerSecond * fromEdge * length;
      const [near, far] = [-radius, radius].map((offset) => direction * clamp(fromEdge * length + offset, 0, length));
      const weight = this.weight * WEIGHTS.words * (1 - fromEdge);
      for (let lag = 0; lag < LAG_COUNT; lag++) {
        const time = sentence.prior[edge] + indexToLag(lag);
        const anywhere = getLikelihoodRatio(time, time + direction * length);
        const inOrder = getLikelihoodRatio(time + near, time + far);
        scores[lag] += weight * Math.log(getMixtureRatio(entry, anywhere + WEIGHTS.inOrder * (inOrder - anywhere)));
      }
    }
    return scores;
  }

  private scoreMeanLags(sentence: CueSentence): number[] {
    const [from, to] = [sentence.prior.start - BLOCK_MARGIN_MS, sentence.prior.end + BLOCK_MARGIN_MS];
    const entries = this.getPositionedEntries(sentence);
    return MEAN_LAGS_MS.map((lag) =>
      sum(
        entries.map(({ entry, getLikelihoodRatio }) =>
          Math.log(getMixtureRatio(entry, getLikelihoodRatio(from + lag, to + lag))),
        ),
      ),
    );
  }

  private getPositionedEntries(sentence: CueSentence): PositionedEntry[] {
    const key = getSentenceKey(sentence);
    const entries = this.entriesBySentence.get(key) ?? this.positionEntries(sentence);
    this.entriesBySentence.set(key, entries);
    return entries;
  }

  private positionEntries({ prior, text }: CueSentence): PositionedEntry[] {
    const first = Math.floor((prior.start + MIN_LAG_MS) / STEP_MS);
    const count = Math.ceil((prior.end + MAX_LAG_MS) / STEP_MS) - first;
    const lowered = text.toLowerCase();
    let characterIndex = 0;
    return this.lexicon.findEntries(text).map((entry) => {
      characterIndex = Math.max(characterIndex, lowered.indexOf(entry.word, characterIndex));
      const position = (characterIndex + entry.word.length / 2) / text.length;
      characterIndex += 1;
      const getLikelihoodRatio = this.createLikelihoodRatio(entry, first, count);
      return { entry, position: Math.min(position, 1), getLikelihoodRatio };
    });
  }

  /** The result is defined within the `count` steps from step `first`. */
  private createLikelihoodRatio(
    entry: LexiconEntry,
    first: number,
    count: number,
  ): PositionedEntry['getLikelihoodRatio'] {
    const baseline = this.posteriors.getMeanProbability(entry);
    const cumulative = cumulativeSum(this.posteriors.getProbabilities(entry, first, first + count));
    const toStep = (time: number) => clamp(Math.round(time / STEP_MS) - first, 0, count);
    return (from, to) => {
      const steps = toStep(to) - toStep(from);
      return steps === 0 ? 1 : (cumulative[toStep(to)] - cumulative[toStep(from)]) / (steps * baseline) || 0;
    };
  }
}
