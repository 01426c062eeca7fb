import { hash } from 'node:crypto';

const WORD_HASH = /^\[#[0-9a-f]{4}\]$/;

/**
 * The form in which a trained model stores a word. It has only 16 bits on purpose: a full hash could be reversed by
 * hashing a dictionary, whereas each of these values fits many words.
 */
export const hashWord = (word: string): string => `[#${hash('sha256', word).slice(0, 4)}]`;

export const isWordHash = (entry: string): boolean => WORD_HASH.test(entry);

/** Gives a word's index in `vocabulary`, whose entries are words or word hashes. */
export function createWordIndex(vocabulary: string[]): (word: string) => number | undefined {
  const indices = new Map(vocabulary.map((entry, index) => [entry, index]));
  return vocabulary.some(isWordHash)
    ? (word) => indices.get(word) ?? indices.get(hashWord(word))
    : (word) => indices.get(word);
}
