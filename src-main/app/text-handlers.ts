import { dirname } from 'node:path';
import { app } from 'electron';
import { getLanguageName } from '../../src-shared/languages';
import { SCRIPT_EXTENSIONS } from '../../src-shared/script';
import { SUBTITLE_EXTENSIONS } from '../../src-shared/subtitles';
import type { CaptionApi, SpellingApi } from '../../src-shared/text-api';
import type { AppContext } from './app-context';
import { readSubtitles } from './choose-subtitles';
import { showOpenDialog } from './dialogs';
import type { Workspace } from './workspace';

const CAPTION_FILTER = { name: 'Subtitles and scripts', extensions: [...SUBTITLE_EXTENSIONS, ...SCRIPT_EXTENSIONS] };
const DICTIONARY_FILTER = { name: 'Hunspell dictionaries', extensions: ['dic', 'aff'] };

export function createTextHandlers(context: AppContext, workspace: Workspace): CaptionApi & SpellingApi {
  const { window, sharedWorker } = context;
  return {
    async getSourceDetails() {
      const source = workspace.current?.file.project.source;
      return source && sharedWorker.run('readSourceDetails', [source]);
    },
    detectLanguage: (text) => sharedWorker.run('detectLanguage', [text]),
    async readCaptionFile() {
      const { video } = workspace.session;
      const [path] = await showOpenDialog(window, 'Add a language', CAPTION_FILTER, dirname(video));
      if (!path) return undefined;
      const script = await sharedWorker.run('readCaptionScript', [path]);
      if (script) return script;
      const subtitles = await readSubtitles(context, { video, subtitles: path });
      return subtitles && sharedWorker.run('toCaptionFile', [subtitles]);
    },
    findMisspelledWords: (language, words) => sharedWorker.run('findMisspelledWords', [language, words]),
    getSpellingSuggestions: (language, word) => sharedWorker.run('getSpellingSuggestions', [language, word]),
    async importDictionary(language) {
      const title = `Import a dictionary for ${getLanguageName(language)}`;
      const [path] = await showOpenDialog(window, title, DICTIONARY_FILTER, app.getPath('downloads'));
      if (path) await sharedWorker.run('importDictionary', [language, path]);
      return path !== undefined;
    },
  };
}
