// Scores phrases detected without subtitles against the ground-truth cues, and the glosses spotted in them.
import { readdirSync } from 'node:fs';
import { computeSpanIou, isScoredCue } from '../../src-main/align/metrics';
import { isSignerIdle } from '../../src-main/align/phrases';
import { MIN_GLOSS_CONFIDENCE } from '../../src-main/encoders/words/spot-glosses';
import { analyseVideo } from '../../src-main/vision/analyse';
import { NeuralAligner } from '../../src-main/align/neural-aligner';
import { detectPhrases } from '../../src-main/jobs/translation/phrases';
import { median, quantile, sum } from '../../src-shared/numbers';
import { SeededRandom } from '../../src-shared/random';
import { getSpanDuration } from '../../src-shared/span';
import { VALUES_PER_FRAME, STEP_MS } from '../../src-shared/track';
import { getSharedPath } from '../support/files';
import { loadEpisodes } from './episodes';
import { getFoldModels, loadOrTrainModel, toTrackedVideoFile } from './fold-models';

const episodes = await loadEpisodes();
const getEpisodes = (requested) => episodes.filter(({ language }) => language === requested);
const aligners = (await getFoldModels(episodes)).map((model) => new NeuralAligner(model, 'cpu'));
const getOutOfFoldAligner = ({ fold }) => aligners[fold];

const formatPercent = (part, total) => `${((100 * part) / total).toFixed(1)}% (${part} of ${total})`;
const containsTime = ({ start, end }, time) => time >= start && time < end;
const getMidpoint = ({ start, end }) => (start + end) / 2;

/** Matches each ground-truth cue to at most one phrase. Phrases inside unscored cues are ignored. */
function matchPhrases(truth, phrases) {
  const unmatched = new Set(truth.filter(isScoredCue));
  const cues = unmatched.size;
  const scored = phrases.filter(
    (phrase) => !truth.some((cue) => !isScoredCue(cue) && containsTime(cue, getMidpoint(phrase))),
  );
  const matches = (phrase) => unmatched.delete([...unmatched].find((cue) => computeSpanIou(cue, phrase) >= 0.5));
  return { cues, phrases: scored.map((phrase) => ({ ...phrase, isCorrect: matches(phrase) })) };
}

function computeF1(counts) {
  const phrases = counts.flatMap(({ phrases }) => phrases);
  return (
    (200 * phrases.filter(({ isCorrect }) => isCorrect).length) / (phrases.length + sum(counts.map(({ cues }) => cues)))
  );
}

const table = {};
async function addRow(name, language, getAligner) {
  const counts = [];
  for (const episode of getEpisodes(language))
    counts.push(matchPhrases(episode.truth, await detectPhrases(toTrackedVideoFile(episode), getAligner?.(episode))));
  const random = new SeededRandom(1);
  const samples = Array.from({ length: 1000 }, () => computeF1(counts.map(() => random.pick(counts))));
  const phrases = counts.flatMap(({ phrases }) => phrases);
  table[`${language}, ${name}`] = {
    'F1@.50 (95% interval)': `${computeF1(counts).toFixed(1)} (${[0.025, 0.975].map((level) => quantile(samples, level).toFixed(0)).join('-')})`,
    'true cues': sum(counts.map(({ cues }) => cues)),
    'median s': median(phrases.map(getSpanDuration)) / 1000,
  };
}

/**
 * Splices the middles of an episode's sentences in random order, so that there are no pauses and no cut is a real
 * boundary.
 */
function createSplicedVideo({ track, truth, video }, random) {
  const MARGIN_MS = 1500;
  const parts = random
    .toShuffled(truth)
    .filter((cue) => getSpanDuration(cue) > 3 * MARGIN_MS)
    .map(({ start, end }) =>
      [...track.times.keys()].filter((frame) =>
        containsTime({ start: start + MARGIN_MS, end: end - MARGIN_MS }, track.times[frame]),
      ),
    );
  const frames = parts.flat();
  const points = new Float32Array(frames.length * VALUES_PER_FRAME);
  frames.forEach((frame, index) =>
    points.set(
      track.points.subarray(frame * VALUES_PER_FRAME, (frame + 1) * VALUES_PER_FRAME),
      index * VALUES_PER_FRAME,
    ),
  );
  const times = Int32Array.from(frames.keys(), (index) => index * STEP_MS);
  return {
    trackedVideo: toTrackedVideoFile({
      video,
      track: { ...track, times, points, durationMs: frames.length * STEP_MS },
    }),
    cuts: parts.slice(1).map((part) => frames.indexOf(part[0]) * STEP_MS),
  };
}

async function printCuts() {
  const NEAR_MS = 400;
  const total = { cuts: 0, hit: 0, steps: 0, near: 0, lengths: [] };
  const random = new SeededRandom(1);
  for (const episode of getEpisodes('asl').flatMap((episode) => Array(4).fill(episode))) {
    const { trackedVideo, cuts } = createSplicedVideo(episode, random);
    const phrases = await detectPhrases(trackedVideo, getOutOfFoldAligner(episode));
    const isNear = (time) => phrases.slice(1).some(({ start }) => Math.abs(start - time) <= NEAR_MS);
    total.cuts += cuts.length;
    total.hit += cuts.filter(isNear).length;
    total.steps += trackedVideo.track.times.length;
    total.near += trackedVideo.track.times.filter(isNear).length;
    total.lengths.push(...phrases.map(getSpanDuration));
  }
  console.log(
    `Unbroken signing with false cuts: a phrase starts within ${NEAR_MS} ms of ${formatPercent(total.hit, total.cuts)} cuts,`,
  );
  console.log(
    `and of ${formatPercent(total.near, total.steps)} steps. Phrases cover ${formatPercent(sum(total.lengths) / STEP_MS, total.steps)} steps,`,
  );
  console.log(
    `with a median length of ${median(total.lengths) / 1000} s and at most ${Math.max(...total.lengths) / 1000} s`,
  );
}

/**
 * A spotted gloss is correct if a word of the reference caption maps to that sign. Signs that the caption paraphrases
 * count as wrong.
 */
async function printHints() {
  const [aligner] = aligners;
  const rows = {};
  for (const minConfidence of [0.6, 0.8, MIN_GLOSS_CONFIDENCE, 0.95, 0.98]) {
    const outcomes = [];
    for (const episode of getEpisodes('asl')) {
      const video = toTrackedVideoFile(episode);
      const { lexicon } = await aligner.getVideoWords(video).getAslWords();
      const { words } = await aligner.spotGlosses(video, { minConfidence });
      for (const cue of episode.truth.filter(isScoredCue)) {
        const terms = lexicon.findEntries(cue.text, { fingerspelling: false });
        const captionSigns = terms.flatMap(({ signs }) =>
          signs.map((sign) => aligner.model.parts.words.config.vocabulary[sign]),
        );
        const hints = new Set(words.filter((word) => containsTime(cue, getMidpoint(word))).map(({ word }) => word));
        outcomes.push(...[...hints].map((hint) => captionSigns.includes(hint)));
      }
    }
    rows[`from ${minConfidence}`] = {
      'hints in the true caption': formatPercent(outcomes.filter(Boolean).length, outcomes.length),
    };
  }
  console.table(rows);

  const lsu = [];
  for (const file of readdirSync(getSharedPath('data/unlabelled')))
    lsu.push(await analyseVideo(getSharedPath('data/unlabelled', file)));
  for (const [language, videos] of Object.entries({ asl: getEpisodes('asl'), lsn: getEpisodes('lsn'), lsu })) {
    const results = [];
    for (const episode of videos) results.push(await aligner.spotGlosses(toTrackedVideoFile(episode)));
    const fits = results.map(({ fit }) => fit.toFixed(2)).join(' ');
    console.log(
      `Taken for ASL: ${results.filter(({ isAsl }) => isAsl).length} of ${results.length} ${language} videos. Fits: ${fits}`,
    );
  }
}

for (const language of ['lsn', 'asl']) await addRow('out of fold', language, getOutOfFoldAligner);
if (!process.env.BENCH_HEADLINE) {
  const aslOnly = new NeuralAligner(await loadOrTrainModel('without-lsn', getEpisodes('asl')), 'cpu');
  await addRow('never saw lsn', 'lsn', () => aslOnly);
  for (const language of ['lsn', 'asl']) await addRow('motion alone', language);
}
console.table(table);
if (!process.env.BENCH_HEADLINE) {
  const resting = episodes.flatMap((episode) => {
    const video = toTrackedVideoFile(episode);
    return episode.truth.filter(isScoredCue).map((cue) => isSignerIdle(video, cue));
  });
  console.log(`True cues taken for rest: ${formatPercent(resting.filter(Boolean).length, resting.length)}`);
  await printCuts();
  await printHints();
}
