import type { Span } from './span';

/** A translator's output for one span. */
export interface Translation {
  text: string;
  /** From 0 to 1. */
  confidence: number;
  /** The other beams, best first. */
  alternatives: string[];
}

export interface SpanToDraft extends Span {
  /** The cue that gave the span. Absent for a phrase that has none yet. */
  id?: number;
  /** For a detected phrase: the confidence of its span, and the latest time to which its end may be extended. */
  found?: { latestEnd: number };
}

/** What is to be translated: the spans of cues, or the phrases that lie outside the spans that are `taken`. */
export type DraftScope = { cues: SpanToDraft[] } | { taken: Span[] };

/** The translation job's result for one span. */
export interface DraftedSpan extends SpanToDraft {
  /** There is no signing in the span, so there is nothing to caption. */
  isIdle: boolean;
  /** Absent without a translator. */
  translation?: Translation;
  hints: (Span & { word: string })[];
}
