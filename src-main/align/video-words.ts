import type { CueToAlign, SpottedWord } from '../../src-shared/alignment';
import { UserError } from '../../src-shared/errors';
import { SentenceWordEvidence } from './evidence/words';
import { findAlignedUnits } from './sentences';
import { createPrototypeEvidence, createPrototypeLexicon, type SignPrototypeModel } from './signs/model';
import type { TrackedVideo } from './tracked-video';
import { isEnglish } from '../encoders/text/language';
import { WordPosteriors } from '../encoders/words/posteriors';
import type { WordSpotter } from '../encoders/words/spotter';
import type { EvidenceCache } from '../store/evidence-cache';

/** A programme can change language, so language is detected in windows of this many sentences. */
const LANGUAGE_WINDOW = 30;

export const hasEnglishPassage = (texts: string[]): boolean =>
  texts.some((_, i) => i % LANGUAGE_WINDOW === 0 && isEnglish(texts.slice(i, i + LANGUAGE_WINDOW)));

/**
 * Opens one of a video's caches: a network's outputs for the full video, or the per-sentence evidence derived from
 * them.
 */
export type EvidenceCacheOpener = (part: 'words' | 'boundaries' | 'features' | 'sentences') => Promise<EvidenceCache>;

export interface WordEvidenceSet {
  asl?: SentenceWordEvidence;
  learned?: SentenceWordEvidence;
}

/** Evidence of a model's known signs in one video. Networks are loaded and run lazily. */
export class VideoWords {
  private aslWords?: Promise<SentenceWordEvidence>;
  private learnedWords?: Promise<SentenceWordEvidence>;

  constructor(
    private readonly video: TrackedVideo,
    private readonly openSpotter: () => Promise<WordSpotter>,
    private readonly openCache: EvidenceCacheOpener,
    private readonly signs?: SignPrototypeModel,
  ) {}

  /** Returns those of `getCandidates` whose signs are seen near their words in `cues`. */
  async selectApplicable(cues: CueToAlign[]): Promise<WordEvidenceSet> {
    const sentences = findAlignedUnits(cues, this.video.durationMs);
    const { asl, learned } = await this.getCandidates(sentences.map(({ text }) => text));
    const keepIfApplicable = (words?: SentenceWordEvidence) =>
      words && words.computeLexiconLogOdds(sentences) > 0 ? words : undefined;
    return { asl: keepIfApplicable(asl), learned: keepIfApplicable(learned) };
  }

  /** Returns the word spotter's ASL evidence and the learned-sign evidence, each only if it knows words of `texts`. */
  async getCandidates(texts: string[]): Promise<WordEvidenceSet> {
    const vocabulary = this.signs && createPrototypeLexicon(this.signs);
    const hasKnownWords = texts.some((text) => vocabulary?.findEntries(text).length);
    return {
      asl: hasEnglishPassage(texts) ? await this.getAslWords() : undefined,
      learned: this.signs && hasKnownWords ? await this.getLearnedWords(this.signs) : undefined,
    };
  }

  async spotWord(word: string): Promise<SpottedWord[]> {
    for (const { lexicon, posteriors } of [
      await this.getAslWords(),
      ...(this.signs ? [await this.getLearnedWords(this.signs)] : []),
    ]) {
      const term = lexicon.findEntry(word);
      if (term) return posteriors.findOccurrences(term);
    }
    throw new UserError(`The model knows no sign for "${word}". Try a simpler English word of like meaning.`);
  }

  getAslWords(): Promise<SentenceWordEvidence> {
    return (this.aslWords ??= this.openSpotter().then((spotter) => this.runSpotter(spotter)));
  }

  private async runSpotter(spotter: WordSpotter): Promise<SentenceWordEvidence> {
    const { poses } = this.video;
    const tables = ['embeddings', 'vectors', 'logTotals', 'meanChances'] as const;
    const { embeddings, vectors, logTotals, meanChances } = await (
      await this.openCache('words')
    ).getOrCompute(tables, async () => {
      const computed = await spotter.computePosteriors(poses);
      return { ...computed, embeddings: computed.embeddings.data };
    });
    const shape = [poses.steps, spotter.config.embeddingWidth];
    const evidence = new WordPosteriors({ data: embeddings, shape }, vectors, logTotals, meanChances);
    return new SentenceWordEvidence('asl', spotter.lexicon, evidence, await this.openCache('sentences'));
  }

  private getLearnedWords(signs: SignPrototypeModel): Promise<SentenceWordEvidence> {
    return (this.learnedWords ??= this.getAslWords().then(async ({ posteriors }) =>
      createPrototypeEvidence(signs, posteriors.embeddings, await this.openCache('sentences')),
    ));
  }
}
