import type { Span } from '../../../src-shared/span';
import type { LexiconEntry } from '../../encoders/words/lexicon';
import type { FloatTensor } from '../../nn/tensor';
import { computeAuxiliaryFeatures, type WordOddsSeries } from './auxiliary-features';
import { getPriorChannelCount, type PaperConfig, type PaperVideo } from './model';
import { ROW_MS, toWindowSteps, widenPrior, WINDOW_MS, WINDOW_ROWS, computeSearchWindow } from './window';

/** One network input: 20 s of a video's features, and a prior. */
export interface InputWindow {
  video: PaperVideo;
  start: number;
  /** The row of features at each step. Steps past these are zeros. */
  rows: number[];
  prior: Span;
}

/** `speed` is a playback rate. `prior`, `centreMs` and the result's times are in the sped-up time base. */
export function createInputWindow(video: PaperVideo, prior: Span, centreMs: number, speed = 1): InputWindow {
  // A window that begins half a row after a multiple of 160 ms has its steps exactly on the rows.
  const alignedCentreMs = Math.floor((centreMs - WINDOW_MS / 2) / ROW_MS) * ROW_MS + ROW_MS / 2 + WINDOW_MS / 2;
  const { start, firstRow, rowsUsed } = computeSearchWindow(
    alignedCentreMs,
    Math.floor(video.features.shape[0] / speed),
  );
  const rows = Array.from({ length: rowsUsed }, (_, step) => Math.floor((firstRow + step + 0.5) * speed));
  return { video, start, rows, prior };
}

/** Returns the network inputs for `inputWindows`, each paired with one text's lexicon entries. */
export function createWindowFeeds(
  inputWindows: InputWindow[],
  entries: LexiconEntry[][],
  config: PaperConfig,
): Record<'features' | 'prior', FloatTensor> {
  const { featureWidth } = config;
  const channelCount = getPriorChannelCount(config);
  const features = new Float32Array(inputWindows.length * WINDOW_ROWS * featureWidth);
  const prior = new Float32Array(inputWindows.length * WINDOW_ROWS * channelCount);
  inputWindows.forEach((inputWindow, item) => {
    inputWindow.rows.forEach((row, step) => {
      const values = inputWindow.video.features.data.subarray(row * featureWidth, (row + 1) * featureWidth);
      features.set(values, (item * WINDOW_ROWS + step) * featureWidth);
    });
    const channels = [toStepMask(widenPrior(toWindowSteps(inputWindow.prior, inputWindow.start)))];
    if (config.size === 'compact') {
      const [start, end] = [inputWindow.prior.start, inputWindow.prior.end].map(
        (ms) => (ms - inputWindow.start) / ROW_MS,
      );
      channels.push(...computeAuxiliaryFeatures({ start, end }, getWordOddsSeries(inputWindow, entries[item])));
    }
    channels.forEach((values, channel) => {
      for (let step = 0; step < WINDOW_ROWS; step++)
        prior[(item * WINDOW_ROWS + step) * channelCount + channel] = values[step];
    });
  });
  return {
    features: { data: features, shape: [inputWindows.length, WINDOW_ROWS, featureWidth] },
    prior: { data: prior, shape: [inputWindows.length, WINDOW_ROWS, channelCount] },
  };
}

export const toStepMask = ({ start, end }: Span): Float32Array => new Float32Array(WINDOW_ROWS).fill(1, start, end);

/** A word that is repeated counts once. */
function getWordOddsSeries({ video: { wordOdds }, rows }: InputWindow, entries: LexiconEntry[]): WordOddsSeries[] {
  if (!wordOdds) return [];
  const words = entries.map(({ word }) => word);
  return entries.flatMap((entry, index) => {
    if (words.indexOf(entry.word) < index) return [];
    const odds = new Float32Array(WINDOW_ROWS);
    odds.set(wordOdds.getLikelihoodRatios(entry, rows));
    return {
      position: (index + words.lastIndexOf(entry.word) + 1) / 2 / words.length,
      signedProbability: entry.signedProbability,
      odds,
    };
  });
}
