import type { TextRange } from '../../src-shared/edits/styles';
import type { SpellingApi } from '../../src-shared/text-api';

export interface WordRange extends TextRange {
  word: string;
}

const WORD = /[\p{L}\p{M}\p{N}]+(?:['’][\p{L}\p{M}]+)*/gu;
/** Hunspell rejects longer words. */
const MAX_WORD_LENGTH = 100;

const findWords = (text: string): WordRange[] =>
  [...text.matchAll(WORD)]
    .filter(([word]) => word.length > 1 && word.length <= MAX_WORD_LENGTH && !/\p{N}/u.test(word))
    .map(({ 0: word, index }) => ({ word, start: index, end: index + word.length }));

/** Caches the verdicts of the spell checker, which runs in another process. */
export class SpellChecker {
  languagesWithoutDictionary = $state.raw(new Set<string>());
  /** Incremented when `verdicts` changes, to run the readers of `getMisspellings` again. */
  private revision = $state(0);
  /** By language, then by word: whether it is misspelled. A word that is being checked counts as correct. */
  private readonly verdicts = new Map<string, Map<string, boolean>>();
  private pendingChecks: Promise<unknown> = Promise.resolve();
  private readonly personalWords: Set<string>;

  constructor(
    private readonly api: SpellingApi,
    getPersonalWords: () => string[],
  ) {
    this.personalWords = $derived(new Set(getPersonalWords().map((word) => word.toLowerCase())));
  }

  /** Reactive. Returns the known misspellings in plain `text`, and requests verdicts for its new words. */
  getMisspellings(text: string, language: string | undefined): WordRange[] {
    void this.revision;
    if (!language || this.languagesWithoutDictionary.has(language)) return [];
    const words = findWords(text);
    const verdicts = this.requestVerdicts(words, language);
    const isPersonal = (word: string): boolean =>
      [word, word.replace(/['’]s$/, '')].some((form) => this.personalWords.has(form.toLowerCase()));
    return words.filter(({ word }) => verdicts.get(word) && !isPersonal(word));
  }

  /** Once it resolves, `getMisspellings` is complete for `texts`. */
  async checkTexts(texts: string[], language: string): Promise<void> {
    this.requestVerdicts(texts.flatMap(findWords), language);
    await this.pendingChecks;
  }

  async importDictionary(language: string): Promise<void> {
    if (!(await this.api.importDictionary(language))) return;
    this.verdicts.clear();
    this.languagesWithoutDictionary = new Set();
  }

  private requestVerdicts(words: WordRange[], language: string): Map<string, boolean> {
    const verdicts = this.verdicts.get(language) ?? new Map<string, boolean>();
    this.verdicts.set(language, verdicts);
    const newWords = [...new Set(words.map(({ word }) => word))].filter((word) => !verdicts.has(word));
    if (newWords.length === 0) return verdicts;
    for (const word of newWords) verdicts.set(word, false);
    const check = this.api.findMisspelledWords(language, newWords).then((misspelled) => {
      if (!misspelled) this.languagesWithoutDictionary = new Set([...this.languagesWithoutDictionary, language]);
      for (const word of misspelled ?? []) verdicts.set(word, true);
      if (misspelled?.length) this.revision++;
    });
    const settled = Promise.allSettled([this.pendingChecks]);
    this.pendingChecks = check.then(() => settled).then(() => {});
    return verdicts;
  }
}
