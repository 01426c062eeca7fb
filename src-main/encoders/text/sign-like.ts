import { tagWords, type TaggedWord } from './tagger';

const ARTICLES = new Set(['a', 'an', 'the']);

/** What can stand between an auxiliary and its verb: "have you not seen", "has never had". */
const BETWEEN_AUXILIARY_AND_VERB = new Set(['ADV', 'PRON']);

const isVerb = ({ partOfSpeech }: TaggedWord) => partOfSpeech === 'VERB' || partOfSpeech === 'AUX';

/**
 * The paper's text preprocessing, for English only: drops articles and "be", lemmatises verbs, and marks the perfect
 * tense with "been".
 */
export function toSignLikeWords(text: string): string[] {
  const words = tagWords(text);
  return words.flatMap((tagged, index) => {
    const { word, lemma, capitalised } = tagged;
    if (ARTICLES.has(word)) return word === 'a' && capitalised ? word : [];
    if (!isVerb(tagged) || capitalised) return word;
    if (lemma === 'be') return [];
    if (lemma === 'have' && isFollowedByParticiple(words, index)) return 'been';
    return lemma;
  });
}

function isFollowedByParticiple(words: TaggedWord[], index: number): boolean {
  const next = words
    .slice(index + 1, index + 5)
    .find(({ word, partOfSpeech }) => word !== 'not' && !BETWEEN_AUXILIARY_AND_VERB.has(partOfSpeech));
  return next !== undefined && isVerb(next) && !next.word.endsWith('ing');
}
