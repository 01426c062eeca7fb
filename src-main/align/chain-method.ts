import type { CueToAlign, EpisodeOptions } from '../../src-shared/alignment';
import { lowerBound } from '../../src-shared/numbers';
import type { Span } from '../../src-shared/span';
import type { AlignmentMethod, AlignmentResult } from './episode-aligner';
import { EpisodeFitter, type EpisodeFit, type ModelEvidence } from './episode-fit';
import { combineEvidence } from './evidence/evidence';
import { alignSentences, DEFAULT_REGIME_PRIOR, type AlignedSentence, type ChainInput } from './global/align';
import { computeProbabilityCurve } from './global/curve';
import { createPredictions } from './predictions';
import { getSigningOrder, type CueSentence } from './sentences';
import { applyTimeMap, getBreakTimes, isIdentityMap } from './sync/time-map';
import type { TrackedVideo } from './tracked-video';

/** A local realignment takes this fraction of its regime prior from the whole episode's posterior. */
const EPISODE_REGIME_WEIGHT = 0.95;

/** Returns the fixed spans of the cues that are in no sentence, by the index of the sentence that follows each. */
function findInsertedSpans(cues: CueToAlign[], sentences: CueSentence[]): Map<number, Span[]> {
  const sentenceIndices = new Map(sentences.flatMap(({ cues }, i) => cues.map((cue) => [cue, i])));
  const inserted = new Map<number, Span[]>();
  let next = 0;
  for (const index of getSigningOrder(cues)) {
    const { fixed } = cues[index];
    const sentenceIndex = sentenceIndices.get(index);
    if (sentenceIndex !== undefined) next = sentenceIndex + 1;
    else if (fixed && inserted.has(next)) inserted.get(next)?.push(fixed);
    else if (fixed) inserted.set(next, [fixed]);
  }
  return inserted;
}

function getLocalRegimePrior(episode: AlignedSentence[], first: CueSentence | undefined): number[] | undefined {
  const index = lowerBound(
    episode.map(({ prior }) => prior.start),
    first?.prior.start ?? 0,
  );
  const posterior = (episode[index] ?? episode.at(-1))?.decision.regimeProbabilities;
  return posterior && DEFAULT_REGIME_PRIOR.map((prior, i) => prior + EPISODE_REGIME_WEIGHT * (posterior[i] - prior));
}

/** Aligns by the global chain: coarse sync and the episode's fit first, then all evidence together, then calibration. */
export function createChainMethod(video: TrackedVideo, model: ModelEvidence): Omit<AlignmentMethod, 'spotWord'> {
  const fitter = new EpisodeFitter(video, model);
  /** From the last alignment of the whole episode. */
  let last: { fit: EpisodeFit; sentences: AlignedSentence[] } | undefined;

  async function alignWithFit(
    cues: CueToAlign[],
    fit: EpisodeFit,
    episode?: AlignedSentence[],
  ): Promise<AlignmentResult & { sentences: AlignedSentence[] }> {
    const synced = applyTimeMap(cues, fit.sync);
    const units = fit.findUnits(synced);
    const input: ChainInput = {
      sentences: units,
      evidence: { ...fit.evidence },
      durationMs: video.durationMs,
      insertedSpans: findInsertedSpans(synced, units),
      // A break that was found from the speech is exact, and leaves the lag as it was.
      breakTimes: fit.sync.source === 'signing' ? getBreakTimes(fit.sync) : [],
      regimePrior: episode ? getLocalRegimePrior(episode, units[0]) : fit.regimePrior,
    };
    for (const provider of model.getProviders(fit.lexicons)) {
      await provider.prepare?.(units, () => alignSentences(input));
      input.evidence.scoreEdges = combineEvidence(input.evidence.scoreEdges, provider.evidence);
    }
    const sentences = await alignSentences(input);
    const predictions = createPredictions(cues, synced, sentences, video, fit.lexicons.length > 0 ? 'words' : 'motion');
    return {
      sentences,
      predictions,
      sync: isIdentityMap(fit.sync) ? undefined : fit.sync,
      explainCue: (index) => ({
        ...computeProbabilityCurve(sentences, index),
        words: fit.lexicons[0]?.findSpottedWords(cues[index].text, predictions[index]) ?? [],
      }),
    };
  }

  async function alignEpisode(cues: CueToAlign[], options?: EpisodeOptions): Promise<AlignmentResult> {
    const fit = await fitter.fitEpisode(cues, options);
    if (fit.isMismatch) {
      last = { fit, sentences: [] };
      return createMismatchResult(cues);
    }
    const { sentences, ...result } = await alignWithFit(cues, fit);
    last = { fit, sentences };
    return result;
  }

  return {
    model,
    async alignCues(cues, episode, options) {
      if (cues === episode) return alignEpisode(cues, options);
      // By fixing a cue, the user says that the subtitles do belong to the video.
      if (!last || (last.fit.isMismatch && episode.some(({ fixed }) => fixed))) await alignEpisode(episode);
      return !last || last.fit.isMismatch ? createMismatchResult(cues) : alignWithFit(cues, last.fit, last.sentences);
    },
  };
}

const createMismatchResult = (cues: CueToAlign[]): AlignmentResult => ({
  predictions: cues.map(({ prior }) => ({ ...prior, confidence: 0 })),
  isMismatch: true,
  explainCue: () => ({ curve: new Float32Array(), curveStart: 0, words: [] }),
});
