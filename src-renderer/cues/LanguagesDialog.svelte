<script lang="ts">
  import { matchCaptionsByTime } from '../../src-shared/edits/match-captions';
  import { matchScriptLines } from '../../src-shared/edits/match-script';
  import { getLanguageName, getPrimarySubtag } from '../../src-shared/languages';
  import { backend } from '../backend';
  import type { Editor } from '../editor/editor.svelte';
  import { app } from '../shell/app.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { describeLanguageProgress } from './language-progress';
  import LanguageSelect from './LanguageSelect.svelte';
  import { focusTextBox } from './text-box';

  const { editor }: { editor: Editor } = $props();
  const { captions } = $derived(editor);
  const canAdd = $derived(captions.mainLanguage !== undefined && editor.cues.length > 0);
  let newLanguage = $state('');

  function addByTyping(): void {
    captions.addLanguage(newLanguage);
    app.dialog = undefined;
    void focusTextBox(captions.shownLanguage);
  }

  async function addFromFile(target: Editor, chosenLanguage: string): Promise<void> {
    const file = await backend.readCaptionFile();
    if (!file || app.editor !== target) return;
    const language = chosenLanguage || file.detectedLanguage;
    if (!language) return app.showError(`Cannot tell the language of ${file.name}. Choose it from the list.`);
    const matched =
      'lines' in file
        ? matchScriptLines(target.cues, file.lines, language)
        : matchCaptionsByTime(target.cues, file.captions, language);
    target.captions.addLanguage(language, matched);
    if (file.warnings.length > 0) target.notices = file.warnings;
    app.errors = [];
    app.dialog = undefined;
    app.announce(
      `Added ${getLanguageName(language)} from ${file.name}: ${describeLanguageProgress(target.cues, language)}.`,
    );
  }
</script>

<Dialog title="Languages" width={500} onsubmit={() => (app.dialog = undefined)}>
  <label class="field">
    Language of the main text
    <LanguageSelect
      bind:value={() => captions.mainLanguage ?? '', (language) => captions.setMainLanguage(language)}
      emptyLabel="Choose…"
      excluded={captions.extraLanguages}
    />
  </label>
  {#each captions.extraLanguages as language (language)}
    <div class="row">
      <strong>{getLanguageName(language)}</strong>
      <span class="soft fill">{describeLanguageProgress(editor.cues, language)}</span>
      <button
        type="button"
        aria-label="Remove {getLanguageName(language)}"
        onclick={() => captions.removeLanguage(language)}
      >
        Remove
      </button>
    </div>
  {/each}
  <fieldset disabled={!canAdd}>
    <legend>Add a language</legend>
    <label class="field">
      New language
      <LanguageSelect bind:value={newLanguage} emptyLabel="As in the file" excluded={[captions.mainLanguage]} />
    </label>
    <div class="row sources">
      <button type="button" onclick={() => addFromFile(editor, newLanguage)}>From subtitles or a script…</button>
      <button type="button" disabled={!newLanguage} onclick={addByTyping}>Type it</button>
      {#if editor.player.videoInfo?.hasAudio && getPrimarySubtag(captions.mainLanguage ?? '') !== 'en'}
        <button type="button" onclick={() => (app.dialog = 'englishFromSpeech')}>English from the speech…</button>
      {/if}
    </div>
    <p class="soft">
      {#if editor.cues.length === 0}Make some cues first.{:else if !canAdd}Choose the main language first.{/if}
      Every language uses the same cues and times.
    </p>
  </fieldset>
  {#snippet buttons()}<button class="primary">Done</button>{/snippet}
</Dialog>

<style>
  .sources {
    flex-wrap: wrap;
  }
</style>
