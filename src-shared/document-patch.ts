import { z } from 'zod';
import { cueSchema } from './cue';
import { projectSchema, type DocumentState } from './project';

const patchSchema = projectSchema
  .pick({ method: true, signerBoxes: true, blurBoxes: true, language: true, extraLanguages: true })
  .extend({
    cues: z.array(z.union([z.int(), cueSchema])),
  });

/** The document state after an edit, with each unchanged cue replaced by its id. */
export type DocumentPatch = z.infer<typeof patchSchema>;

export function createDocumentPatch(before: DocumentState, after: DocumentState): DocumentPatch {
  const existingCues = new Set(before.cues);
  return { ...after, cues: after.cues.map((cue) => (existingCues.has(cue) ? cue.id : cue)) };
}

/** Throws on a patch that would make a project that cannot be opened again. */
export function applyDocumentPatch(before: DocumentState, patch: DocumentPatch): DocumentState {
  const { method, signerBoxes, blurBoxes, language, extraLanguages, cues } = patchSchema.parse(patch);
  const cuesById = new Map(before.cues.map((cue) => [cue.id, cue]));
  const getExistingCue = (id: number) => cuesById.get(id) ?? cueSchema.parse(undefined);
  return {
    method,
    signerBoxes,
    blurBoxes,
    language,
    extraLanguages,
    cues: cues.map((cue) => (typeof cue === 'number' ? getExistingCue(cue) : cue)),
  };
}
