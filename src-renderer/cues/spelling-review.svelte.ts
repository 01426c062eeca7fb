import type { Cue } from '../../src-shared/cue';
import { replaceStyledRange } from '../../src-shared/edits/styles';
import type { EditorDocument } from '../editor/document.svelte';
import type { CaptionState, TextField } from './caption-state.svelte';
import type { SpellChecker, WordRange } from './spell-checker.svelte';

export interface Misspelling extends WordRange {
  cue: Cue;
  field: TextField;
  language: string;
}

/** Where a review starts: a cue's index, and a plain-text offset in one of its texts. */
export interface ReviewStart {
  cueIndex: number;
  field: TextField;
  offset: number;
}

/** One pass over the misspellings of every language, from `start` round to it again. */
export class SpellingReview {
  isChecking = $state(true);
  readonly misspellings: Misspelling[];
  private skippedWords = $state.raw(new Set<string>());

  constructor(
    private readonly document: Pick<EditorDocument, 'cues' | 'applyChange'>,
    private readonly captions: CaptionState,
    private readonly checker: SpellChecker,
    private readonly start: ReviewStart,
  ) {
    this.misspellings = $derived(this.isChecking ? [] : this.findMisspellings());
  }

  get fields(): { field: TextField; language: string }[] {
    return [undefined, ...this.captions.extraLanguages].flatMap((field) => {
      const language = field ?? this.captions.mainLanguage;
      return language ? { field, language } : [];
    });
  }

  async checkAllCues(): Promise<void> {
    this.isChecking = true;
    for (const { field, language } of this.fields)
      await this.checker.checkTexts(
        this.document.cues.map((cue) => this.captions.getPlainText(cue, field)),
        language,
      );
    this.isChecking = false;
  }

  skipWord(word: string): void {
    this.skippedWords = new Set([...this.skippedWords, word]);
  }

  /** Replaces `targets` in one undo step. */
  replaceWords(targets: Misspelling[], replacement: string): void {
    const targetsById = Map.groupBy(targets, ({ cue }) => cue.id);
    const replaceWord = (cue: Cue, target: Misspelling): Cue => {
      const markup = this.captions.getMarkup(cue, target.field);
      const replaced = this.captions.hasMarkup(cue, target.field)
        ? replaceStyledRange(markup, target, replacement)
        : markup.slice(0, target.start) + replacement + markup.slice(target.end);
      return this.captions.replaceMarkup(cue, target.field, replaced);
    };
    const cues = this.document.cues.map((cue) =>
      (targetsById.get(cue.id) ?? []).toSorted((a, b) => b.start - a.start).reduce(replaceWord, cue),
    );
    this.document.applyChange('Correct spelling', { cues });
  }

  private findMisspellings(): Misspelling[] {
    const { cueIndex, field: startField, offset } = this.start;
    const { cues } = this.document;
    const found = [...cues.slice(cueIndex), ...cues.slice(0, cueIndex)].flatMap((cue) =>
      this.fields.flatMap(({ field, language }) =>
        this.checker
          .getMisspellings(this.captions.getPlainText(cue, field), language)
          .filter(({ word }) => !this.skippedWords.has(word))
          .map((range) => ({ ...range, cue, field, language })),
      ),
    );
    const isAtCaret = ({ cue, field, start, end }: Misspelling): boolean =>
      cue === cues[cueIndex] && field === startField && start <= offset && offset <= end;
    return [...found.filter(isAtCaret), ...found.filter((misspelling) => !isAtCaret(misspelling))];
  }
}
