import type { CoarseSync, CueToAlign, EpisodeOptions } from '../../src-shared/alignment';
import { sum } from '../../src-shared/numbers';
import {
  combineSignals,
  COST_PER_SECOND,
  createActivityIntegrals,
  createBoundaryEvidence,
  type ActivityIntegrals,
} from './evidence/boundary-evidence';
import { computeMotionSignals, type BoundarySignal } from './evidence/boundary-signals';
import type { TextEvidenceProvider } from './evidence/evidence';
import { estimateSignalWeights, getWeightPrior } from './evidence/signal-weights';
import type { SentenceWordEvidence } from './evidence/words';
import { alignSentences } from './global/align';
import type { ChainEvidence } from './global/factors';
import { findAlignedUnits, sampleSentences, type CueSentence } from './sentences';
import { findCoarseSync, type SyncContext, type SyncResult } from './sync/coarse-sync';
import { createSpeechSnapper } from './sync/speech-activity';
import { applyTimeMap } from './sync/time-map';
import type { TrackedVideo } from './tracked-video';

/** What a model adds to the evidence of motion. */
export interface ModelEvidence {
  boundarySignals: BoundarySignal[];
  /** Returns the lexicons that know words of `texts`, whether or not this signer uses their signs. */
  getLexicons(texts: string[]): Promise<SentenceWordEvidence[]>;
  isSignersLexicon: SyncContext['isSignersLexicon'];
  /** Returns the providers to use, in order, given the lexicons whose signs this signer uses. */
  getProviders(lexicons: SentenceWordEvidence[]): TextEvidenceProvider[];
}

/** What is estimated from a whole episode, and holds while a few of its cues are realigned. */
export interface EpisodeFit extends SyncResult {
  /** The text-independent evidence, weighted for this signer. */
  evidence: ChainEvidence;
  /** Returns the units to align, for cues that are already synced. */
  findUnits: (syncedCues: CueToAlign[]) => CueSentence[];
}

/** The prior of the probability that a sentence is left out, as a mean and a number of pseudo-observations. */
const SKIP_PRIOR = { probability: 0.004, sentenceCount: 20 };
/** A fixed span further than this from its synced prior calls the coarse sync into question. */
const MAX_FIXED_LAG_MS = 8000;

function isContradicted(cues: CueToAlign[], sync: CoarseSync): boolean {
  return applyTimeMap(cues, sync).some(
    ({ prior, fixed }) => fixed && Math.abs(fixed.start - prior.start) > MAX_FIXED_LAG_MS,
  );
}

/** Fits the coarse sync and the weights of the evidence to the cues of one video. */
export class EpisodeFitter {
  private readonly signals: BoundarySignal[];
  private readonly integrals: ActivityIntegrals;
  private readonly defaultScores: BoundarySignal;
  private lastSync?: { key: string; result: SyncResult };

  constructor(
    private readonly video: TrackedVideo,
    private readonly model: ModelEvidence,
  ) {
    this.signals = [...computeMotionSignals(video.poses, video.motion), ...model.boundarySignals];
    this.integrals = createActivityIntegrals(video);
    this.defaultScores = combineSignals(
      video,
      this.signals,
      this.signals.map((signal) => getWeightPrior(signal).mean),
    );
  }

  async fitEpisode(cues: CueToAlign[], options: EpisodeOptions = {}): Promise<EpisodeFit> {
    const { video, signals, defaultScores } = this;
    const evidence = this.createEvidence(defaultScores, SKIP_PRIOR.probability);
    const result = await this.getSync(cues, evidence, options);
    const snapToSpeech =
      result.isOnSpeech && video.speechActivity ? createSpeechSnapper(video.speechActivity) : undefined;
    const findUnits = (syncedCues: CueToAlign[]) =>
      findAlignedUnits(syncedCues, video.durationMs).map((unit) => ({ ...unit, spoken: snapToSpeech?.(unit.prior) }));
    if (result.isMismatch) return { ...result, evidence, findUnits };

    const sentences = await alignSentences({
      sentences: sampleSentences(findUnits(applyTimeMap(cues, result.sync))),
      evidence,
      durationMs: video.durationMs,
      regimePrior: result.regimePrior,
    });
    const skipCount = sum(sentences.map(({ decision }) => decision.skipProbability));
    const skipProbability =
      (skipCount + SKIP_PRIOR.probability * SKIP_PRIOR.sentenceCount) / (sentences.length + SKIP_PRIOR.sentenceCount);
    const scores = combineSignals(video, signals, estimateSignalWeights(signals, defaultScores, sentences));
    return { ...result, findUnits, evidence: this.createEvidence(scores, skipProbability) };
  }

  private createEvidence(scores: BoundarySignal, skipProbability: number): ChainEvidence {
    const { integrals } = this;
    return {
      scoreEdges: createBoundaryEvidence(scores, integrals),
      integrateGapCost: (timeMs) => COST_PER_SECOND.gap * integrals.integrateSigning(timeMs),
      skipProbability,
    };
  }

  /** Reuses the last result while the priors and texts are the same and no fixed span contradicts it. */
  private async getSync(cues: CueToAlign[], evidence: ChainEvidence, options: EpisodeOptions): Promise<SyncResult> {
    const { video, integrals, lastSync } = this;
    const key = JSON.stringify(cues.map(({ prior, text, signed }) => [prior.start, prior.end, text, signed]));
    if (lastSync?.key === key && !lastSync.result.isMismatch && !isContradicted(cues, lastSync.result.sync))
      return lastSync.result;
    const lexicons = await this.model.getLexicons(findAlignedUnits(cues, Infinity).map(({ text }) => text));
    const result = await findCoarseSync(cues, {
      video,
      integrals,
      evidence,
      lexicons,
      options,
      isSignersLexicon: this.model.isSignersLexicon,
    });
    this.lastSync = { key, result };
    return result;
  }
}
