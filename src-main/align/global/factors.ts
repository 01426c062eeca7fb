import { clamp, sum } from '../../../src-shared/numbers';
import { getSpanDuration, type Span } from '../../../src-shared/span';
import type { EvidenceProvider } from '../evidence/evidence';
import type { CueSentence } from '../sentences';
import { CELL_MS, getWindowStart, LAG_COUNT, lagToIndex, tabulate } from './lag-grid';
import { getKernel } from './student-t';
import { ALIGNED_PROFILE, TIMING_PROFILES } from './timing-profiles';
import type { Transition } from './transition';

/** What the chain knows of a video. */
export interface ChainEvidence {
  scoreEdges: EvidenceProvider;
  /** A non-decreasing function of time. Its increase over a gap between cues is the cost of the signing in that gap. */
  integrateGapCost: (timeMs: number) => number;
  /** The probability that the signer leaves a sentence out. */
  skipProbability: number;
}

/** One sentence in the chain. Weights are likelihoods, not their logarithms, and are indexed by lag index. */
export interface SentenceFactors {
  priorStart: number;
  /** The time of lag index 0 at each edge. */
  windowStarts: Span;
  /** From the previous sentence's end to this one's start, and from there to its end. */
  gap: Transition;
  duration: Transition;
  startWeights: Float64Array;
  endWeights: Float64Array;
  /** The ways of not being signed: the end's lag index is the start's plus `shift`. `weights` go by the start. */
  skips: { shift: number; weights: Float64Array }[];
  /** For the last sentence: the weight of the gap from its end to the end of the video. */
  finalWeights?: Float64Array;
}

/** The probability that a gap between cues holds signing without a cue. It grows with the gap. */
const UNCUED_SIGNING = { min: 0.06, perSecond: 0.05, max: 0.5 };
/** The log-likelihood cost of each cell by which an edge lies outside its bounds. */
const OUT_OF_BOUNDS = { costPerCell: 1.5, maxCost: 12 };
const MAX_LOG_WEIGHT = 150;
const MIN_DURATION_CELLS = 2;
/** Beyond these durations, in seconds, a longer sentence or pause changes the timing no further. */
const SATURATION = { sentence: 15, pauseAfter: 2, pauseBefore: 4 };
/** The first sentence has no previous end to go by, which widens its start. */
const FIRST_START_SCALE = { factor: 1.5, extra: 0.2 };
/** Added to a text's length, since even one letter takes time to sign. */
const TEXT_OVERHEAD = 5;

const FIXED_INDEX = lagToIndex(0);
const ZEROS = new Float64Array(LAG_COUNT);
const ONES = new Float64Array(LAG_COUNT).fill(1);

const toWeight = (logWeight: number): number => Math.exp(clamp(logWeight, -MAX_LOG_WEIGHT, MAX_LOG_WEIGHT));

const getUncuedProbability = (gapMs: number): number =>
  clamp(UNCUED_SIGNING.min + (UNCUED_SIGNING.perSecond * gapMs) / 1000, UNCUED_SIGNING.min, UNCUED_SIGNING.max);

/** A sentence's speech interval, and the start of each edge's window. */
interface SentenceTiming {
  prior: Span;
  windowStarts: Span;
  fixedIndex?: number;
}

/** Builds the factors of each sentence on demand. */
export class FactorBuilder {
  private readonly timings: SentenceTiming[];
  private readonly msPerCharacter: number;

  /** `bounds[i]` is where `sentences[i]` may lie: inside the video, and between the spans that the user fixed. */
  constructor(
    private readonly sentences: CueSentence[],
    private readonly bounds: Span[],
    private readonly evidence: ChainEvidence,
    private readonly durationMs: number,
  ) {
    const spokenSpans = sentences.map(({ prior, spoken }) => spoken ?? prior);
    this.timings = sentences.map(({ fixed }, i) => {
      const { start, end } = spokenSpans[i];
      // An end that is typed too late must not delay the sentences after it.
      const prior = { start, end: Math.max(start + 1, Math.min(end, spokenSpans[i + 1]?.start ?? end)) };
      const center = fixed ?? prior;
      const windowStarts = { start: getWindowStart(center.start), end: getWindowStart(center.end) };
      return { prior, windowStarts, fixedIndex: fixed && FIXED_INDEX };
    });
    this.msPerCharacter =
      sum(this.timings.map(({ prior }) => getSpanDuration(prior))) /
      sum(sentences.map(({ text }) => text.length + TEXT_OVERHEAD));
  }

  createFactors(index: number): SentenceFactors {
    const { prior, windowStarts } = this.timings[index];
    const gap = this.createGapTransition(index);
    const isLast = index === this.timings.length - 1;
    return {
      priorStart: prior.start,
      windowStarts,
      gap,
      duration: this.createDurationTransition(index),
      ...this.createEdgeWeights(index),
      skips: this.sentences[index].fixed ? [] : this.createSkips(windowStarts, gap.floor),
      finalWeights: isLast ? this.createFinalWeights(this.timings[index]) : undefined,
    };
  }

  private getGapWeight(startMs: number, endMs: number, uncuedProbability: number): number {
    const { integrateGapCost } = this.evidence;
    return (
      uncuedProbability +
      (1 - uncuedProbability) * toWeight(Math.min(0, integrateGapCost(startMs) - integrateGapCost(endMs)))
    );
  }

  private createFinalWeights({ prior, windowStarts }: SentenceTiming): Float64Array {
    const uncuedProbability = getUncuedProbability(this.durationMs - prior.end);
    return tabulate(LAG_COUNT, (i) =>
      this.getGapWeight(windowStarts.end + i * CELL_MS, this.durationMs, uncuedProbability),
    );
  }

  /** The signer either lets the sentence's time pass, or goes straight on to the next sentence. */
  private createSkips({ start, end }: Span, uncuedProbability: number): SentenceFactors['skips'] {
    const probability = this.evidence.skipProbability / 2;
    const getWaitWeight = (i: number) =>
      probability * this.getGapWeight(start + i * CELL_MS, end + i * CELL_MS, uncuedProbability);
    return [
      { shift: 0, weights: tabulate(LAG_COUNT, getWaitWeight) },
      { shift: (start - end) / CELL_MS, weights: new Float64Array(LAG_COUNT).fill(probability) },
    ];
  }

  private createEdgeWeights(index: number): Pick<SentenceFactors, 'startWeights' | 'endWeights'> {
    if (this.sentences[index].fixed) return { startWeights: ONES, endWeights: ONES };
    const scores = this.evidence.scoreEdges(this.sentences[index]);
    const bounds = this.bounds[index];
    const [startScores, endScores] = (['start', 'end'] as const).map((edge) =>
      tabulate(LAG_COUNT, (i) => {
        const time = this.timings[index].windowStarts[edge] + i * CELL_MS;
        const cellsOutside = Math.max(bounds.start - time, time - bounds.end, 0) / CELL_MS;
        return scores[edge](time) - Math.min(OUT_OF_BOUNDS.costPerCell * cellsOutside, OUT_OF_BOUNDS.maxCost);
      }),
    );
    // Scores contain prefix sums over the video, which cancel between the two edges but would overflow separately.
    const level = startScores[FIXED_INDEX];
    return {
      startWeights: tabulate(LAG_COUNT, (i) => toWeight(startScores[i] - level)),
      endWeights: tabulate(LAG_COUNT, (i) => toWeight(endScores[i] + level)),
    };
  }

  private createDurationTransition(index: number): Transition {
    const { prior, windowStarts, fixedIndex } = this.timings[index];
    const seconds = getSpanDuration(prior) / 1000;
    const pauseSeconds = ((this.timings[index + 1]?.prior.start ?? prior.end) - prior.end) / 1000;
    const textSeconds = (this.msPerCharacter * (this.sentences[index].text.length + TEXT_OVERHEAD)) / 1000;
    const byProfile = TIMING_PROFILES.map(({ end }) => {
      const correlation = end.correlation * Math.exp(-seconds / end.decay);
      const meanSeconds =
        end.mean +
        end.perSecond * Math.min(seconds, SATURATION.sentence) +
        end.perPauseSecond * clamp(pauseSeconds, 0, SATURATION.pauseAfter) +
        end.perTextSecond * clamp(textSeconds - seconds, -seconds, seconds);
      const centerMs = prior.end + 1000 * meanSeconds + correlation * (windowStarts.start - prior.start);
      return {
        kernel: getKernel(1000 * (end.scale + end.scalePerRootSecond * Math.sqrt(seconds))),
        intercept: (centerMs - windowStarts.end) / CELL_MS,
        correlation,
        contactProbability: 0,
      };
    });
    const minShift =
      fixedIndex === undefined ? (windowStarts.start - windowStarts.end) / CELL_MS + MIN_DURATION_CELLS : -LAG_COUNT;
    return { byProfile, minShift, fixedIndex, floor: 1, sourceWeights: ZEROS, targetWeights: ZEROS };
  }

  private createGapTransition(index: number): Transition {
    const { prior, windowStarts, fixedIndex } = this.timings[index];
    const previous: SentenceTiming | undefined = this.timings[index - 1];
    const pauseMs = Math.max(0, prior.start - (previous?.prior.end ?? 0));
    const pauseSeconds = pauseMs / 1000;
    const byProfile = TIMING_PROFILES.map((profile) => {
      const { start } = profile;
      const correlation = previous ? start.correlation * Math.exp(-pauseSeconds / start.decay) : 0;
      const deviationMs = previous ? previous.windowStarts.end - previous.prior.end : 0;
      const scale =
        previous || profile === ALIGNED_PROFILE
          ? start.scale + start.scalePerPauseSecond * Math.min(pauseSeconds, SATURATION.pauseBefore)
          : FIRST_START_SCALE.factor * start.scale + FIRST_START_SCALE.extra;
      return {
        kernel: getKernel(1000 * scale),
        intercept: (prior.start + 1000 * start.mean + correlation * deviationMs - windowStarts.start) / CELL_MS,
        correlation,
        contactProbability: previous ? start.contactProbability * Math.exp(-pauseSeconds / start.contactDecay) : 0,
      };
    });
    const { integrateGapCost } = this.evidence;
    const getSourceTime = (i: number) => (previous ? previous.windowStarts.end + i * CELL_MS : 0);
    const level = integrateGapCost(getSourceTime(0));
    const floor = getUncuedProbability(pauseMs);
    return {
      byProfile,
      minShift: previous ? (previous.windowStarts.end - windowStarts.start) / CELL_MS : -LAG_COUNT,
      fixedIndex,
      floor,
      sourceWeights: tabulate(LAG_COUNT, (i) => (1 - floor) * toWeight(integrateGapCost(getSourceTime(i)) - level)),
      targetWeights: tabulate(LAG_COUNT, (i) => toWeight(level - integrateGapCost(windowStarts.start + i * CELL_MS))),
    };
  }
}
