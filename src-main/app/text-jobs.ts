import type { JobControl } from '../../src-shared/progress';
import type { SubtitleSource } from '../../src-shared/subtitle-source';
import type { CaptionFile, SourceDetails } from '../../src-shared/text-api';
import type { LoadedSubtitles } from '../jobs/subtitles';

export const readSourceDetails = async (_: JobControl, source: SubtitleSource): Promise<SourceDetails> =>
  (await import('../subtitles/source-details')).readSourceDetails(source);

export const detectLanguage = async (_: JobControl, text: string): Promise<string | undefined> =>
  (await import('../subtitles/detect-language')).detectLanguage(text);

export const readCaptionScript = async (_: JobControl, path: string): Promise<CaptionFile | undefined> =>
  (await import('../jobs/caption-file')).readCaptionScript(path);

export const toCaptionFile = async (_: JobControl, subtitles: LoadedSubtitles): Promise<CaptionFile> =>
  (await import('../jobs/caption-file')).toCaptionFile(subtitles);

export const findMisspelledWords = async (
  _: JobControl,
  language: string,
  words: string[],
): Promise<string[] | undefined> => (await import('../jobs/spelling')).findMisspelledWords(language, words);

export const getSpellingSuggestions = async (_: JobControl, language: string, word: string): Promise<string[]> =>
  (await import('../jobs/spelling')).getSpellingSuggestions(language, word);

export const importDictionary = async (_: JobControl, language: string, path: string): Promise<void> =>
  (await import('../jobs/spelling')).importDictionary(language, path);
