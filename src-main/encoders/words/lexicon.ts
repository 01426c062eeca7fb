import { tagWords, type TaggedWord } from '../text/tagger';
import { SIGN_SYNONYMS } from './synonyms';

/** A word or phrase of a text, and the vocabulary indices of the signs that may express it. */
export interface LexiconEntry {
  word: string;
  signs: number[];
  /** Prior probability that a signer who renders the text makes this sign detectably. */
  signedProbability: number;
}

const MAX_PHRASE_WORDS = 3;

/**
 * By part of speech. ASL expresses most grammar spatially or facially, and its pronouns are points in any direction.
 */
const SIGNED_PROBABILITY_BY_POS: Record<string, number> = {
  PRON: 0.1,
  DET: 0.2,
  CCONJ: 0.2,
  ADP: 0.3,
  SCONJ: 0.3,
  AUX: 0.3,
  PART: 0.3,
};
const CONTENT_WORD_PROBABILITY = 0.6;
const FINGERSPELLED_PROBABILITY = 0.4;

const toEntry = (words: TaggedWord[], signs: number[]): LexiconEntry => ({
  word: words.map(({ word }) => word).join(' '),
  signs,
  signedProbability: Math.max(
    ...words.map(({ partOfSpeech }) => SIGNED_PROBABILITY_BY_POS[partOfSpeech] ?? CONTENT_WORD_PROBABILITY),
  ),
});

/** ASL omits these words, and a single letter in the vocabulary is a fingerspelling class. */
const UNSIGNED = /^(to|be|[a-hj-z])$/;

/** Derivational suffixes that do not change the sign, and the stem endings that each may have replaced. */
const SUFFIX_RULES: [RegExp, string[]][] = [
  [/(?<=...)(ily|iness|ier|iest)$/, ['y']],
  [/(?<=...)(ly|ness|ful|ment)$/, ['']],
  [/(?<=....)(ing|ed|er|est|ion)$/, ['e', '']],
  [/(?<=...)$/, ['s', 'ed', 'd']],
];

/** Finds, in English text, the words that a vocabulary has signs for. */
export class SignLexicon {
  private readonly signs = new Map<string, number[]>();
  private readonly letters: Map<string, number[]>;

  constructor(vocabulary: string[]) {
    const indices = new Map(vocabulary.map((gloss, index) => [gloss, [index]]));
    this.letters = new Map([...indices].filter(([gloss]) => gloss.length === 1));
    // The gloss "i" is the letter.
    indices.delete('i');
    for (const group of [...vocabulary.map((gloss) => [gloss]), ...SIGN_SYNONYMS]) {
      const groupSigns = group.flatMap((phrase) => indices.get(phrase) ?? []);
      if (groupSigns.length === 0) continue;
      for (const phrase of group)
        this.signs.set(phrase, [...new Set([...(this.signs.get(phrase) ?? []), ...groupSigns])]);
    }
  }

  /** Returns the entries of `text` in order, with repeats, by longest match. */
  findEntries(text: string, { fingerspelling = true } = {}): LexiconEntry[] {
    const words = tagWords(text);
    const entries: LexiconEntry[] = [];
    for (let index = 0; index < words.length;) {
      let count = Math.min(MAX_PHRASE_WORDS, words.length - index);
      while (count > 1 && !this.lookUpPhrase(words.slice(index, index + count))) count--;
      const entry = count > 1 ? this.lookUpPhrase(words.slice(index, index + count)) : this.lookUpWord(words[index]);
      const found = entry ?? (fingerspelling ? this.createFingerspelledEntry(words[index]) : undefined);
      if (found) entries.push(found);
      index += count;
    }
    return entries;
  }

  /** Looks up one user query, which may be a letter or a word that `findEntries` skips. */
  findEntry(query: string): LexiconEntry | undefined {
    const word = query.trim().toLowerCase().replaceAll('’', "'").replace(/\s+/g, ' ');
    const signs = this.signs.get(word);
    if (signs) return { word, signs, signedProbability: CONTENT_WORD_PROBABILITY };
    const entries = this.findEntries(word, { fingerspelling: false });
    return entries.length === 1 ? entries[0] : undefined;
  }

  /** A name or noun without a sign is often fingerspelled, so each of its letters counts as evidence. */
  private createFingerspelledEntry({ word, partOfSpeech }: TaggedWord): LexiconEntry | undefined {
    if (partOfSpeech !== 'NOUN' && partOfSpeech !== 'PROPN') return undefined;
    const signs = [...new Set(word)].flatMap((letter) => this.letters.get(letter) ?? []);
    return signs.length > 0 ? { word, signs, signedProbability: FINGERSPELLED_PROBABILITY } : undefined;
  }

  private lookUpPhrase(words: TaggedWord[]): LexiconEntry | undefined {
    const [written, lemma] = (['word', 'lemma'] as const).map((form) => words.map((word) => word[form]).join(' '));
    const signs = [...new Set([written, lemma].flatMap((phrase) => this.signs.get(phrase) ?? []))];
    return signs.length > 0 ? toEntry(words, signs) : undefined;
  }

  private lookUpWord(tagged: TaggedWord): LexiconEntry | undefined {
    const { lemma, partOfSpeech } = tagged;
    if (UNSIGNED.test(lemma) || (partOfSpeech === 'AUX' && (lemma === 'do' || lemma === 'have'))) return undefined;
    const stems = SUFFIX_RULES.flatMap(([suffix, replacements]) =>
      replacements.map((stemEnd) => lemma.replace(suffix, stemEnd)),
    );
    const signs = this.lookUpPhrase([tagged])?.signs ?? stems.map((stem) => this.signs.get(stem)).find(Boolean);
    return signs && toEntry([tagged], signs);
  }
}
