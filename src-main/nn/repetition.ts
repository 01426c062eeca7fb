const MIN_REPEATS = 4;
const MIN_TOKENS = 24;

/**
 * If `ids` ends in a repetition, returns the index after its first period. Natural text repeats a word or a song line a
 * few times, so a repetition needs both MIN_TOKENS tokens and MIN_REPEATS periods.
 */
export function findRepetitionCutoff(ids: number[]): number | undefined {
  for (let period = 1; period * MIN_REPEATS <= ids.length; period++) {
    let cutoff = ids.length;
    while (cutoff > period && ids[cutoff - 1] === ids[cutoff - 1 - period]) cutoff--;
    if (ids.length - cutoff + period >= Math.max(MIN_TOKENS, MIN_REPEATS * period)) return cutoff;
  }
  return undefined;
}
