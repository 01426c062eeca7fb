import { mean } from '../../../src-shared/numbers';
import { findRepetitionCutoff } from '../../nn/repetition';

/**
 * `end`: the end token was generated. `loop`: truncated after the first period of a repetition. `limit`: reached
 * `maxTokens`.
 */
export type FinishReason = 'end' | 'loop' | 'limit';

export interface FinishedBeam {
  /** With the end token, if it has one. */
  ids: number[];
  logProbs: number[];
  /** The mean of `logProbs`. */
  score: number;
  finishReason: FinishReason;
}

export interface ActiveBeam<State> {
  ids: number[];
  logProbs: number[];
  totalLogProb: number;
  /** Decoder state for all tokens but the last. */
  state: State;
}

export interface BeamSuccessors<State> {
  state: State;
  ids: ArrayLike<number>;
  logProbs: ArrayLike<number>;
}

export interface BeamSearchOptions<State> {
  beams: number;
  maxTokens: number;
  endId: number;
  stopLoops: boolean;
  initialState: State;
  /** Returns the top `count` next tokens of each beam. */
  step(beams: ActiveBeam<State>[], count: number): Promise<BeamSuccessors<State>[]>;
}

export const createFinishedBeam = (ids: number[], logProbs: number[], finishReason: FinishReason): FinishedBeam => ({
  ids,
  logProbs,
  score: mean(logProbs),
  finishReason,
});

/**
 * Returns the finished beams, best first. Apart from `stopLoops`, it matches the default beam search of Hugging Face
 * transformers. A repeating beam is ranked before truncation: ranked after it, it would lose to its own slight
 * variations.
 */
export async function runBeamSearch<State>(options: BeamSearchOptions<State>): Promise<FinishedBeam[]> {
  const { beams: beamWidth, maxTokens } = options;
  let running: ActiveBeam<State>[] = [{ ids: [], logProbs: [], totalLogProb: 0, state: options.initialState }];
  let ranked: { rankScore: number; finished: FinishedBeam }[] = [];
  for (let length = 1; length <= maxTokens && running.length > 0; length++) {
    // Twice as many as are needed, since up to half of them may end here.
    const candidates = selectTopCandidates(running, await options.step(running, 2 * beamWidth), 2 * beamWidth);
    const finishedCandidates = candidates.map((beam) => finishIfEnded(beam, options));
    running = candidates.filter((_, rank) => !finishedCandidates[rank]).slice(0, beamWidth);
    finishedCandidates.slice(0, beamWidth).forEach((finished, rank) => {
      if (finished) ranked.push({ rankScore: candidates[rank].totalLogProb / length, finished });
    });
    ranked = ranked.sort((a, b) => b.rankScore - a.rankScore).slice(0, beamWidth);
    if (finishedCandidates[0]?.finishReason === 'loop') break;
    if (ranked.length === beamWidth && running[0]?.totalLogProb / length <= ranked[beamWidth - 1].rankScore) break;
  }
  return ranked.map(({ finished }) => finished);
}

function selectTopCandidates<State>(
  beams: ActiveBeam<State>[],
  successors: BeamSuccessors<State>[],
  count: number,
): ActiveBeam<State>[] {
  return successors
    .flatMap(({ state, ids, logProbs }, row) =>
      Array.from(ids, (id, index) => ({ parent: beams[row], state, id, logProb: logProbs[index] })),
    )
    .sort((a, b) => b.parent.totalLogProb + b.logProb - (a.parent.totalLogProb + a.logProb))
    .slice(0, count)
    .map(({ parent, state, id, logProb }) => ({
      ids: [...parent.ids, id],
      logProbs: [...parent.logProbs, logProb],
      totalLogProb: parent.totalLogProb + logProb,
      state,
    }));
}

function finishIfEnded<State>(
  { ids, logProbs }: ActiveBeam<State>,
  options: BeamSearchOptions<State>,
): FinishedBeam | undefined {
  if (ids.at(-1) === options.endId) return createFinishedBeam(ids, logProbs, 'end');
  const cutIndex = options.stopLoops ? findRepetitionCutoff(ids) : undefined;
  if (cutIndex) return createFinishedBeam(ids.slice(0, cutIndex), logProbs.slice(0, cutIndex), 'loop');
  return ids.length === options.maxTokens ? createFinishedBeam(ids, logProbs, 'limit') : undefined;
}
