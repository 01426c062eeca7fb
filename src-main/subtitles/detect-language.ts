import { francAll } from 'franc';

/** Trigram statistics are unreliable for less text. */
const MIN_TEXT_LENGTH = 60;

/** Returns a two-letter language tag. Languages that have none, such as Scots, are mostly false matches. */
export const detectLanguage = (text: string): string | undefined =>
  francAll(text, { minLength: MIN_TEXT_LENGTH })
    .map(([code]) => Intl.getCanonicalLocales(code)[0])
    .find((tag) => tag.length === 2);
