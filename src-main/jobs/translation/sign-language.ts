import { basename } from 'node:path';
import { UserError } from '../../../src-shared/errors';
import { normalizeSignLanguage, type ModelCard } from '../../../src-shared/models';
import type { JobControl } from '../../../src-shared/progress';
import type { NeuralAligner, TrackedVideoFile } from '../../align/neural-aligner';

/** The translator knows only ASL, and the video was not shown to be ASL. The user can still state that it is. */
export class UnverifiedSignLanguageError extends UserError {}

/** Throws if the translator's card lists languages and `signLanguage`, which the user stated, is not one of them. */
export function assertSupportsLanguage({ name, languages }: ModelCard, signLanguage: string): void {
  if (languages.length === 0 || languages.map(normalizeSignLanguage).includes(normalizeSignLanguage(signLanguage)))
    return;
  throw new UserError(`The translator ${name} knows only ${languages.join(', ')}, not ${signLanguage}.`);
}

/** Throws unless the word spotter of `aligner` recognizes the video as ASL. */
export async function assertVideoIsAsl(
  video: TrackedVideoFile,
  translator: ModelCard,
  aligner: NeuralAligner | undefined,
  { signal }: JobControl,
): Promise<void> {
  const signs = aligner && (await aligner.spotGlosses(video, { signal }));
  if (signs?.isAsl) return;
  const cause = signs
    ? `the signing in ${basename(video.path)} does not look like ASL, or is too short to tell`
    : `without the default model Signcue cannot tell whether ${basename(video.path)} is ASL`;
  throw new UnverifiedSignLanguageError(`The translator ${translator.name} knows only ASL, and ${cause}.`, {
    hint: 'If it is ASL, add --sign-language ASL.',
  });
}
