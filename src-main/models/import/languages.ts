import { UserError } from '../../../src-shared/errors';
import { normalizeSignLanguage } from '../../../src-shared/models';

/** What the user states about imported weights, which do not record their languages. */
export interface ImportLanguages {
  signLanguage?: string;
  /** Default: that of the published Uni-Sign for `signLanguage`. */
  outputLanguage?: 'English' | 'Chinese';
}

export class LanguageRequiredError extends UserError {}

const PUBLISHED_OUTPUT_LANGUAGES = new Map<string, 'English' | 'Chinese'>([
  ['asl', 'English'],
  ['csl', 'Chinese'],
]);

/** The language that Uni-Sign's prompt names. Throws `LanguageRequiredError` if `languages` does not determine it. */
export function resolveOutputLanguage(weightsPath: string, languages: ImportLanguages): 'English' | 'Chinese' {
  const { signLanguage = '', outputLanguage } = languages;
  const resolved = outputLanguage ?? PUBLISHED_OUTPUT_LANGUAGES.get(normalizeSignLanguage(signLanguage));
  if (resolved) return resolved;
  throw new LanguageRequiredError(`${weightsPath} is a Uni-Sign that does not record which languages it translates.`, {
    hint: 'Add --sign-language ASL or CSL. For another sign language, also add --output-language English or Chinese.',
  });
}
