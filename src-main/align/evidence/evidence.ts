import { clamp } from '../../../src-shared/numbers';
import type { Span } from '../../../src-shared/span';
import { STEP_MS } from '../../../src-shared/track';
import type { CueSentence } from '../sentences';

/** Scores of a sentence's start and end at `time`, in ms. Their sum is the log-likelihood of the span. */
export interface EdgeScores {
  start: (time: number) => number;
  end: (time: number) => number;
}

/** The only input through which global alignment scores a sentence against the video. */
export type EvidenceProvider = (sentence: CueSentence) => EdgeScores;

/** Evidence that depends on a sentence's text. */
export interface TextEvidenceProvider {
  evidence: EvidenceProvider;
  /** Called before `evidence` is asked about `sentences`. `alignRoughly` aligns them by the providers before this one. */
  prepare?(sentences: CueSentence[], alignRoughly: () => Promise<RoughlyAlignedSentence[]>): Promise<void>;
}

export type RoughlyAlignedSentence = CueSentence & { decision: { span: Span } };

/** Per-video cache of score tables. `key` must include every input that the table depends on. */
export interface ScoreTableCache {
  get(key: string): Float32Array | undefined;
  set(key: string, table: Float32Array): void;
}

export function getOrCompute(cache: ScoreTableCache, key: string, compute: () => ArrayLike<number>): Float32Array {
  const cached = cache.get(key);
  if (cached) return cached;
  const table = new Float32Array(compute());
  cache.set(key, table);
  return table;
}

/** A value for each step, in log odds. */
export interface BoundaryScores {
  /** Per second inside a sentence. */
  inside: Float32Array;
  start: Float32Array;
  end: Float32Array;
}

/** Linearly interpolates `values`, sampled every `spacingMs`, at `time`. Clamps to the first and last value. */
export function interpolateAtTime(values: ArrayLike<number>, time: number, spacingMs = STEP_MS): number {
  const position = clamp(time / spacingMs, 0, values.length - 1);
  const lowerIndex = Math.floor(position);
  return values[lowerIndex] + (values[Math.ceil(position)] - values[lowerIndex]) * (position - lowerIndex);
}

/** Exclusive prefix sums, of length `values.length + 1`. */
export function cumulativeSum(values: ArrayLike<number>): Float64Array {
  const cumulative = new Float64Array(values.length + 1);
  for (let i = 0; i < values.length; i++) cumulative[i + 1] = cumulative[i] + values[i];
  return cumulative;
}

export const combineEvidence =
  (...providers: EvidenceProvider[]): EvidenceProvider =>
  (sentence) =>
    providers
      .map((provider) => provider(sentence))
      .reduce((a, b) => ({ start: (time) => a.start(time) + b.start(time), end: (time) => a.end(time) + b.end(time) }));
