import { z } from 'zod';
import { LOW_CONFIDENCE_THRESHOLD, type CueToAlign, type SpanPrediction } from './alignment';
import type { Span } from './span';
import { hasStyleTags, stripStyleTags } from './style-tags';
import { isSigned } from './unsigned';

export const spanSchema = z.object({ start: z.int(), end: z.int() });

const probabilitySchema = z.number().min(0).max(1);

const translationSchema = z.object({
  /** Beam search hypotheses, best first. */
  choices: z.array(z.string()).min(1),
  /** Index of the selected hypothesis, if not 0. */
  picked: z.int().positive().optional(),
  /** Confidence of the first hypothesis. */
  confidence: probabilitySchema,
});

/** A BCP 47 tag, such as `es` or `en-GB`. */
export const languageSchema = z.string().regex(/^[a-z]{2,3}(-[A-Za-z\d]{2,8})*$/, 'not a language tag');

const captionSchema = z.object({
  /** May contain style tags. */
  text: z.string(),
  /** A machine wrote the text or assigned it to this cue, and no one has checked it. */
  draft: z.literal(true).optional(),
});

export type Caption = z.infer<typeof captionSchema>;

export const cueSchema = z
  .object({
    id: z.int().nonnegative(),
    /** Which cue of the source subtitles this came from; its style and position are kept on export. */
    sourceIndex: z.int().nonnegative().optional(),
    prior: spanSchema.optional(),
    predicted: spanSchema.extend({ confidence: probabilitySchema.optional() }).optional(),
    edited: spanSchema.optional(),
    /** The edited span came from a shift, a split or a fix, so no one has compared it with the signing yet. */
    unchecked: z.literal(true).optional(),
    /** User override of whether the cue is signed. */
    signed: z.boolean().optional(),
    text: z.object({
      prior: z.string().optional(),
      /** Empty for a detected phrase that was not translated. */
      draft: z.string().optional(),
      edited: z.string().optional(),
      /** The draft is displayed in place of `edited`, and the user has not chosen between them yet. */
      draftFirst: z.literal(true).optional(),
    }),
    /** The cue's text in the project's extra languages, by language tag. */
    captions: z.record(languageSchema, captionSchema).optional(),
    /** The tags in the user's text replace the styles of the source cue, instead of adding to them. */
    replacesStyles: z.literal(true).optional(),
    /** Overrides the source cue's position. As on a number pad: 2 is the bottom centre. */
    position: z.int().min(1).max(9).optional(),
    /** Overrides the source cue's speaker. An empty string removes it. */
    speaker: z.string().optional(),
    translation: translationSchema.optional(),
    /** Glosses spotted within the cue. They are not a translation. */
    hints: z.array(spanSchema.extend({ word: z.string() })).optional(),
  })
  .refine((cue) => cue.prior ?? cue.predicted ?? cue.edited, 'a cue needs a prior, predicted or edited span');

export type Cue = z.infer<typeof cueSchema>;

export const SPAN_LANES = ['prior', 'predicted', 'edited'] as const;

export type SpanLane = (typeof SPAN_LANES)[number];

/** The span that is shown and exported. The schema guarantees one of the three. */
export const getCueSpan = (cue: Cue): Span => (cue.edited ?? cue.predicted ?? cue.prior) as Span;

/** The cue displays a machine draft that has not been accepted or overwritten. */
export const isDraft = ({ text }: Cue): boolean =>
  text.draft !== undefined && (text.edited === undefined || text.draftFirst === true);

/** A detected phrase that has no text yet. */
export const isBlank = (cue: Cue): boolean => isDraft(cue) && cue.text.draft === '';

/** Human-written or accepted text. Only this may be exported as checked text or used for training. */
export const getUserText = ({ text }: Cue): string | undefined => text.edited ?? text.prior;

/** The text that is shown. */
export const getCueText = (cue: Cue): string => (isDraft(cue) ? cue.text.draft : getUserText(cue)) ?? '';

/** The user's text, if they typed style tags in it. Where the file's own text shows such a tag, it is literal. */
export function getTypedMarkup({ text: { edited, prior = '' } }: Cue): string | undefined {
  return edited !== undefined && hasStyleTags(edited) && !hasStyleTags(prior) ? edited : undefined;
}

/** `getUserText` as a viewer reads it, without style tags. */
export function getPlainUserText(cue: Cue): string | undefined {
  const markup = getTypedMarkup(cue);
  return markup === undefined ? getUserText(cue) : stripStyleTags(markup);
}

/** `getCueText` as a viewer reads it, without style tags. */
export const getPlainText = (cue: Cue): string => (isDraft(cue) ? cue.text.draft : getPlainUserText(cue)) ?? '';

/** If the first hypothesis is correct with probability p, any other is correct with probability at most 1 - p. */
export function getDraftConfidence(cue: Cue): number | undefined {
  if (!cue.translation || !isDraft(cue) || isBlank(cue)) return undefined;
  const { confidence, picked } = cue.translation;
  return picked ? Math.min(confidence, 1 - confidence) : confidence;
}

export const isLowConfidenceDraft = (cue: Cue): boolean => (getDraftConfidence(cue) ?? 1) < LOW_CONFIDENCE_THRESHOLD;

/** The user set or accepted the span while looking at the signing. */
export const isConfirmed = (cue: Cue): boolean => cue.edited !== undefined && !cue.unchecked && cue.signed !== false;

/** Marked as not signed by the user or, for an unedited cue, inferred from its text, such as `[music]`. */
export const isUnsigned = (cue: Cue): boolean =>
  cue.edited || isDraft(cue) ? cue.signed === false : !isSigned({ text: getPlainText(cue), signed: cue.signed });

/** The cue needs no further review. */
export const isChecked = (cue: Cue): boolean => (isConfirmed(cue) || cue.signed === false) && !isDraft(cue);

/** The cue came from a script: it has a file's text, and no times of the file's. */
export const isScriptCue = (cue: Cue): boolean => !cue.prior && cue.text.prior !== undefined;

/**
 * The span that the aligner must not change: the edited span, or that of a detected phrase, which has no speech time.
 * Undefined for a cue that is not signed.
 */
export const getFixedSpan = (cue: Cue): Span | undefined =>
  cue.signed === false ? undefined : (cue.edited ?? (cue.prior || isScriptCue(cue) ? undefined : cue.predicted));

export const toAlignmentCues = (cues: readonly Cue[]): CueToAlign[] =>
  cues.map((cue) => ({
    prior: cue.prior ?? getCueSpan(cue),
    text: getPlainUserText(cue) || getCueText(cue),
    fixed: getFixedSpan(cue),
    predicted: cue.predicted,
    signed: cue.signed,
    ...(isScriptCue(cue) && { untimed: true }),
  }));

/**
 * The ground-truth span of each cue, in the order of `toAlignmentCues`; undefined where the user has not confirmed one.
 */
export const getConfirmedSpans = (cues: readonly Cue[]): (Span | undefined)[] =>
  cues.map((cue) => (isConfirmed(cue) ? cue.edited : undefined));

/** Stores predictions, given by cue id. A fixed cue keeps the prediction that it had, so that it can be reset to it. */
export const applyPredictions = (cues: readonly Cue[], predictions: ReadonlyMap<number, SpanPrediction>): Cue[] =>
  cues.map((cue) => {
    const predicted = predictions.get(cue.id);
    return predicted && !getFixedSpan(cue) ? { ...cue, predicted } : cue;
  });
