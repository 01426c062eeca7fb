/** Subtitle files have no metadata for drafts, so low confidence and missing text are marked in the cue text. */
export const LOW_CONFIDENCE_MARKER = '[?] ';

/** Most programs drop a cue with no text. */
const BLANK_MARKER = '[...]';
const GLOSSES_PATTERN = /^\[ASL\ssigns\sseen:\s([^\]]+)\]$/;

/** How an export treats unchecked drafts. */
export const DRAFT_EXPORT_MODES = ['omit', 'include'] as const;

export type DraftExportMode = (typeof DRAFT_EXPORT_MODES)[number];

export interface MarkedDraft {
  text: string;
  isLowConfidence: boolean;
  spottedGlosses: string[];
}

export const isDraftFileName = (path: string): boolean => /\.draft\.\w+$/i.test(path);

export const isPlaceholder = (text: string): boolean => text === BLANK_MARKER || GLOSSES_PATTERN.test(text);

/** Such text is a draft under any file name. */
export const hasDraftMark = (text: string): boolean => text.startsWith(LOW_CONFIDENCE_MARKER) || isPlaceholder(text);

export function formatDraftMarkers({ text, isLowConfidence, spottedGlosses }: MarkedDraft): string {
  if (text) return isLowConfidence ? LOW_CONFIDENCE_MARKER + text : text;
  return spottedGlosses.length > 0 ? `[ASL signs seen: ${spottedGlosses.join(', ')}]` : BLANK_MARKER;
}

export function parseDraftMarkers(markedText: string): MarkedDraft {
  const spottedGlosses = GLOSSES_PATTERN.exec(markedText)?.[1].split(/,\s/);
  if (spottedGlosses || markedText === BLANK_MARKER)
    return { text: '', isLowConfidence: false, spottedGlosses: spottedGlosses ?? [] };
  const isLowConfidence = markedText.startsWith(LOW_CONFIDENCE_MARKER);
  return {
    text: isLowConfidence ? markedText.slice(LOW_CONFIDENCE_MARKER.length) : markedText,
    isLowConfidence,
    spottedGlosses: [],
  };
}
