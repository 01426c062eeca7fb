<script lang="ts">
  import { untrack } from 'svelte';
  import { getLanguageName, getTextDirection } from '../../src-shared/languages';
  import { toPlainOffset } from '../../src-shared/style-tags';
  import { backend } from '../backend';
  import type { Editor } from '../editor/editor.svelte';
  import { app } from '../shell/app.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { SpellingReview } from './spelling-review.svelte';
  import { getTextBox } from './text-box';

  const { editor }: { editor: Editor } = $props();
  const { captions, spellChecker } = $derived(editor);
  const review = untrack(() => {
    const field = captions.activeField;
    const box = getTextBox(field);
    const offset = box ? toPlainOffset(box.value, box.selectionStart) : 0;
    return new SpellingReview(editor.document, captions, spellChecker, {
      cueIndex: Math.max(0, editor.selection.index),
      field,
      offset,
    });
  });
  void review.checkAllCues();

  const current = $derived(review.misspellings.at(0));
  const repeats = $derived(
    review.misspellings.filter(({ word, field }) => word === current?.word && field === current.field),
  );
  const uncheckedNames = $derived(
    review.fields.flatMap(({ language }) =>
      spellChecker.languagesWithoutDictionary.has(language) ? getLanguageName(language) : [],
    ),
  );
  let suggestions = $state.raw<string[]>([]);
  let replacement = $state('');

  $effect(() => {
    if (!current) return;
    const { cue, language, word } = current;
    let isStale = false;
    untrack(() => editor.goToCue(cue));
    [suggestions, replacement] = [[], word];
    void backend.getSpellingSuggestions(language, word).then((result) => {
      if (!isStale) [suggestions, replacement] = [result, replacement === word ? (result[0] ?? word) : replacement];
    });
    return () => (isStale = true);
  });

  function submit(): void {
    if (!current) app.dialog = undefined;
    else if (replacement !== current.word) review.replaceWords([current], replacement);
  }

  const setPersonalWords = (words: string[]): Promise<void> =>
    app.updateSettings({ personalWords: [...new Set(words)] });

  async function importDictionary(language: string): Promise<void> {
    await spellChecker.importDictionary(language);
    await review.checkAllCues();
  }
</script>

<Dialog title="Spelling" width={520} onsubmit={submit}>
  {#if current}
    {const text = $derived(captions.getPlainText(current.cue, current.field))}
    <p class="soft" role="status">
      Cue {editor.document.indexOf(current.cue.id) + 1}, {getLanguageName(current.language)}. {review.misspellings
        .length} left.
    </p>
    <p class="context" lang={current.language} dir={getTextDirection(text, current.language)}>
      {text.slice(0, current.start)}<mark>{current.word}</mark>{text.slice(current.end)}
    </p>
    <label class="field">
      Change to <input class="fill" dir="auto" bind:value={replacement} {@attach (input) => input.focus()} />
    </label>
    <div class="row suggestions" role="group" aria-label="Suggestions">
      {#each suggestions as suggestion (suggestion)}
        <button type="button" aria-pressed={suggestion === replacement} onclick={() => (replacement = suggestion)}>
          {suggestion}
        </button>
      {/each}
    </div>
  {:else if review.isChecking}
    <p role="status">Checking…</p>
  {:else if uncheckedNames.length < review.fields.length}
    <p role="status">No spelling mistakes are left.</p>
  {/if}
  {#if !captions.mainLanguage}
    <p class="note row">
      <span class="fill">The language of the text is not known.</span>
      <button type="button" onclick={() => (app.dialog = 'languages')}>Choose it…</button>
    </p>
  {/if}
  {#if uncheckedNames.length > 0}
    <p class="note">{uncheckedNames.join(' and ')} cannot be checked without a dictionary. Import one below.</p>
  {/if}
  <details open={uncheckedNames.length > 0}>
    <summary>My words and dictionaries</summary>
    <div class="stack">
      <textarea
        rows="4"
        dir="auto"
        aria-label="My words, one on each line"
        placeholder="One word on each line"
        value={app.settings.personalWords.join('\n')}
        onchange={({ currentTarget }) => setPersonalWords(currentTarget.value.match(/\S+/g) ?? [])}></textarea>
      <div class="row suggestions">
        {#each review.fields as { language } (language)}
          <button type="button" onclick={() => importDictionary(language)}>
            Import a dictionary for {getLanguageName(language)}…
          </button>
        {/each}
      </div>
      <p class="soft">Choose a Hunspell .dic file that has its .aff file beside it. LibreOffice uses these.</p>
    </div>
  </details>
  {#snippet buttons()}
    {#if current}
      {const { word } = $derived(current)}
      <button type="button" onclick={() => setPersonalWords([...app.settings.personalWords, word])}>
        Add to my words
      </button>
      <button type="button" onclick={() => review.skipWord(word)}>Skip</button>
      <button
        type="button"
        disabled={repeats.length < 2 || replacement === word}
        onclick={() => review.replaceWords(repeats, replacement)}
      >
        Change all
      </button>
    {/if}
    <button class="primary" disabled={replacement === current?.word}>{current ? 'Change' : 'Done'}</button>
  {/snippet}
</Dialog>

<style>
  .context {
    font-size: 15px;
    white-space: pre-line;
    overflow-wrap: anywhere;
  }
  mark {
    background: var(--danger-soft);
    color: inherit;
    text-decoration: underline wavy var(--danger) 1px;
  }
  .suggestions {
    flex-wrap: wrap;
    gap: 4px;
    min-height: 28px;
  }
  details .stack {
    margin-top: 8px;
  }
</style>
