/** A window overrules the main language only with this probability and this much speech, since related languages are confused. */
const MIN_SWITCH_PROBABILITY = 0.9;
const MIN_SWITCH_DURATION_MS = 5000;

/** By language code. */
export type LanguageScores = Record<string, number>;

export interface LanguageObservation {
  probabilities: LanguageScores;
  durationMs: number;
}

export const findBestLanguage = (scores: LanguageScores): string =>
  Object.keys(scores).reduce((best, code) => (scores[code] > scores[best] ? code : best));

/** Adds `observations` to `totals`, which are weighted by duration, and returns the language of each. */
export function detectLanguages(observations: LanguageObservation[], totals: LanguageScores): string[] {
  for (const { probabilities, durationMs } of observations) {
    for (const [code, probability] of Object.entries(probabilities)) {
      totals[code] = (totals[code] ?? 0) + probability * durationMs;
    }
  }
  return observations.map(({ probabilities, durationMs }) => {
    const best = findBestLanguage(probabilities);
    const isConfident = probabilities[best] >= MIN_SWITCH_PROBABILITY && durationMs >= MIN_SWITCH_DURATION_MS;
    return isConfident ? best : findBestLanguage(totals);
  });
}
