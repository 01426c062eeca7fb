import { clamp, median } from '../../../src-shared/numbers';
import { shiftSpan, getSpanDuration, type Span } from '../../../src-shared/span';
import { isSigned, stripSoundLabels } from '../../../src-shared/unsigned';
import type { PaperConfig, PaperVideo } from './model';
import { toCueQueries, type CueQuery } from './queries';
import { getSpanMidpoint, PAPER_SHIFT_MS, ROW_MS } from './window';

const MIN_CUE_MS = 500;
const WORD_RADIUS_MS = 500;
/** Search margin around a cue's speech span, for sign spotting. */
const SPOTTING_MARGIN_MS = 3200;
const MIN_PEAK_ODDS = 20;

export interface PaperTrainingCue {
  text: string;
  /** The speech span. */
  prior?: Span;
  /** The ground-truth signing span. */
  truth?: Span;
}

export interface PaperTrainingEpisode {
  video: PaperVideo;
  cues: PaperTrainingCue[];
}

/** A text query with its input `prior` and its `target` span. */
export interface PaperExample extends CueQuery {
  video: PaperVideo;
  prior: Span;
  target: Span;
  hasGroundTruth: boolean;
  /** The following cue, if both have ground truth. */
  next?: PaperExample;
}

/** One example per signed cue. Without ground truth, the shifted speech span is a weak target. */
export function createSentenceExamples({ video, cues }: PaperTrainingEpisode, config: PaperConfig): PaperExample[] {
  const lags = cues.flatMap(({ prior, truth }) =>
    prior && truth ? getSpanMidpoint(truth) - getSpanMidpoint(prior) : [],
  );
  const shift = config.size === 'compact' && lags.length > 0 ? median(lags) : PAPER_SHIFT_MS;
  const queries = toCueQueries(
    cues.map(({ text }) => stripSoundLabels(text)),
    video,
    config,
  );
  const examples = cues.map((cue, index): PaperExample | undefined => {
    const shifted = cue.prior && shiftSpan(cue.prior, shift);
    const target = cue.truth ?? shifted;
    if (!target || !isSigned(cue) || getSpanDuration(target) < MIN_CUE_MS || target.start >= video.durationMs) return;
    const prior = shifted && getSpanDuration(shifted) >= MIN_CUE_MS ? shifted : target;
    return { ...queries[index], video, prior, target, hasGroundTruth: cue.truth !== undefined };
  });
  examples.forEach((example, index) => {
    if (example?.hasGroundTruth && examples[index + 1]?.hasGroundTruth) example.next = examples[index + 1];
  });
  return examples.filter((example) => example !== undefined);
}

/**
 * Single-sign examples: a one-word cue with ground truth, or a cue's word that the spotter detects confidently near it.
 */
export function createWordExamples(sentence: PaperExample): PaperExample[] {
  const { video, entries, target, hasGroundTruth } = sentence;
  if (hasGroundTruth && sentence.words.length === 1) return [{ ...sentence, prior: target, next: undefined }];
  const margin = hasGroundTruth ? 0 : SPOTTING_MARGIN_MS;
  const [from, to] = [target.start - margin, target.end + margin].map((ms) =>
    clamp(Math.round(ms / ROW_MS), 0, video.features.shape[0]),
  );
  const rows = Array.from({ length: to - from }, (_, row) => from + row);
  return entries.flatMap((entry) => {
    const odds = video.wordOdds?.getLikelihoodRatios(entry, rows) ?? [];
    const peak = odds.reduce((max, value) => Math.max(max, value), 0);
    if (peak < MIN_PEAK_ODDS) return [];
    const time = (from + odds.indexOf(peak) + 1) * ROW_MS;
    const sign = { start: time - WORD_RADIUS_MS, end: time + WORD_RADIUS_MS };
    return { words: [entry.word], entries: [entry], video, prior: sign, target: sign, hasGroundTruth: false };
  });
}
