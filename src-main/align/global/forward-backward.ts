import { setImmediate } from 'node:timers/promises';
import type { SentenceFactors } from './factors';
import { LAG_COUNT } from './lag-grid';
import { applyRegimeChange } from './regime-change';
import { LAG_REGIMES } from './timing-profiles';
import { applyTransition } from './transition';

/** The entries of a [regime, lag index] table that survived pruning. */
interface SparseMessage {
  cells: Uint16Array;
  values: Float32Array;
}

/** The forward messages of one sentence: at the previous end after any regime change, at its start, and at its end. */
interface ForwardStep {
  factors: SentenceFactors;
  /** The seconds over which the regime may have changed before this sentence, or 0. */
  changeSeconds: number;
  incoming: SparseMessage;
  start: SparseMessage;
  end: SparseMessage;
}

/** The posterior of one sentence, given the whole chain. */
export interface SentencePosterior {
  factors: SentenceFactors;
  /** The likely spans, given that the sentence is signed: lag indexes and probabilities. */
  spans: { start: number; end: number; probability: number }[];
  skipProbability: number;
  /** In the order of `LAG_REGIMES`. */
  regimeProbabilities: Float32Array;
}

const CELL_COUNT = LAG_REGIMES.length * LAG_COUNT;
/** Forward entries with less than this fraction of the total are dropped. */
const BEAM_THRESHOLD = 1e-5;
/** Starts and spans with a lower posterior probability are left out of `spans`. */
const MIN_POSTERIOR = { start: 1e-4, span: 2e-5 };
/** The regime changes only before every this many sentences, which saves time and lets new regimes enter the beam. */
const REGIME_CHANGE_INTERVAL = 3;
/** A long episode yields to the event loop after this many sentences, so that an edit's realignment need not wait. */
const YIELD_INTERVAL = 32;

function multiplyByLag(cells: Uint16Array, values: ArrayLike<number>, weights: Float64Array): Float64Array {
  const products = new Float64Array(cells.length);
  for (let i = 0; i < cells.length; i++) products[i] = values[i] * weights[cells[i] % LAG_COUNT];
  return products;
}

function scatter(cells: Uint16Array, values: ArrayLike<number>, table: Float64Array): void {
  table.fill(0);
  for (let i = 0; i < cells.length; i++) table[cells[i]] = values[i];
}

/**
 * Beam-pruned forward-backward inference over the start and end of every sentence and the lag regime. It takes time
 * and memory linear in the number of sentences.
 */
export class ForwardBackward {
  /** The log of the marginal likelihood of the evidence, after `runForward`. */
  logLikelihood = 0;
  private readonly steps: ForwardStep[] = [];
  /** Dense [regime, lag index] scratch tables. */
  private readonly table = new Float64Array(CELL_COUNT);
  private readonly spareTable = new Float64Array(CELL_COUNT);
  private readonly spanTable = new Float64Array(LAG_COUNT ** 2);

  async runForward(
    sentenceCount: number,
    createFactors: (index: number) => SentenceFactors,
    regimePrior: ArrayLike<number>,
    breakTimes: number[],
  ): Promise<void> {
    const { table, spareTable, steps } = this;
    for (let regime = 0; regime < LAG_REGIMES.length; regime++) table[regime * LAG_COUNT] = regimePrior[regime];
    let incoming = this.extractMessage();
    for (let index = 0; index < sentenceCount; index++) {
      if (index % YIELD_INTERVAL === YIELD_INTERVAL - 1) await setImmediate();
      const factors = createFactors(index);
      const changeSeconds = this.getChangeSeconds(factors.priorStart, breakTimes);
      if (changeSeconds > 0) {
        scatter(incoming.cells, incoming.values, spareTable);
        applyRegimeChange(changeSeconds, spareTable, table, true);
        incoming = this.extractMessage();
      }
      applyTransition(factors.gap, incoming.cells, incoming.values, table, true);
      const start = this.extractMessage();
      const end = this.propagateToEnd(factors, start);
      steps.push({ factors, changeSeconds, incoming, start, end });
      incoming = end;
    }
  }

  /** Calls `decode` for each sentence, last first, and returns the results in order. */
  async runBackward<Result>(decode: (posterior: SentencePosterior, index: number) => Result): Promise<Result[]> {
    const { table, spareTable, steps } = this;
    const results: Result[] = [];
    let future: Float64Array = new Float64Array(steps.at(-1)?.end.cells.length ?? 0).fill(1);
    for (let index = steps.length - 1; index >= 0; index--) {
      if (index % YIELD_INTERVAL === YIELD_INTERVAL - 1) await setImmediate();
      const { factors, changeSeconds, incoming, start } = steps[index];
      const { posterior, startFuture } = this.propagateToStart(steps[index], future);
      results.push(decode(posterior, index));
      scatter(start.cells, startFuture, table);
      future = new Float64Array(incoming.cells.length);
      applyTransition(factors.gap, incoming.cells, future, table, false);
      if (changeSeconds > 0) {
        scatter(incoming.cells, future, spareTable);
        applyRegimeChange(changeSeconds, spareTable, table, false);
        future = new Float64Array(steps[index - 1].end.cells).map((cell) => table[cell]);
      }
    }
    return results.reverse();
  }

  /** Returns `ForwardStep.changeSeconds` for the next sentence, which starts at `priorStart`. */
  private getChangeSeconds(priorStart: number, breakTimes: number[]): number {
    const { steps } = this;
    const previousStart = steps.at(-1)?.factors.priorStart ?? Infinity;
    if (breakTimes.some((timeMs) => previousStart < timeMs && timeMs <= priorStart)) return Infinity;
    const lastChange = steps.length % REGIME_CHANGE_INTERVAL === 0 ? steps.at(-REGIME_CHANGE_INTERVAL) : undefined;
    return lastChange ? Math.max((priorStart - lastChange.factors.priorStart) / 1000, 1) : 0;
  }

  /** Normalises and prunes `table`, and clears it. */
  private extractMessage(): SparseMessage {
    const { table } = this;
    let total = 0;
    for (let cell = 0; cell < CELL_COUNT; cell++) total += table[cell];
    const threshold = BEAM_THRESHOLD * total;
    let count = 0;
    for (let cell = 0; cell < CELL_COUNT; cell++) if (table[cell] > threshold) count++;
    const message = { cells: new Uint16Array(count), values: new Float32Array(count) };
    for (let cell = 0, i = 0; i < count; cell++) {
      if (!(table[cell] > threshold)) continue;
      message.cells[i] = cell;
      message.values[i++] = table[cell] / total;
    }
    table.fill(0);
    this.logLikelihood += Math.log(total);
    return message;
  }

  private multiplyTable(weights: Float64Array): void {
    const { table } = this;
    for (let row = 0; row < CELL_COUNT; row += LAG_COUNT)
      for (let i = 0; i < LAG_COUNT; i++) table[row + i] *= weights[i];
  }

  private propagateToEnd(factors: SentenceFactors, { cells, values }: SparseMessage): SparseMessage {
    const { table } = this;
    applyTransition(factors.duration, cells, multiplyByLag(cells, values, factors.startWeights), table, true);
    this.multiplyTable(factors.endWeights);
    for (const { shift, weights } of factors.skips) {
      for (let i = 0; i < cells.length; i++) {
        const lagIndex = cells[i] % LAG_COUNT;
        if (lagIndex + shift >= 0) table[cells[i] + shift] += weights[lagIndex] * values[i];
      }
    }
    if (factors.finalWeights) this.multiplyTable(factors.finalWeights);
    return this.extractMessage();
  }

  /** `endFuture` is the backward message at the cells of `end`. `startFuture` is that at the cells of `start`. */
  private propagateToStart(
    { factors, start, end }: ForwardStep,
    endFuture: Float64Array,
  ): { posterior: SentencePosterior; startFuture: Float64Array } {
    const { table } = this;
    const { cells, values } = start;
    scatter(end.cells, endFuture, table);
    if (factors.finalWeights) this.multiplyTable(factors.finalWeights);
    const startFuture = new Float64Array(cells.length);
    for (const { shift, weights } of factors.skips) {
      for (let i = 0; i < cells.length; i++) {
        const lagIndex = cells[i] % LAG_COUNT;
        if (lagIndex + shift >= 0) startFuture[i] += weights[lagIndex] * table[cells[i] + shift];
      }
    }
    this.multiplyTable(factors.endWeights);
    const signedFuture = new Float64Array(cells.length);
    applyTransition(factors.duration, cells, signedFuture, table, false);

    let [signedTotal, skippedTotal] = [0, 0];
    for (let i = 0; i < cells.length; i++) {
      signedFuture[i] *= factors.startWeights[cells[i] % LAG_COUNT];
      signedTotal += values[i] * signedFuture[i];
      skippedTotal += values[i] * startFuture[i];
    }
    const total = signedTotal + skippedTotal;
    const regimeProbabilities = new Float32Array(LAG_REGIMES.length);
    for (let i = 0; i < cells.length; i++) {
      startFuture[i] = (startFuture[i] + signedFuture[i]) / total;
      regimeProbabilities[Math.floor(cells[i] / LAG_COUNT)] += values[i] * startFuture[i];
    }
    const spans = this.listLikelySpans(factors, start, signedFuture, signedTotal);
    return { posterior: { factors, spans, skipProbability: skippedTotal / total, regimeProbabilities }, startFuture };
  }

  /** Reads the backward message of the end from `table`. */
  private listLikelySpans(
    factors: SentenceFactors,
    { cells, values }: SparseMessage,
    signedFuture: Float64Array,
    signedTotal: number,
  ): SentencePosterior['spans'] {
    const { table, spareTable, spanTable } = this;
    const [cell, value] = [new Uint16Array(1), new Float64Array(1)];
    const starts = new Set<number>();
    spareTable.fill(0);
    for (let i = 0; i < cells.length; i++) {
      if (!(values[i] * signedFuture[i] > MIN_POSTERIOR.start * signedTotal)) continue;
      const start = cells[i] % LAG_COUNT;
      const row = cells[i] - start;
      starts.add(start);
      cell[0] = cells[i];
      value[0] = (values[i] * factors.startWeights[start]) / signedTotal;
      applyTransition(factors.duration, cell, value, spareTable, true);
      for (let end = 0; end < LAG_COUNT; end++) {
        spanTable[start * LAG_COUNT + end] += spareTable[row + end] * table[row + end];
        spareTable[row + end] = 0;
      }
    }
    const spans: SentencePosterior['spans'] = [];
    for (const start of starts) {
      for (let end = 0; end < LAG_COUNT; end++) {
        const probability = spanTable[start * LAG_COUNT + end];
        if (probability > MIN_POSTERIOR.span) spans.push({ start, end, probability });
        spanTable[start * LAG_COUNT + end] = 0;
      }
    }
    return spans;
  }
}
