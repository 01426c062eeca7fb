import EnglishDialog from '../cues/EnglishDialog.svelte';
import LanguagesDialog from '../cues/LanguagesDialog.svelte';
import SpellingDialog from '../cues/SpellingDialog.svelte';
import FineTuneDialog from '../models/FineTuneDialog.svelte';
import TrainAlignerDialog from '../models/TrainAlignerDialog.svelte';
import TrainDialog from '../models/TrainDialog.svelte';
import AlignDialog from './AlignDialog.svelte';
import CacheDialog from './CacheDialog.svelte';
import CommandsDialog from './CommandsDialog.svelte';
import ExportDialog from './ExportDialog.svelte';
import KeysDialog from './KeysDialog.svelte';
import NoticesDialog from './NoticesDialog.svelte';
import PasteScriptDialog from './PasteScriptDialog.svelte';
import QualityDialog from './QualityDialog.svelte';
import SettingsDialog from './SettingsDialog.svelte';
import ShiftDialog from './ShiftDialog.svelte';
import SignSearchDialog from './SignSearchDialog.svelte';
import TranscribeDialog from './TranscribeDialog.svelte';
import TranslateDialog from './TranslateDialog.svelte';

export const DIALOGS = {
  cache: CacheDialog,
  commands: CommandsDialog,
  keys: KeysDialog,
  learn: FineTuneDialog,
  quality: QualityDialog,
  settings: SettingsDialog,
  trainAligner: TrainAlignerDialog,
  trainTranslator: TrainDialog,
};

/** These need an open project. */
export const EDITOR_DIALOGS = {
  align: AlignDialog,
  export: ExportDialog,
  englishFromSpeech: EnglishDialog,
  languages: LanguagesDialog,
  notices: NoticesDialog,
  pasteScript: PasteScriptDialog,
  spelling: SpellingDialog,
  shift: ShiftDialog,
  signSearch: SignSearchDialog,
  transcribe: TranscribeDialog,
  translate: TranslateDialog,
};

export type DialogName = keyof typeof DIALOGS | keyof typeof EDITOR_DIALOGS;
