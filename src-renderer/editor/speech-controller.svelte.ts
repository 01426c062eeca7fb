import type { AlignMethod } from '../../src-shared/alignment';
import { insertSpeechDrafts, segmentSpeech } from '../../src-shared/edits/speech-cues';
import { pluralize } from '../../src-shared/numbers';
import { getLanguageName } from '../../src-shared/languages';
import { backend } from '../backend';
import type { SpeechForm } from '../models/speech-form.svelte';
import { app } from '../shell/app.svelte';
import type { Editor } from './editor.svelte';

/** Turns the video's speech into draft cues. */
export class SpeechController {
  isRunning = $state(false);

  constructor(private readonly editor: Editor) {}

  /** The drafts appear at their speech times. With `method` they are then aligned to the signing. */
  async transcribeSpeech(form: SpeechForm, method?: AlignMethod): Promise<void> {
    this.isRunning = true;
    const summary = await this.insertDrafts(form).finally(() => (this.isRunning = false));
    if (!summary) return;
    app.announce(summary);
    if (method) await this.editor.alignment.alignCues(method);
  }

  /** Returns undefined if no draft was inserted. */
  private async insertDrafts(form: SpeechForm): Promise<string | undefined> {
    const { editor } = this;
    if (!(await form.installModel()) || app.editor !== editor) return undefined;
    const transcript = await backend.getTranscript(form.options);
    if (!transcript || app.editor !== editor) return undefined;
    if (!transcript.language) return void app.showError('No speech was found.');

    const { cues: existing, document } = editor;
    const transcribed = segmentSpeech(transcript.words, editor.qualityContext);
    const cues = insertSpeechDrafts(existing, transcribed, document.allocateId);
    if (cues.length === existing.length) return void app.announce('All the speech already has a cue.');
    document.applyChange('Transcribe', { cues });
    if (!editor.selection.current) editor.goToCue(cues[0]);
    const draftCount = pluralize(cues.length - existing.length, 'cue');
    return `Drafted ${draftCount} from ${getLanguageName(transcript.language)} speech. Check each draft.`;
  }
}
