import { CELL_MS, getBandValue, getLastPosition, type Band, type EvidenceGrid } from './grid';

/** What the text says about the gap before a cue. `edge` is the start or the end of the video. */
export type GapKind = 'continuation' | 'sentence' | 'direction' | 'edge';

/** Mixture weights. A `long` gap lasts while the signer rests, and an `unscripted` one contains signing. */
const GAP_WEIGHTS: Record<GapKind, { none: number; short: number; long: number; unscripted: number }> = {
  continuation: { none: 0.7, short: 0.28, long: 0.02, unscripted: 0.001 },
  sentence: { none: 0.35, short: 0.6, long: 0.05, unscripted: 0.003 },
  direction: { none: 0.1, short: 0.4, long: 0.45, unscripted: 0.05 },
  edge: { none: 0.01, short: 0.01, long: 0.9, unscripted: 0.08 },
};

const MEAN_SECONDS = { short: 1, long: 10, unscripted: 20 };
/** Log-likelihood cost of a second of signing in a short or long gap. */
const SIGNING_COST = 2.2;
const CELL_SECONDS = CELL_MS / 1000;

/** Convolves a band with the gap's distribution, in time linear in the band's length. */
export class GapModel {
  private readonly restingRatios: Float64Array;
  private readonly unscriptedRatios: Float64Array;
  private readonly buffer: Float64Array;

  constructor({ activeSeconds }: EvidenceGrid) {
    const cellSeconds = activeSeconds.slice(1).map((total, cell) => total - activeSeconds[cell]);
    this.restingRatios = cellSeconds.map((seconds) => Math.exp(-SIGNING_COST * seconds));
    this.unscriptedRatios = cellSeconds.map((seconds) => Math.exp(-seconds / MEAN_SECONDS.unscripted));
    this.buffer = new Float64Array(activeSeconds.length);
  }

  /**
   * Propagates `source` in `direction` as far as position `limit`. Past `source`, it stops once the result is below
   * `minValue`.
   */
  propagate(source: Band, kind: GapKind, direction: 1 | -1, limit: number, minValue = 0): Band {
    const { restingRatios, unscriptedRatios, buffer } = this;
    const weights = GAP_WEIGHTS[kind];
    const shortRatio = Math.exp(-CELL_SECONDS / MEAN_SECONDS.short);
    const [shortWeight, longWeight, unscriptedWeight] = [
      (weights.short * (1 - shortRatio)) / shortRatio,
      (weights.long * CELL_SECONDS) / MEAN_SECONDS.long,
      (weights.unscripted * CELL_SECONDS) / MEAN_SECONDS.unscripted,
    ];
    const [origin, sourceEnd] =
      direction > 0 ? [source.first, getLastPosition(source)] : [getLastPosition(source), source.first];
    let [short, long, unscripted] = [0, 0, 0];
    let position = origin;
    for (; ; position += direction) {
      const value = getBandValue(source, position);
      const total = weights.none * value + shortWeight * short + longWeight * long + unscriptedWeight * unscripted;
      buffer[position] = total;
      if (direction * (limit - position) <= 0 || (direction * (position - sourceEnd) > 0 && total < minValue)) break;
      const cell = direction > 0 ? position : position - 1;
      short = (short + value) * restingRatios[cell] * shortRatio;
      long = (long + value) * restingRatios[cell];
      unscripted = (unscripted + value) * unscriptedRatios[cell];
    }
    const first = Math.min(origin, position);
    return { first, values: buffer.slice(first, Math.max(origin, position) + 1) };
  }
}
