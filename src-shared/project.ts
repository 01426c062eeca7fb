import { z } from 'zod';
import { ALIGN_METHODS, type AlignMethod, type SpanPrediction } from './alignment';
import {
  cueSchema,
  getCueSpan,
  getCueText,
  getPlainUserText,
  getTypedMarkup,
  isLowConfidenceDraft,
  isDraft,
  isScriptCue,
  languageSchema,
  spanSchema,
  type Cue,
} from './cue';
import {
  hasDraftMark,
  isDraftFileName,
  parseDraftMarkers,
  formatDraftMarkers,
  type DraftExportMode,
} from './draft-markers';
import { createPlaceholderSpans, isScript, type Script, type ScriptCue } from './script';
import { subtitleSourceSchema, type SubtitleSource } from './subtitle-source';
import type { CueToExport, TextCue } from './subtitles';

export const PROJECT_VERSION = 3;
export const PROJECT_EXTENSION = '.signcue';

const fractionSchema = z.number().min(0).max(1);

export const signerBoxSchema = spanSchema.extend({
  box: z.object({ x: fractionSchema, y: fractionSchema, width: fractionSchema, height: fractionSchema }),
});

/** What every version of the file begins with. */
export const projectHeaderSchema = z.object({ format: z.literal('signcue'), version: z.int().positive() });

export const projectSchema = projectHeaderSchema.extend({
  version: z.literal([1, 2, PROJECT_VERSION]),
  video: z.object({
    path: z.string(),
    /** Relative to the project's directory, with forward slashes. Locates the video when both were moved together. */
    relativePath: z.string().optional(),
    fingerprint: z.string(),
    durationMs: z.int().positive(),
  }),
  /** How the predictions were made. */
  method: z.enum(ALIGN_METHODS).optional(),
  /** The names of the restricted models that produced times or drafts. Absent if no model's use was recorded. */
  restrictedModels: z.array(z.string()).optional(),
  signerBoxes: z.array(signerBoxSchema),
  /** User-drawn regions to blur in a blurred copy. */
  blurBoxes: z.array(signerBoxSchema).optional(),
  /** The language of each cue's `text`. If absent, it is detected. */
  language: languageSchema.optional(),
  /** The keys that a cue's `captions` may have, in display order. */
  extraLanguages: z.array(languageSchema).optional(),
  /** In the order in which they are signed. */
  cues: z
    .array(cueSchema)
    .refine((cues) => new Set(cues.map(({ id }) => id)).size === cues.length, 'two cues have one id'),
  source: subtitleSourceSchema.optional(),
  /** The script that the cues came from, if any. */
  script: z.object({ name: z.string(), fingerprint: z.string() }).optional(),
});

export type Project = z.infer<typeof projectSchema>;

/** The part of a project that the user edits, and undo covers. */
export type DocumentState = Pick<
  Project,
  'cues' | 'signerBoxes' | 'blurBoxes' | 'method' | 'language' | 'extraLanguages'
>;

export interface ProjectContents {
  subtitles?: { source: SubtitleSource; cues: TextCue[] };
  /** In place of `subtitles`. */
  script?: Script;
  /** One for each cue of the subtitles or the script. */
  predictions?: SpanPrediction[];
  method?: AlignMethod;
  restrictedModels?: string[];
}

export const toProjectContents = (captions?: ProjectContents['subtitles'] | Script): ProjectContents =>
  captions && isScript(captions) ? { script: captions } : { subtitles: captions };

const hasVersion3Fields = (cue: Cue): boolean =>
  (cue.captions ?? cue.replacesStyles ?? cue.position ?? cue.speaker) !== undefined ||
  isScriptCue(cue) ||
  (cue.predicted !== undefined && cue.predicted.confidence === undefined);

/**
 * The oldest version whose readers lose nothing. Version 2 adds drafts and blur boxes. Version 3 adds languages,
 * positions, speakers, replaced styles, scripts and predictions without a confidence.
 */
export function getMinProjectVersion(project: Omit<DocumentState, 'signerBoxes'>): Project['version'] {
  const { cues, blurBoxes, language, extraLanguages } = project;
  if (language || extraLanguages?.length || cues.some(hasVersion3Fields)) return 3;
  return blurBoxes?.length || cues.some((cue) => cue.text.draft !== undefined || cue.translation || cue.hints) ? 2 : 1;
}

/** Cues from a draft file are loaded as drafts. The file preserves only whether each had low confidence. */
function parseDraftCue({ start, end, text: markedText }: TextCue): Pick<Cue, 'text' | 'translation' | 'hints'> {
  if (!markedText) return { text: { prior: '' } };
  const { text, isLowConfidence, spottedGlosses } = parseDraftMarkers(markedText);
  return {
    text: { draft: text },
    ...(isLowConfidence && { translation: { choices: [text], confidence: 0 } }),
    ...(spottedGlosses.length > 0 && { hints: spottedGlosses.map((word) => ({ word, start, end })) }),
  };
}

/** Without `predictions`, each cue gets a placeholder span with a confidence of 0. */
export function createScriptCues(
  cues: readonly ScriptCue[],
  durationMs: number,
  predictions?: SpanPrediction[],
): Cue[] {
  const spans = predictions ?? createPlaceholderSpans(cues, durationMs).map((span) => ({ ...span, confidence: 0 }));
  return cues.map(({ text, signed }, index) => ({ id: index, predicted: spans[index], signed, text: { prior: text } }));
}

export function createProject(
  video: Project['video'],
  { subtitles, script, predictions, method, restrictedModels }: ProjectContents,
): Project {
  const isDraftFile = isDraftFileName(subtitles?.source.name ?? '');
  const timedCues = (subtitles?.cues ?? []).map(({ start, end, text }, index) => ({
    id: index,
    sourceIndex: index,
    prior: { start, end },
    predicted: predictions?.[index],
    ...(isDraftFile || hasDraftMark(text) ? parseDraftCue({ start, end, text }) : { text: { prior: text } }),
  }));
  const cues = script ? createScriptCues(script.cues, video.durationMs, predictions) : timedCues;
  return {
    format: 'signcue',
    version: getMinProjectVersion({ cues }),
    video,
    method,
    restrictedModels,
    signerBoxes: [],
    cues,
    source: subtitles?.source,
    script: script && { name: script.name, fingerprint: script.fingerprint },
  };
}

/** Returns the distinct spotted glosses that overlap the cue's current span. */
export function getSpottedGlosses(cue: Cue): string[] {
  const { start, end } = getCueSpan(cue);
  return [...new Set(cue.hints?.filter((hint) => hint.end > start && hint.start < end).map(({ word }) => word))];
}

function getExportedText(
  cue: Cue,
  drafts: DraftExportMode,
): Pick<CueToExport, 'text' | 'taggedText' | 'isDraft'> | undefined {
  if (isDraft(cue) && drafts === 'include') {
    const text = formatDraftMarkers({
      text: getCueText(cue),
      isLowConfidence: isLowConfidenceDraft(cue),
      spottedGlosses: getSpottedGlosses(cue),
    });
    return { text, isDraft: true };
  }
  const text = getPlainUserText(cue);
  if (text === undefined && isDraft(cue)) return undefined;
  return { text: text ?? '', taggedText: getTypedMarkup(cue), isDraft: false };
}

/** With `drafts` set to 'omit', a drafted cue exports its user text, or is skipped if it has none. */
export const toExportCues = (cues: readonly Cue[], drafts: DraftExportMode = 'omit'): CueToExport[] =>
  cues.flatMap((cue) => {
    const { start, end } = getCueSpan(cue);
    const { sourceIndex, prior, predicted, position, speaker } = cue;
    const styleMode = cue.replacesStyles && 'replace';
    const exported = getExportedText(cue, drafts);
    return exported === undefined
      ? []
      : { start, end, ...exported, sourceIndex, prior, predicted, position, speaker, styleMode };
  });
