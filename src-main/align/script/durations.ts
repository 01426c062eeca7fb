import { clamp, sum } from '../../../src-shared/numbers';
import { CELL_MS } from './grid';

/** A text of `length` takes `exp(logScale) * length ** exponent` seconds to sign. */
export interface DurationModel {
  logScale: number;
  exponent: number;
  /** Of the log duration. */
  stdDev: number;
}

export interface DurationObservation {
  length: number;
  /** Posterior moments of the log duration in seconds. */
  mean: number;
  variance: number;
  weight: number;
}

/** Each weight is that of pseudo-observations, which matter in a short script. */
const PRIOR = { exponent: 0.7, exponentWeight: 1.5, stdDev: 0.3, stdDevWeight: 10 };
const DEGREES_OF_FREEDOM = 6;
/** Durations further than this factor from the expected one are not considered. */
const MAX_DURATION_RATIO = 3.2;
const EXPECTED_SECONDS = { min: 0.4, max: 60 };

export const getExpectedSeconds = ({ logScale, exponent }: DurationModel, length: number): number =>
  clamp(Math.exp(logScale) * length ** exponent, EXPECTED_SECONDS.min, EXPECTED_SECONDS.max);

/** The model under which texts of `lengths` take `totalSeconds` together. */
export const createInitialModel = (lengths: number[], totalSeconds: number, exponent: number): DurationModel => ({
  logScale: Math.log(Math.max(totalSeconds, 1) / sum(lengths.map((length) => length ** exponent))),
  exponent,
  stdDev: PRIOR.stdDev,
});

/** Weighted linear regression in log-log space, regularised towards the prior exponent and deviation. */
export function fitDurationModel(observations: DurationObservation[]): DurationModel | undefined {
  const getTotal = (getValue: (observation: DurationObservation) => number): number =>
    sum(observations.map((observation) => observation.weight * getValue(observation)));
  const count = getTotal(() => 1);
  if (count < 1) return undefined;
  const [meanX, meanY] = [getTotal(({ length }) => Math.log(length)) / count, getTotal(({ mean }) => mean) / count];
  const exponent =
    (getTotal(({ length, mean }) => (Math.log(length) - meanX) * (mean - meanY)) +
      PRIOR.exponentWeight * PRIOR.exponent) /
    (getTotal(({ length }) => (Math.log(length) - meanX) ** 2) + PRIOR.exponentWeight);
  const logScale = meanY - exponent * meanX;
  const squares = getTotal(
    ({ length, mean, variance }) => (mean - logScale - exponent * Math.log(length)) ** 2 + variance,
  );
  return {
    logScale,
    exponent,
    stdDev: Math.sqrt((squares + PRIOR.stdDevWeight * PRIOR.stdDev ** 2) / (count + PRIOR.stdDevWeight)),
  };
}

/** Probabilities of the durations from `minCells` upwards. */
export interface DurationTable {
  minCells: number;
  probabilities: Float64Array;
}

/** A Student's t distribution of the log duration. */
export function createDurationTable(expectedSeconds: number, stdDev: number): DurationTable {
  const expectedCells = (1000 * expectedSeconds) / CELL_MS;
  const minCells = Math.max(2, Math.floor(expectedCells / MAX_DURATION_RATIO));
  const densities = new Float64Array(Math.ceil(expectedCells * MAX_DURATION_RATIO) - minCells + 1).map((_, offset) => {
    const deviation = Math.log((minCells + offset) / expectedCells) / stdDev;
    return (1 + deviation ** 2 / (DEGREES_OF_FREEDOM - 2)) ** (-(DEGREES_OF_FREEDOM + 1) / 2) / (minCells + offset);
  });
  const total = sum(densities);
  return { minCells, probabilities: densities.map((density) => density / total) };
}
