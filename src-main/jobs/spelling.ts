import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { createHunspellFromStrings, type Hunspell } from 'hunspell-wasm';
import iconv from 'iconv-lite';
import { explainFileError, UserError } from '../../src-shared/errors';
import { findDictionaries, readDictionary, storeDictionary } from '../store/dictionaries';
import { checkLimit } from '../subtitles/limits';

const MAX_SUGGESTIONS = 8;

const checkers = new Map<string, Promise<Hunspell>>();

async function loadCheckers(language: string): Promise<Hunspell[]> {
  const loading = (await findDictionaries(language)).map((tag) => {
    const checker =
      checkers.get(tag) ?? readDictionary(tag).then(({ aff, dic }) => createHunspellFromStrings(aff, dic));
    checkers.set(tag, checker);
    return checker;
  });
  return Promise.all(loading);
}

/** Returns undefined if there is no dictionary for `language`. */
export async function findMisspelledWords(language: string, words: string[]): Promise<string[] | undefined> {
  const loaded = await loadCheckers(language);
  if (loaded.length === 0) return undefined;
  return words.filter((word) => !loaded.some((checker) => checker.testSpelling(word.replaceAll('’', "'"))));
}

export async function getSpellingSuggestions(language: string, word: string): Promise<string[]> {
  const suggestions = (await loadCheckers(language)).flatMap((checker) => checker.getSpellingSuggestions(word));
  return [...new Set(suggestions)].slice(0, MAX_SUGGESTIONS);
}

async function readDictionaryFile(path: string): Promise<Buffer> {
  try {
    checkLimit(basename(path), 'megabytes', (await stat(path)).size / 2 ** 20);
    return await readFile(path);
  } catch (error) {
    throw explainFileError(error, 'read', path);
  }
}

/** `path` is the `.dic` or the `.aff` file. The other must lie beside it, with the same base name. */
export async function importDictionary(language: string, path: string): Promise<void> {
  const stem = path.replace(/\.(aff|dic)$/i, '');
  if (stem === path) throw new UserError(`${basename(path)} is not a Hunspell dictionary. Choose a .dic file.`);
  const files = await Promise.all([`${stem}.aff`, `${stem}.dic`].map(readDictionaryFile));
  const encoding =
    /^(?:\xef\xbb\xbf)?SET\s+(?:microsoft-)?(\S+)/m.exec(files[0].toString('latin1'))?.[1] ?? 'ISO8859-1';
  if (!iconv.encodingExists(encoding))
    throw new UserError(`${basename(stem)}.aff names an unknown encoding, "${encoding}".`);
  const [aff, dic] = files.map((bytes) => iconv.decode(bytes, encoding));
  if (!/^\s*\d+/.test(dic))
    throw new UserError(`${basename(stem)}.dic is not a Hunspell dictionary: its first line is not a word count.`);
  await storeDictionary(language, { aff: `SET UTF-8\n${aff.replace(/^SET\s.*/m, '')}`, dic });
  (await checkers.get(language))?.dispose();
  checkers.delete(language);
}
