import { getCaptionText, isCaptionDraft, setCaption } from '../../src-shared/captions';
import { getPlainText, isDraft, type Caption, type Cue } from '../../src-shared/cue';
import { canHaveStyleTags, getCueMarkup, getCueRuns } from '../../src-shared/cue-markup';
import { applyCaptions } from '../../src-shared/edits/match-captions';
import { inlineSourceStyles, setCueMarkup } from '../../src-shared/edits/styles';
import { replaceDisplayedText } from '../../src-shared/edits/text';
import { getLanguageName } from '../../src-shared/languages';
import { parseStyleTags, type TaggedRun } from '../../src-shared/style-tags';
import type { StyledText } from '../../src-shared/styled-text';
import type { CaptionApi, SourceDetails } from '../../src-shared/text-api';
import type { EditorDocument } from '../editor/document.svelte';

/** One of a cue's texts: the tag of an extra language, or undefined for the main text. */
export type TextField = string | undefined;

const SAMPLE_CUE_COUNT = 60;
const MAX_SAMPLE_LENGTH = 2000;

/** The project's caption languages, and each cue's text in them with its styles. */
export class CaptionState {
  sourceDetails = $state.raw<SourceDetails>({ styles: new Map(), tiers: [] });
  /** The text box that had the focus last is that of the shown language. */
  isEditingShown = $state(false);
  private detectedLanguage = $state<string>();
  /** An empty string shows none. */
  private requestedLanguage = $state<string>();
  private detection?: Promise<string | undefined>;
  private sampledLength = 0;

  constructor(
    private readonly document: Pick<EditorDocument, 'state' | 'cues' | 'applyChange'>,
    private readonly api: Omit<CaptionApi, 'readCaptionFile'>,
  ) {}

  get mainLanguage(): string | undefined {
    return this.document.state.language ?? this.detectedLanguage;
  }

  get extraLanguages(): string[] {
    return this.document.state.extraLanguages ?? [];
  }

  /** The main language, then the extra ones. Empty for a project with one language. */
  get languages(): string[] {
    return this.mainLanguage && this.extraLanguages.length > 0 ? [this.mainLanguage, ...this.extraLanguages] : [];
  }

  /** The extra language that is displayed beside the main one. */
  get shownLanguage(): string | undefined {
    if (this.requestedLanguage === '') return undefined;
    return this.extraLanguages.find((language) => language === this.requestedLanguage) ?? this.extraLanguages.at(0);
  }

  set shownLanguage(language: string | undefined) {
    this.requestedLanguage = language ?? '';
  }

  /** The text that the preview shows and that commands change. */
  get activeField(): TextField {
    return this.isEditingShown ? this.shownLanguage : undefined;
  }

  async loadSourceDetails(): Promise<void> {
    this.sourceDetails = (await this.api.getSourceDetails()) ?? this.sourceDetails;
  }

  /** Detects the main language again each time that the text has doubled in length. */
  async detectMainLanguage(): Promise<void> {
    if (this.document.state.language) return;
    const sample = this.document.cues
      .slice(0, SAMPLE_CUE_COUNT)
      .map(getPlainText)
      .join(' ')
      .slice(0, MAX_SAMPLE_LENGTH);
    if (sample.length > 2 * this.sampledLength) {
      this.sampledLength = sample.length;
      this.detection = this.api.detectLanguage(sample);
    }
    if (this.detection) this.detectedLanguage = await this.detection;
  }

  setMainLanguage(language: string): void {
    this.document.applyChange('Set the language', { language });
  }

  /** Adds `language` if it is new, and stores `captions`, which is by cue index. */
  addLanguage(language: string, captions = new Map<number, Caption>()): void {
    const { mainLanguage, document } = this;
    if (!mainLanguage) throw new Error('Choose the language of the main text first.');
    if (language === mainLanguage) throw new Error(`${getLanguageName(language)} is the language of the main text.`);
    document.applyChange(`Add ${getLanguageName(language)}`, {
      language: mainLanguage,
      extraLanguages: [...new Set([...this.extraLanguages, language])],
      cues: applyCaptions(document.cues, language, captions),
    });
    this.shownLanguage = language;
  }

  removeLanguage(language: string): void {
    this.document.applyChange(`Remove ${getLanguageName(language)}`, {
      extraLanguages: this.extraLanguages.filter((other) => other !== language),
      cues: this.document.cues.map((cue) => setCaption(cue, language, undefined)),
    });
  }

  getSourceStyles({ sourceIndex = -1 }: Cue): StyledText | undefined {
    return this.sourceDetails.styles.get(sourceIndex);
  }

  /** False if tags in the text are displayed as they are. */
  hasMarkup(cue: Cue, field: TextField): boolean {
    return field !== undefined || (!isDraft(cue) && canHaveStyleTags(cue));
  }

  getMarkup(cue: Cue, field: TextField): string {
    return field ? getCaptionText(cue, field) : getCueMarkup(cue, this.getSourceStyles(cue));
  }

  getRuns(cue: Cue, field: TextField): TaggedRun[] {
    return field ? parseStyleTags(getCaptionText(cue, field)) : getCueRuns(cue, this.getSourceStyles(cue));
  }

  getPlainText(cue: Cue, field: TextField): string {
    return this.getRuns(cue, field)
      .map(({ text }) => text)
      .join('');
  }

  /** For text that the user typed: a draft becomes their text. */
  setMarkup(cue: Cue, field: TextField, markup: string): Cue {
    return field ? setCaption(cue, field, { text: markup }) : setCueMarkup(cue, markup, this.getSourceStyles(cue));
  }

  /** For a change that does not check the text: a draft remains a draft. */
  replaceMarkup(cue: Cue, field: TextField, markup: string): Cue {
    if (markup === this.getMarkup(cue, field)) return cue;
    if (field && isCaptionDraft(cue, field)) return setCaption(cue, field, { text: markup, draft: true });
    return !field && isDraft(cue) ? replaceDisplayedText(cue, markup) : this.setMarkup(cue, field, markup);
  }

  /** Returns all cues, with those in `ids` ready to be split or merged. */
  inlineStyles(ids: ReadonlySet<number>): Cue[] {
    return this.document.cues.map((cue) =>
      ids.has(cue.id) ? inlineSourceStyles(cue, this.getSourceStyles(cue)) : cue,
    );
  }
}
