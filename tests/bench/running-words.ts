// Measures how well a cue's words locate its ground-truth span in continuous signing.
import { isScoredCue } from '../../src-main/align/metrics';
import { mean } from '../../src-shared/numbers';
import { STEP_MS } from '../../src-shared/track';

const SHIFTS_MS = [-4000, -3000, -2000, -1000, 1000, 2000, 3000, 4000];

/** Returns a function that gives a term's mean probability over a span, divided by its mean over the episode. */
function createLiftFunction(evidence, term) {
  const cumulativeSums = [0];
  for (const probability of evidence.getProbabilities(term))
    cumulativeSums.push(cumulativeSums.at(-1) + probability / evidence.getMeanProbability(term));
  const getSum = (step) => cumulativeSums[Math.min(Math.max(step, 0), cumulativeSums.length - 1)];
  return (from, to) => (getSum(to) - getSum(from)) / (to - from);
}

/**
 * `wordAuc`: how often a word is stronger in its cue's span than in an equal span elsewhere in the episode.
 * `spanWins`: how often all of a cue's words together prefer its true span to that span moved by 1 to 4 s.
 * `natsPerWord`: the mean log-likelihood ratio of a word in its true span.
 */
export async function scoreRunningWords(spotter, episodes) {
  const [aucs, wins, nats] = [[], [], []];
  for (const { poses, truth } of episodes) {
    const evidence = await spotter.computePosteriors(poses);
    for (const cue of truth.filter(isScoredCue)) {
      const [from, to] = [cue.start, cue.end].map((ms) => Math.round(ms / STEP_MS));
      const terms = new Map(spotter.lexicon.findEntries(cue.text).map((term) => [String(term.signs), term]));
      const lifts = [...terms.values()].map((term) => createLiftFunction(evidence, term));
      if (lifts.length === 0) continue;
      const getLogRatios = (shift) =>
        [...terms.values()].map(({ signedProbability }, index) =>
          Math.log(1 + signedProbability * (lifts[index](from + shift, to + shift) - 1)),
        );
      nats.push(...getLogRatios(0));
      wins.push(
        mean(SHIFTS_MS.map((ms) => Number(mean(getLogRatios(0)) > mean(getLogRatios(Math.round(ms / STEP_MS)))))),
      );
      const length = to - from;
      const others = [...Array(poses.steps - length).keys()].filter((start) => Math.abs(start - from) >= length);
      if (others.length === 0) continue;
      for (const lift of lifts) aucs.push(mean(others.map((start) => +(lift(from, to) > lift(start, start + length)))));
    }
  }
  return { words: nats.length, cues: wins.length, wordAuc: mean(aucs), spanWins: mean(wins), natsPerWord: mean(nats) };
}
