import { LAG_COUNT } from './lag-grid';
import { LAG_REGIMES } from './timing-profiles';

/** Per second: the mean lag drifts to a neighbouring value, or the regime is drawn again, as at a change of signer. */
const DRIFT_RATE = 0.003;
const RESAMPLE_RATE = 0.0005;

/**
 * Mixes the regimes of the [regime, lag index] table `source` over `seconds` of the episode, and writes the result to
 * `target`. The backward direction applies the transposed matrix.
 */
export function applyRegimeChange(
  seconds: number,
  source: Float64Array,
  target: Float64Array,
  isForward: boolean,
): void {
  const resample = Math.min(RESAMPLE_RATE * seconds, 0.5);
  const drift = (1 - resample) * Math.min(DRIFT_RATE * seconds, 0.3);
  const pooled = new Float64Array(LAG_COUNT);
  LAG_REGIMES.forEach(({ probability }, regime) => {
    const weight = isForward ? resample : resample * probability;
    for (let i = 0; i < LAG_COUNT; i++) pooled[i] += weight * source[regime * LAG_COUNT + i];
  });
  LAG_REGIMES.forEach(({ probability, profileIndex }, regime) => {
    const row = regime * LAG_COUNT;
    const sides = [-1, 1].filter((side) => LAG_REGIMES[regime + side]?.profileIndex === profileIndex);
    const stay = 1 - resample - sides.length * drift;
    const weight = isForward ? probability : 1;
    for (let i = 0; i < LAG_COUNT; i++) target[row + i] = stay * source[row + i] + weight * pooled[i];
    for (const side of sides) {
      for (let cell = row; cell < row + LAG_COUNT; cell++) target[cell] += drift * source[cell + side * LAG_COUNT];
    }
  });
}
