import type { Span } from './span';
import type { LandmarkTrack } from './track';

export const ALIGN_METHODS = ['best', 'paper', 'motion'] as const;

export type AlignMethod = (typeof ALIGN_METHODS)[number];

/** A draft with a confidence below this is flagged for review. */
export const LOW_CONFIDENCE_THRESHOLD = 0.5;

/** The same for a predicted span. Most spans are right, so it takes a high threshold to catch most of the wrong ones. */
export const LOW_SPAN_CONFIDENCE_THRESHOLD = 0.9;

export const isLowConfidenceSpan = ({ confidence = 1 }: Pick<SpanPrediction, 'confidence'>): boolean =>
  confidence < LOW_SPAN_CONFIDENCE_THRESHOLD;

/**
 * When the editor aligns the tracked prefix of a video. Each prefix is at least `growth` times as long as the last, so
 * together they cost at most three full alignments. With under `minRemainingMs` left to track, it waits for the end.
 */
export const PREFIX_SCHEDULE = { growth: 1.5, minRemainingMs: 20_000 };

export interface CueToAlign {
  /** The speech interval. For a user-inserted cue, its current span, as in `fixed`. */
  prior: Span;
  /** Plain text, without markup. */
  text: string;
  /** A span that the user set or accepted. It comes back unchanged and the others are aligned around it. */
  fixed?: Span;
  /** The previous prediction. Local realignment keeps the realigned cues between the predictions of the others. */
  predicted?: Span;
  /** User override of whether the cue is signed. If undefined, it is inferred from `text`. */
  signed?: boolean;
  /** The cue came from a script, so `prior` is only its current span. */
  untimed?: boolean;
}

export interface SpanPrediction extends Span {
  /** The calibrated probability that the span is right. Undefined where none can be had, as for `[music]`. */
  confidence?: number;
}

/** How subtitles from another cut were moved onto the video before the fine alignment. */
export interface CoarseSync {
  source: 'speech' | 'signing';
  /** Every time was first multiplied by this ratio of frame rates. */
  scale: number;
  /** From the cue at `fromMs` in the subtitles on, `offsetMs` was then added. Each further segment follows a break. */
  segments: { fromMs: number; offsetMs: number }[];
}

export interface EpisodeOptions {
  /** Aligns subtitles even if they seem to belong to another video. */
  ignoreMismatch?: boolean;
  /** The priors were taken from this video's own speech, so they need no coarse sync and cannot be a mismatch. */
  isFromSpeech?: boolean;
}

export interface EpisodeAlignment {
  /** One for each cue, in the same order. */
  predictions: SpanPrediction[];
  /** Undefined if the subtitles needed none. */
  sync?: CoarseSync;
  /** The subtitles do not belong to the video. Each prediction is then its prior, with a confidence of 0. */
  isMismatch?: boolean;
  /** For a script, in a video whose speech was recognised: how many cues were found in the speech. */
  spokenCount?: number;
}

export interface SpottedWord extends Span {
  word: string;
  /** From 0 to 1. */
  score: number;
}

export interface CueEvidence {
  /** Probability that the cue is being signed, sampled every STEP_MS from `curveStart`. */
  curve: Float32Array;
  curveStart: number;
  words: SpottedWord[];
}

/** Per-video analysis results that the editor draws. */
export interface SigningAnalysis {
  track: LandmarkTrack;
  /** Hand motion at each step, from 0 to 1; NaN where there is no signer. */
  motion: Float32Array;
  /** The times at which a sign begins or ends, in order. */
  signBoundaries: Int32Array;
}

/** Aligner for one analysed video. It caches its evidence in memory, so only the first call is slow. */
export interface EpisodeAligner {
  signing: SigningAnalysis;
  alignEpisode(cues: CueToAlign[], options?: EpisodeOptions): Promise<EpisodeAlignment>;
  /** The predictions of `alignEpisode`. */
  alignCues(cues: CueToAlign[]): Promise<SpanPrediction[]>;
  /**
   * Returns new predictions, by cue index, for the neighbours of cue `index` after it was fixed, unfixed or changed.
   */
  realignAround(cues: CueToAlign[], index: number): Promise<Map<number, SpanPrediction>>;
  getCueEvidence(cues: CueToAlign[], index: number): Promise<CueEvidence>;
  /** Returns the detections of `word`, by descending score. */
  spotWord(word: string): Promise<SpottedWord[]>;
}
