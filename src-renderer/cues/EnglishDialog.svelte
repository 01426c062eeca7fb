<script lang="ts">
  import { matchCaptionsByTime } from '../../src-shared/edits/match-captions';
  import { segmentSpeech } from '../../src-shared/edits/speech-cues';
  import { getPrimarySubtag } from '../../src-shared/languages';
  import { backend } from '../backend';
  import type { Editor } from '../editor/editor.svelte';
  import { SpeechForm } from '../models/speech-form.svelte';
  import SpeechFields from '../models/SpeechFields.svelte';
  import { app } from '../shell/app.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { describeLanguageProgress } from './language-progress';

  const { editor }: { editor: Editor } = $props();
  const form = new SpeechForm();

  async function addEnglish(target: Editor): Promise<void> {
    app.dialog = undefined;
    if (!(await form.installModel()) || app.editor !== target) return;
    const transcript = await backend.getTranscript({ ...form.options, toEnglish: true });
    if (!transcript || app.editor !== target) return;
    if (!transcript.language) return app.showError('No speech was found.');
    const language = target.captions.extraLanguages.find((tag) => getPrimarySubtag(tag) === 'en') ?? 'en';
    const drafts = segmentSpeech(transcript.words, target.qualityContext).map((cue) => ({ ...cue, isDraft: true }));
    target.captions.addLanguage(language, matchCaptionsByTime(target.cues, drafts, language));
    app.announce(`Added English from the speech: ${describeLanguageProgress(target.cues, language)}.`);
  }
</script>

<Dialog title="English from the speech" width={520} onsubmit={() => form.model && addEnglish(editor)}>
  <SpeechFields {form} audioTracks={editor.player.videoInfo?.audioTracks} isAlwaysEnglish />
  <p>The English text is a draft: words can be wrong, missing or in the wrong cue. Text that you checked stays.</p>
  {#snippet buttons()}
    <button type="button" onclick={() => (app.dialog = undefined)}>Cancel</button>
    <button class="primary" disabled={!form.model}>
      {form.model?.download ? 'Download and translate' : 'Translate'}
    </button>
  {/snippet}
</Dialog>
