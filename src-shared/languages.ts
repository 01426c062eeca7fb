const languageNames = new Intl.DisplayNames('en', { type: 'language' });

export const getLanguageName = (language: string): string => languageNames.of(language) ?? language;

/** Returns `en` for `en-GB`. */
export const getPrimarySubtag = (language: string): string => language.split('-')[0];

const RTL_LANGUAGES = new Set(['ar', 'ckb', 'dv', 'fa', 'he', 'ks', 'ps', 'sd', 'ug', 'ur', 'yi']);
const RTL_LETTERS = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Thaana}\p{sc=Syriac}\p{sc=Nko}\p{sc=Adlam}]/gu;

/**
 * A right-to-left `language` decides. Otherwise most of the letters do, and never just the first, which may belong to
 * a foreign name.
 */
export function getTextDirection(text: string, language?: string): 'ltr' | 'rtl' {
  if (language && RTL_LANGUAGES.has(getPrimarySubtag(language))) return 'rtl';
  const rtlCount = text.match(RTL_LETTERS)?.length ?? 0;
  return rtlCount > 0 && 2 * rtlCount > (text.match(/\p{L}/gu)?.length ?? 0) ? 'rtl' : 'ltr';
}

/** Inserts `language` before the extension, and before a `.draft` that precedes it. */
export const getLanguagePath = (path: string, language: string): string =>
  path.replace(/(\.draft)?\.\w+$/i, `.${language}$&`);
