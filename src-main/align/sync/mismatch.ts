import { mean } from '../../../src-shared/numbers';
import { shiftSpan } from '../../../src-shared/span';
import { computeLogLikelihood } from '../global/align';
import { MEAN_LAGS_MS } from '../global/lag-grid';
import { sampleSentences, type CueSentence } from '../sentences';
import type { SyncCandidate, SyncContext } from './coarse-sync';

/** Subtitles are compared with copies of themselves that are rotated by these fractions. */
const DECOY_ROTATIONS = [0.25, 0.5, 0.75];
/** Word evidence this strong, in log odds, settles that the subtitles belong. With a signer of its language, this weak that they do not. */
const LEXICON_LOG_ODDS = { match: 6, mismatch: -2 };
/** The subtitles' extent differs from the signing's if this fraction of them lies outside the video, or of the signing outside them. */
const EXTENT = { maxOutsideFraction: 0.08, maxUncoveredFraction: 0.15, minUncoveredSeconds: 12 };
/** Fewer sentences are a fragment, whose extent says nothing. */
const MIN_EXTENT_SENTENCES = 4;
/** Subtitles that something speaks against must fit this much better than their decoys, in log-likelihood: in all, and per sentence. */
const SUSPECT_ADVANTAGE = { total: 10, perSentence: 0.15 };
/** With this many sentences, subtitles that belong fit better than their decoys by at least this much per sentence. */
const LONG_EPISODE = { minCount: 60, minAdvantage: 0.05 };
/** With this many rests, subtitles that belong fit better than their decoys by at least this much per rest. */
const RESTS = { minCount: 12, minAdvantage: 0.2, minMs: 500, minCountToOverruleWords: 5 };

/** Returns `sentences` with the same durations, pauses and extent, but with the first `fraction` of them moved to the end. */
function createDecoy(sentences: CueSentence[], fraction: number): CueSentence[] {
  const pivot = Math.floor(fraction * sentences.length);
  if (pivot === 0) return sentences;
  const move = (shiftMs: number) => (sentence: CueSentence) => ({
    ...sentence,
    prior: shiftSpan(sentence.prior, shiftMs),
  });
  return [
    ...sentences.slice(pivot).map(move(sentences[0].prior.start - sentences[pivot].prior.start)),
    ...sentences.slice(0, pivot).map(move(sentences[sentences.length - 1].prior.end - sentences[pivot - 1].prior.end)),
  ];
}

/** Returns how much better `candidate` fits the signing than subtitles that share only its statistics. */
async function computeAdvantage(
  { sentences, regimePrior, getLogLikelihood }: SyncCandidate,
  { evidence, video }: SyncContext,
): Promise<number> {
  const decoyScores: number[] = [];
  for (const fraction of DECOY_ROTATIONS) {
    const decoy = sampleSentences(createDecoy(sentences, fraction));
    decoyScores.push(
      await computeLogLikelihood({ sentences: decoy, evidence, durationMs: video.durationMs, regimePrior }),
    );
  }
  return (await getLogLikelihood()) - mean(decoyScores);
}

/** Counts the sentences during whose prior the signer rests. */
function countRests(sentences: CueSentence[], { integrals: { integrateRest } }: SyncContext): number {
  return sentences.filter(({ prior }) => 1000 * (integrateRest(prior.end) - integrateRest(prior.start)) >= RESTS.minMs)
    .length;
}

function hasOtherExtent(
  { sentences, outsideCount }: SyncCandidate,
  { integrals: { integrateSigning }, video }: SyncContext,
): boolean {
  if (sentences.length + outsideCount < MIN_EXTENT_SENTENCES) return false;
  const totalSeconds = integrateSigning(video.durationMs);
  const coveredSeconds =
    integrateSigning(sentences[sentences.length - 1].prior.end + MEAN_LAGS_MS[MEAN_LAGS_MS.length - 1]) -
    integrateSigning(sentences[0].prior.start + MEAN_LAGS_MS[0]);
  return (
    outsideCount > EXTENT.maxOutsideFraction * (outsideCount + sentences.length) ||
    totalSeconds - coveredSeconds > Math.max(EXTENT.minUncoveredSeconds, EXTENT.maxUncoveredFraction * totalSeconds)
  );
}

/**
 * Decides whether subtitles belong to another video, given their best `candidate`. Weak evidence alone is no mismatch:
 * something must speak against them, and the signing must fail to speak for them.
 * @param isSpeechUnmatched The video has clear speech, and the subtitles fit it at no offset.
 */
export async function isMismatched(
  candidate: SyncCandidate,
  context: SyncContext,
  isSpeechUnmatched: boolean,
): Promise<boolean> {
  const { sentences, lexiconLogOdds } = candidate;
  if (sentences.length === 0) return true;
  const sample = sampleSentences(sentences);
  const restCount = countRests(sample, context);
  const hasWordMatch = lexiconLogOdds.some((logOdds) => logOdds >= LEXICON_LOG_ODDS.match);
  const isExtentOther = hasOtherExtent(candidate, context);
  // Lessons repeat their words, so with another extent the rests must agree too, where there are any.
  if (hasWordMatch && (!isExtentOther || restCount < RESTS.minCountToOverruleWords)) return false;
  for (const [i, lexicon] of context.lexicons.entries())
    if (!hasWordMatch && lexiconLogOdds[i] <= LEXICON_LOG_ODDS.mismatch && (await context.isSignersLexicon(lexicon)))
      return true;

  const minAdvantage =
    isExtentOther || isSpeechUnmatched
      ? Math.max(SUSPECT_ADVANTAGE.total, SUSPECT_ADVANTAGE.perSentence * sample.length)
      : Math.max(
          restCount >= RESTS.minCount ? RESTS.minAdvantage * restCount : -Infinity,
          sample.length >= LONG_EPISODE.minCount ? LONG_EPISODE.minAdvantage * sample.length : -Infinity,
        );
  return minAdvantage > -Infinity && (await computeAdvantage(candidate, context)) < minAdvantage;
}
