import { createRequire } from 'node:module';
import { LRUCache } from 'lru-cache';
import type { default as winkNlp, ItsFunction, PartOfSpeech } from 'wink-nlp';

export interface TaggedWord {
  /** Lower case, with contractions expanded. */
  word: string;
  lemma: string;
  partOfSpeech: PartOfSpeech;
  /** Written with a capital inside a sentence, like the A of "vitamin A". */
  capitalised: boolean;
}

type Tagger = (text: string) => TaggedWord[];

/** Contractions that wink-nlp does not split. */
const CONTRACTION_EXPANSIONS: Record<string, string> = {
  "i'm": 'I am',
  "y'all": 'you all',
  gonna: 'going to',
  wanna: 'want to',
  gotta: 'got to',
  kinda: 'kind of',
  sorta: 'sort of',
  outta: 'out of',
  gimme: 'give me',
  lemme: 'let me',
  dunno: 'do not know',
};
const CONTRACTION = new RegExp(`\\b(${Object.keys(CONTRACTION_EXPANSIONS).join('|')})\\b`, 'gi');
const SENTENCE_OPENER = /^[.!?…:"“\-–—]+$/;
const NOT_A_WORD = /^('s|[^\p{L}\p{N}%\p{Sc}]*)$/u;

/** The tagger takes quadratic time in a run of characters without a space. */
const OVERLONG_RUN = /\S{100}/gu;

let tagger: Tagger | undefined;
const tagCache = new LRUCache<string, TaggedWord[]>({
  max: 10_000,
  memoMethod: (text) => (tagger ??= loadTagger())(text),
});

/** Tags English text with parts of speech. The model takes about 250 ms to load, so it is loaded on first use. */
export const tagWords: Tagger = (text) => tagCache.memo(text);

function loadTagger(): Tagger {
  const load = createRequire(import.meta.url);
  const nlp = (load('wink-nlp') as typeof winkNlp)(load('wink-eng-lite-web-model'), ['pos']);
  const columns = [nlp.its.value, nlp.its.normal, nlp.its.lemma, nlp.its.pos] as ItsFunction<string>[];

  return (text) => {
    const tokens = nlp.readDoc(normaliseText(text)).tokens();
    const [surfaceForms, normalForms, lemmas, tags] = columns.map((column) => tokens.out(column) as string[]);
    return surfaceForms.flatMap((value, index) => {
      if (NOT_A_WORD.test(normalForms[index])) return [];
      const opensSentence = index === 0 || SENTENCE_OPENER.test(surfaceForms[index - 1]);
      return {
        word: stripPeriods(normalForms[index]),
        lemma: stripPeriods(lemmas[index].toLowerCase()),
        partOfSpeech: tags[index] as PartOfSpeech,
        capitalised: !opensSentence && /^\p{Lu}/u.test(value),
      };
    });
  };
}

/** Captions written all in capitals would be tagged as names. */
function normaliseText(text: string): string {
  return (/\p{Ll}/u.test(text) ? text : text.toLowerCase())
    .normalize('NFC')
    .replaceAll('’', "'")
    .replace(/\s+/g, ' ')
    .replace(OVERLONG_RUN, '$& ')
    .replace(CONTRACTION, (contraction) => CONTRACTION_EXPANSIONS[contraction.toLowerCase()]);
}

/** Strips the periods of "Mr." and "U.S.", but not the decimal point of "3.50". */
const stripPeriods = (word: string) => word.replace(/\.(?!\d)/g, '');
