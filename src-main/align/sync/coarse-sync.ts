import type { CoarseSync, CueToAlign, EpisodeOptions } from '../../../src-shared/alignment';
import { sum } from '../../../src-shared/numbers';
import type { ActivityIntegrals } from '../evidence/boundary-evidence';
import type { SentenceWordEvidence } from '../evidence/words';
import { computeLogLikelihood, DEFAULT_REGIME_PRIOR } from '../global/align';
import type { ChainEvidence } from '../global/factors';
import { MEAN_LAGS_MS } from '../global/lag-grid';
import { ALIGNED_PROFILE, LAG_REGIMES, TIMING_PROFILES } from '../global/timing-profiles';
import { findAlignedUnits, sampleSentences, type CueSentence } from '../sentences';
import type { TrackedVideo } from '../tracked-video';
import { isMismatched } from './mismatch';
import { getBreakCost, proposeSigningMaps } from './signing-sync';
import { syncToSpeech } from './speech-sync';
import { applyTimeMap, getBreakTimes, IDENTITY_MAP, type TimeMap } from './time-map';

export interface SyncContext {
  video: Pick<TrackedVideo, 'durationMs' | 'speechActivity' | 'speechSync'>;
  integrals: ActivityIntegrals;
  options: EpisodeOptions;
  /** Text-independent. */
  evidence: ChainEvidence;
  /** Those that know words of the cues. */
  lexicons: SentenceWordEvidence[];
  /** Whether the signer uses the signs of `lexicon`, judged without the cues. False if that cannot be told. */
  isSignersLexicon: (lexicon: SentenceWordEvidence) => Promise<boolean>;
}

export interface SyncResult {
  sync: CoarseSync;
  /** In the order of `LAG_REGIMES`. */
  regimePrior: number[];
  /** Those whose signs are seen near their words, after the sync. */
  lexicons: SentenceWordEvidence[];
  isMismatch: boolean;
  /** After the sync, the cues lie on the speech in the audio. */
  isOnSpeech: boolean;
}

/** A time map with the evidence for it. */
export interface SyncCandidate {
  map: TimeMap;
  regimePrior: number[];
  /** The synced sentences that lie in the video, and the number that do not. */
  sentences: CueSentence[];
  outsideCount: number;
  /** Of the chain, for `sampleSentences(sentences)`. The first call runs the chain. */
  getLogLikelihood: () => Promise<number>;
  /** For each of the context's lexicons. */
  lexiconLogOdds: number[];
}

/** Log-probability costs of what a map supposes. Few sentences fit somewhere by chance, so their offset costs more. */
const COST = {
  offset: 3.5,
  offsetOfOneSentence: 5,
  scale: 4,
  outside: 3,
  perOutsideSentence: 0.3,
  perUncoveredSecond: 0.2,
};
/** Word evidence counts each word as independent, which overstates it. */
const LEXICON_WEIGHT = 0.6;
/** A speech offset in this range may also be that of subtitles which are already timed to the signing. */
const SIGNED_OFFSETS_MS = { min: -5000, max: 0 };
/** Subtitles that fit the speech are seldom timed to the signing, and this scales that prior. */
const ALIGNED_FACTOR_ON_SPEECH = 0.05;
/** After a sync to the signing the mean lag is only roughly known, so its prior is flattened by this exponent. */
const FLATTENING_EXPONENT = 0.3;

function reweightRegimes(getWeight: (probability: number, isAligned: boolean) => number): number[] {
  const weights = LAG_REGIMES.map(({ probability, profileIndex }) =>
    getWeight(probability, TIMING_PROFILES[profileIndex] === ALIGNED_PROFILE),
  );
  return weights.map((weight) => weight / sum(weights));
}

const SPEECH_REGIME_PRIOR = reweightRegimes(
  (probability, isAligned) => (isAligned ? ALIGNED_FACTOR_ON_SPEECH : 1) * probability,
);
const SIGNING_REGIME_PRIOR = reweightRegimes((probability, isAligned) =>
  isAligned ? 0 : probability ** FLATTENING_EXPONENT,
);

const softplus = (value: number): number => Math.max(value, 0) + Math.log1p(Math.exp(-Math.abs(value)));

/** Returns the seconds of signing that no sentence can reach with a lag in `MEAN_LAGS_MS`. */
function measureUncoveredSigning(
  sentences: CueSentence[],
  { integrals: { integrateSigning }, video }: SyncContext,
): number {
  let [total, coveredUntil] = [0, 0];
  for (const { prior } of sentences) {
    total += Math.max(0, integrateSigning(prior.start + MEAN_LAGS_MS[0]) - integrateSigning(coveredUntil));
    coveredUntil = Math.max(coveredUntil, prior.end + MEAN_LAGS_MS[MEAN_LAGS_MS.length - 1]);
  }
  return total + Math.max(0, integrateSigning(video.durationMs) - integrateSigning(coveredUntil));
}

function computeMapCost({ scale, segments }: TimeMap, units: CueSentence[]): number {
  const breakCosts = segments.slice(1).map(({ fromMs }) => {
    const previous = units.findLast(({ prior }) => prior.start < fromMs);
    return getBreakCost(fromMs - (previous?.prior.end ?? fromMs));
  });
  return (
    (segments[0].offsetMs === 0 ? 0 : COST.offset + COST.offsetOfOneSentence / units.length) +
    (scale === 1 ? 0 : COST.scale) +
    sum(breakCosts)
  );
}

function createCandidate(
  cues: CueToAlign[],
  units: CueSentence[],
  map: TimeMap,
  regimePrior: number[],
  { evidence, lexicons, video: { durationMs } }: SyncContext,
): SyncCandidate {
  const sentences = findAlignedUnits(applyTimeMap(cues, map), durationMs);
  const sample = sampleSentences(sentences);
  const input = { sentences: sample, evidence, durationMs, regimePrior, breakTimes: getBreakTimes(map) };
  let logLikelihood: Promise<number> | undefined;
  return {
    map,
    regimePrior,
    sentences,
    outsideCount: Math.max(0, units.length - sentences.length),
    getLogLikelihood: () => (logLikelihood ??= computeLogLikelihood(input)),
    lexiconLogOdds: lexicons.map((lexicon) => lexicon.computeLexiconLogOdds(sample)),
  };
}

/** Returns the log of the candidate's posterior probability, up to a constant. */
async function scoreCandidate(candidate: SyncCandidate, units: CueSentence[], context: SyncContext): Promise<number> {
  const { map, sentences, outsideCount, lexiconLogOdds } = candidate;
  const logLikelihood = await candidate.getLogLikelihood();
  const sampleSize = sampleSentences(sentences).length;
  const uncoveredSeconds = measureUncoveredSigning(sentences, context);
  // Sentences outside the video explain nothing, and must not score better than those inside.
  const outsideCost =
    outsideCount === 0
      ? 0
      : COST.outside + outsideCount * Math.max(COST.perOutsideSentence, -logLikelihood / sampleSize || 0);
  const evidenceScore =
    (logLikelihood + LEXICON_WEIGHT * sum(lexiconLogOdds.map(softplus))) * (sentences.length / sampleSize || 0);
  return evidenceScore - computeMapCost(map, units) - outsideCost - COST.perUncoveredSecond * uncoveredSeconds;
}

/** A single candidate is returned without being scored. */
async function selectBest(
  candidates: SyncCandidate[],
  units: CueSentence[],
  context: SyncContext,
): Promise<SyncCandidate> {
  if (candidates.length === 1) return candidates[0];
  const scores: number[] = [];
  for (const candidate of candidates) scores.push(await scoreCandidate(candidate, units, context));
  return candidates[scores.reduce((best, score, index) => (score > scores[best] ? index : best), 0)];
}

/**
 * Finds the offset, frame-rate ratio and breaks between `cues` and the video: from the speech if the cues fit it, and
 * otherwise from the signing. Reports a mismatch if neither supports them.
 */
export async function findCoarseSync(cues: CueToAlign[], context: SyncContext): Promise<SyncResult> {
  const {
    video: { durationMs, speechActivity, speechSync },
    integrals,
    lexicons,
  } = context;
  const sentences = findAlignedUnits(cues, Infinity);
  const toCandidate = (map: TimeMap, regimePrior: number[]) =>
    createCandidate(cues, sentences, map, regimePrior, context);
  const toResult = (
    { map, regimePrior, lexiconLogOdds }: SyncCandidate,
    source: CoarseSync['source'],
    isMismatch = false,
  ): SyncResult => ({
    sync: { source, ...(isMismatch ? IDENTITY_MAP : map) },
    regimePrior,
    lexicons: lexicons.filter((_, i) => lexiconLogOdds[i] > 0),
    isMismatch,
    isOnSpeech: regimePrior === SPEECH_REGIME_PRIOR,
  });
  if (context.options.isFromSpeech) return toResult(toCandidate(IDENTITY_MAP, SPEECH_REGIME_PRIOR), 'speech');
  if (sentences.length === 0) return toResult(toCandidate(IDENTITY_MAP, DEFAULT_REGIME_PRIOR), 'signing');

  const priors = sentences.map(({ prior }) => prior);
  const speech = speechSync ?? (speechActivity && syncToSpeech(priors, speechActivity));
  if (speech?.map) {
    const { scale, segments } = speech.map;
    const candidates = [toCandidate(speech.map, SPEECH_REGIME_PRIOR)];
    const mayBeSigned =
      scale === 1 &&
      segments.every(({ offsetMs }) => offsetMs > SIGNED_OFFSETS_MS.min && offsetMs < SIGNED_OFFSETS_MS.max);
    if (mayBeSigned) candidates.push(toCandidate(IDENTITY_MAP, DEFAULT_REGIME_PRIOR));
    return toResult(await selectBest(candidates, sentences, context), 'speech');
  }

  const candidates = [toCandidate(IDENTITY_MAP, DEFAULT_REGIME_PRIOR)];
  const maps = [undefined, ...lexicons].flatMap((words) =>
    proposeSigningMaps({ sentences, durationMs, integrals, words }),
  );
  const getKey = ({ scale, segments }: TimeMap) =>
    `${scale} ${segments.map(({ fromMs, offsetMs }, i) => [i && fromMs, offsetMs])}`;
  for (const map of new Map(maps.map((map) => [getKey(map), map])).values())
    candidates.push(toCandidate(map, map.segments[0].offsetMs === 0 ? DEFAULT_REGIME_PRIOR : SIGNING_REGIME_PRIOR));
  const inVideo = candidates.filter((candidate) => candidate.sentences.length > 0);
  const best = await selectBest(inVideo.length > 0 ? inVideo : candidates, sentences, context);
  const isMismatch =
    !context.options.ignoreMismatch &&
    !cues.some(({ fixed }) => fixed) &&
    (await isMismatched(best, context, speech?.isConclusive === true));
  return toResult(best, 'signing', isMismatch);
}
