// A semi-Markov chain over the cues of a script. Beam pruning keeps time and memory linear in the number of cues.
import { sum } from '../../../src-shared/numbers';
import { createDurationTable, type DurationTable } from './durations';
import type { GapKind, GapModel } from './gaps';
import { CELL_MS, getBandValue, getLastPosition, type Band, type EvidenceGrid } from './grid';
import { createWordScorer, type CueWord } from './word-scores';

export interface ChainCue {
  expectedSeconds: number;
  gapBefore: GapKind;
  words: CueWord[];
}

/** Consecutive cues that lie between two positions. */
export interface Chain {
  cues: ChainCue[];
  first: number;
  last: number;
  gapAfter: GapKind;
  /** Of the log duration. */
  stdDev: number;
}

/** Edges are grid positions. */
export interface WeightedSpan {
  start: number;
  end: number;
  probability: number;
}

/** Prior probability that a cue is not signed. A cut scene leaves out many in a row. */
const SKIP_PROBABILITY = { afterSigned: 0.001, afterSkipped: 0.25 };
/** Log-likelihood cost of a second of rest inside a cue. */
const IDLE_COST = 1;
/** Probability that an edge inside a sentence is no boundary in the signing. */
const NO_BOUNDARY_PROBABILITY = 0.3;
/** Hypotheses below `threshold` times the best are pruned, and so are a cue's starts beyond its best `maxStarts`. */
const BEAM = { threshold: 1e-7, maxStarts: 250 };
/** Durations within this ratio share one word score. */
const WORD_BUCKET_RATIO = 1.15;
/** Relative uncertainty of the signing rate in the rest of the script. It affects only the pruning. */
const RATE_STD_DEV = 0.1;
/** Prevents underflow where hours of signing follow the script's end. */
const MIN_FINAL_BETA = 1e-100;
const MIN_END_POSTERIOR = 1e-7;
const MIN_SPAN_POSTERIOR = 1e-6;

interface ForwardState {
  /** The start positions that survived pruning, ascending, and the forward mass at each. */
  starts: number[];
  startMasses: number[];
  /** The forward mass of the cue's end, divided by `scale`. */
  ends: Band;
  /** The part of `ends.values` in which the cue is skipped. */
  skippedMasses: Float64Array;
  scale: number;
}

/** The backward mass after a cue, if it was signed and if it was skipped. */
interface BackwardState {
  signed: Band;
  skipped: Band;
}

function getMax(values: Float64Array): number {
  let max = 0;
  for (let i = 0; i < values.length; i++) if (values[i] > max) max = values[i];
  return max;
}

export class ScriptForwardBackward {
  readonly logLikelihood: number;
  private readonly states: ForwardState[] = [];
  private readonly finalBeta: Band;

  /** Runs the forward pass. */
  constructor(
    private readonly grid: EvidenceGrid,
    private readonly gaps: GapModel,
    private readonly chain: Chain,
  ) {
    const { cues, first, last, gapAfter } = chain;
    let remainingSeconds = sum(cues.map(({ expectedSeconds }) => expectedSeconds));
    const initial = { ends: { first, values: Float64Array.of(1) }, skippedMasses: Float64Array.of(0) };
    cues.forEach((cue, index) => {
      this.states.push(this.advanceForward(index, this.states.at(-1) ?? initial, remainingSeconds));
      remainingSeconds -= cue.expectedSeconds;
    });
    const { ends } = this.states.at(-1) ?? initial;
    const { first: firstEnd, values } = gaps.propagate(
      { first: last, values: Float64Array.of(1) },
      gapAfter,
      -1,
      ends.first,
    );
    this.finalBeta = { first: firstEnd, values: values.map((value) => Math.max(value, MIN_FINAL_BETA)) };
    const finalMass = sum(ends.values.map((mass, i) => mass * getBandValue(this.finalBeta, ends.first + i)));
    this.logLikelihood = Math.log(finalMass) + sum(this.states.map(({ scale }) => Math.log(scale)));
  }

  /**
   * Runs the backward pass, and passes each cue's posterior to `summarize`. Its probabilities sum to the probability that
   * the cue is signed.
   */
  computePosteriors<Summary>(summarize: (spans: WeightedSpan[], index: number) => Summary): Summary[] {
    const summaries = new Array<Summary>(this.states.length);
    let beta: BackwardState = { signed: this.finalBeta, skipped: this.finalBeta };
    for (let index = this.states.length - 1; index >= 0; index--) {
      const { spans, previousBeta } = this.advanceBackward(index, beta);
      summaries[index] = summarize(spans, index);
      beta = previousBeta;
    }
    return summaries;
  }

  private getEdgeRatio(ratio: number, gap: GapKind): number {
    return gap === 'continuation' ? NO_BOUNDARY_PROBABILITY + (1 - NO_BOUNDARY_PROBABILITY) * ratio : ratio;
  }

  /** Ranks start positions by their mass, the idle time after them, and how well the rest of the script would fit. */
  private selectStarts(cue: ChainCue, arrivals: Band, remainingSeconds: number): number[] {
    const { start, idleSeconds, signedSeconds } = this.grid;
    const { last, stdDev } = this.chain;
    const probeCells = Math.ceil((500 * cue.expectedSeconds) / CELL_MS);
    const variance = stdDev ** 2 * cue.expectedSeconds * remainingSeconds + (RATE_STD_DEV * remainingSeconds) ** 2;
    const ranks = arrivals.values.map((mass, offset) => {
      const position = arrivals.first + offset;
      const idle = idleSeconds[Math.min(position + probeCells, last)] - idleSeconds[position];
      const fit = 1 / (1 + (signedSeconds[last] - signedSeconds[position] - remainingSeconds) ** 2 / (4 * variance));
      return mass * start[position] * Math.exp(-IDLE_COST * idle) * fit * fit;
    });
    const minRank = BEAM.threshold * getMax(ranks);
    const candidates = ranks.filter((rank) => rank > minRank);
    const threshold =
      candidates.length > BEAM.maxStarts ? candidates.sort()[candidates.length - BEAM.maxStarts - 1] : minRank;
    const starts: number[] = [];
    for (let offset = 0; offset < ranks.length; offset++)
      if (ranks[offset] > threshold) starts.push(arrivals.first + offset);
    return starts;
  }

  /**
   * Returns a function that gives, for a start position, the factor of each duration in `table`, without the edge
   * ratios. It reuses one buffer, and leaves out ends after `lastEnd`.
   */
  private createSpanScorer(
    { words }: ChainCue,
    { minCells, probabilities }: DurationTable,
    firstStart: number,
    lastEnd: number,
  ): (start: number) => Float64Array {
    const { idleSeconds } = this.grid;
    // A bucket's duration may exceed that of a span in it.
    const margin = Math.ceil((WORD_BUCKET_RATIO - 1) * (minCells + probabilities.length));
    const scoreWords = words.length > 0 ? createWordScorer(words, firstStart, lastEnd + margin) : undefined;
    const cellRatios = idleSeconds
      .slice(firstStart, lastEnd)
      .map((total, offset) => Math.exp(IDLE_COST * (total - idleSeconds[firstStart + offset + 1])));
    const factors = new Float64Array(probabilities.length);
    return (start) => {
      const count = Math.max(0, Math.min(factors.length, lastEnd - start - minCells + 1));
      let insideRatio = count && Math.exp(IDLE_COST * (idleSeconds[start] - idleSeconds[start + minCells - 1]));
      let [wordRatio, bucketEnd] = [1, 0];
      for (let offset = 0; offset < count; offset++) {
        const cellCount = minCells + offset;
        if (scoreWords && cellCount > bucketEnd) {
          bucketEnd = Math.floor(cellCount * WORD_BUCKET_RATIO);
          wordRatio = scoreWords(start, (cellCount + bucketEnd) >> 1);
        }
        insideRatio *= cellRatios[start - firstStart + cellCount - 1];
        factors[offset] = probabilities[offset] * insideRatio * wordRatio;
      }
      return factors.subarray(0, count);
    };
  }

  private advanceForward(
    index: number,
    previous: Pick<ForwardState, 'ends' | 'skippedMasses'>,
    remainingSeconds: number,
  ): ForwardState {
    const previousEnds = previous.ends;
    const { grid, chain } = this;
    const cue = chain.cues[index];
    const gapAfter = chain.cues[index + 1]?.gapBefore ?? chain.gapAfter;
    const table = createDurationTable(cue.expectedSeconds, chain.stdDev);
    const arrivals = this.gaps.propagate(previousEnds, cue.gapBefore, 1, chain.last, BEAM.threshold);
    const starts = this.selectStarts(cue, arrivals, remainingSeconds);
    const startMasses = starts.map(
      (start) => getBandValue(arrivals, start) * this.getEdgeRatio(grid.start[start], cue.gapBefore),
    );
    const { first } = previousEnds;
    const lastEnd = Math.min(chain.last, (starts.at(-1) ?? first) + table.minCells + table.probabilities.length - 1);
    const masses = new Float64Array(Math.max(lastEnd, getLastPosition(previousEnds)) - first + 1);
    const scoreSpans = this.createSpanScorer(cue, table, starts[0] ?? first, lastEnd);
    starts.forEach((start, startIndex) => {
      const [factors, mass, firstOffset] = [scoreSpans(start), startMasses[startIndex], start + table.minCells - first];
      for (let offset = 0; offset < factors.length; offset++) masses[firstOffset + offset] += mass * factors[offset];
    });
    const { afterSigned, afterSkipped } = SKIP_PROBABILITY;
    const skipped = new Float64Array(masses.length);
    previousEnds.values.forEach((mass, offset) => {
      skipped[offset] = afterSigned * mass + (afterSkipped - afterSigned) * previous.skippedMasses[offset];
    });
    for (let offset = 0; offset < masses.length; offset++)
      masses[offset] = masses[offset] * this.getEdgeRatio(grid.end[first + offset], gapAfter) + skipped[offset];
    const scale = getMax(masses);
    const isInBeam = (mass: number): boolean => mass >= BEAM.threshold * scale;
    const [from, to] = [masses.findIndex(isInBeam), masses.findLastIndex(isInBeam) + 1];
    const [values, skippedMasses] = [masses, skipped].map((all) => all.subarray(from, to).map((mass) => mass / scale));
    return { starts, startMasses, ends: { first: first + from, values }, skippedMasses, scale };
  }

  private advanceBackward(index: number, beta: BackwardState): { spans: WeightedSpan[]; previousBeta: BackwardState } {
    const { grid, chain } = this;
    const cue = chain.cues[index];
    const gapAfter = chain.cues[index + 1]?.gapBefore ?? chain.gapAfter;
    const { starts, startMasses, ends, skippedMasses, scale } = this.states[index];
    const joint = ends.values.map(
      (mass, offset) =>
        (mass - skippedMasses[offset]) * getBandValue(beta.signed, ends.first + offset) +
        skippedMasses[offset] * getBandValue(beta.skipped, ends.first + offset),
    );
    const total = sum(joint);
    const isLikely = (mass: number): boolean => mass > MIN_END_POSTERIOR * total;
    const [firstEnd, lastEnd] = [joint.findIndex(isLikely), joint.findLastIndex(isLikely)].map((i) => ends.first + i);
    const table = createDurationTable(cue.expectedSeconds, chain.stdDev);
    const previousEnds = this.states[index - 1]?.ends ?? { first: chain.first };
    const first = Math.max(previousEnds.first, firstEnd - table.minCells - table.probabilities.length + 1);
    // Scaled so that its product with a span's forward mass is the span's posterior.
    const getScaledBeta = (band: Band, end: number): number =>
      end < firstEnd || end > lastEnd ? 0 : getBandValue(band, end) / (total * scale);
    const endWeights = new Float64Array(lastEnd - first + 1).map(
      (_, offset) => getScaledBeta(beta.signed, first + offset) * this.getEdgeRatio(grid.end[first + offset], gapAfter),
    );

    const scoreSpans = this.createSpanScorer(cue, table, first, lastEnd);
    const startBeta = new Float64Array(endWeights.length);
    const spans: WeightedSpan[] = [];
    starts.forEach((start, startIndex) => {
      if (start < first || start > lastEnd) return;
      const factors = scoreSpans(start);
      for (let offset = 0; offset < factors.length; offset++) {
        const end = start + table.minCells + offset;
        const weight = factors[offset] * endWeights[end - first];
        const probability = startMasses[startIndex] * weight;
        if (probability > MIN_SPAN_POSTERIOR) spans.push({ start, end, probability });
        startBeta[start - first] += weight;
      }
      startBeta[start - first] *= this.getEdgeRatio(grid.start[start], cue.gapBefore);
    });
    const gapBeta = this.gaps.propagate({ first, values: startBeta }, cue.gapBefore, -1, previousEnds.first);
    const [signed, skipped] = [SKIP_PROBABILITY.afterSigned, SKIP_PROBABILITY.afterSkipped].map((probability) => ({
      first: gapBeta.first,
      values: gapBeta.values.map(
        (value, offset) => value + probability * getScaledBeta(beta.skipped, gapBeta.first + offset),
      ),
    }));
    return { spans, previousBeta: { signed, skipped } };
  }
}
