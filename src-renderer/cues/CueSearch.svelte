<script lang="ts">
  import Case from '@lucide/svelte/icons/case-sensitive';
  import Languages from '@lucide/svelte/icons/globe';
  import Replace from '@lucide/svelte/icons/replace';
  import { replaceText } from '../../src-shared/edits/text';
  import { getLanguageName } from '../../src-shared/languages';
  import { runCommand } from '../commands/run';
  import { CUE_FILTERS } from '../editor/cue-filter.svelte';
  import type { Editor } from '../editor/editor.svelte';
  import { app } from '../shell/app.svelte';
  import CommandButton from '../ui/CommandButton.svelte';
  import { focusElement, returnFocusOnChange, preventFocusChange } from '../ui/focus';
  import { pluralize } from '../ui/format';

  const { editor }: { editor: Editor } = $props();
  const { filter, captions } = $derived(editor);
  const currentMatchesFilter = $derived(editor.filteredCues.some((cue) => cue === editor.selection.current));
  let replacement = $state('');

  function replaceInCues(ids: number[]) {
    void editor.document.editCues(
      'Replace',
      replaceText(editor.cues, new Set(ids), filter, replacement, captions.shownLanguage),
    );
    app.announce(`Replaced in ${pluralize(ids.length, 'cue')}.`);
  }

  function replaceAndAdvance() {
    if (currentMatchesFilter) replaceInCues([...editor.selection.ids]);
    runCommand('nextCue');
  }

  function onkeydown({ key }: KeyboardEvent) {
    if (key === 'Enter' && editor.filteredCues.length > 0) editor.goToCue(editor.filteredCues[0]);
    if (key === 'Enter' || key === 'Escape') void focusElement('cue-list');
  }
</script>

<div class="search" role="search">
  <div class="row">
    <input
      id="cue-search"
      class="fill"
      type="search"
      dir="auto"
      placeholder="Find text"
      aria-label="Find text"
      bind:value={filter.text}
      {onkeydown}
    />
    {#if editor.filteredCues !== editor.cues}<span class="soft" role="status">
        {editor.filteredCues.length} found
      </span>{/if}
    {#if filter.text}
      <button
        class="quiet"
        title="Match case"
        aria-label="Match case"
        aria-pressed={filter.matchCase}
        onmousedown={preventFocusChange}
        onclick={() => (filter.matchCase = !filter.matchCase)}
      >
        <Case size={16} />
      </button>
    {/if}
    <CommandButton id="replace" icon={Replace} pressed={filter.isReplacing} />
    <select aria-label="Show" bind:value={filter.kind} {@attach returnFocusOnChange}>
      {#each Object.keys(CUE_FILTERS) as kind (kind)}<option>{kind}</option>{/each}
    </select>
    {#if captions.extraLanguages.length > 0}
      <select
        class="shown-language"
        aria-label="Language beside the main one"
        title="Language beside the main one"
        bind:value={() => captions.shownLanguage ?? '', (language) => (captions.shownLanguage = language)}
        {@attach returnFocusOnChange}
      >
        {#each captions.extraLanguages as value (value)}<option {value}>{getLanguageName(value)}</option>{/each}
        <option value="">None</option>
      </select>
    {/if}
    <CommandButton id="languages" icon={Languages} />
  </div>
  {#if filter.isReplacing}
    {const disabled = $derived(!filter.text || editor.filteredCues.length === 0)}
    <div class="row">
      <input
        id="cue-replacement"
        class="fill"
        dir="auto"
        placeholder="Replace with"
        aria-label="Replace with"
        bind:value={replacement}
      />
      <button {disabled} onclick={replaceAndAdvance}>Replace</button>
      <button {disabled} onclick={() => replaceInCues(editor.filteredCues.map((cue) => cue.id))}>Replace all</button>
    </div>
  {/if}
</div>

<style>
  .search {
    display: grid;
    gap: 6px;
    padding: 6px 10px;
    border-bottom: 1px solid var(--line);
  }
  .shown-language {
    max-width: 100px;
  }
  .row {
    gap: 6px;
  }
</style>
