<script lang="ts">
  import { backend } from '../backend';
  import type { Editor } from '../editor/editor.svelte';
  import { app } from '../shell/app.svelte';
  import Dialog from '../ui/Dialog.svelte';

  const MAX_RESULTS = 12;
  const { editor }: { editor: Editor } = $props();
  const canSearch = $derived(editor.signing.analysis && editor.document.state.method === 'best');
  let word = $state('');
  let statusText = $state('');

  async function searchSign() {
    statusText = 'Searching…';
    try {
      const matches = (await backend.spotWord(word.trim())) ?? [];
      statusText = matches.length > 0 ? '' : `“${word}” was not found.`;
      editor.signing.searchResults = matches.slice(0, MAX_RESULTS);
      if (matches.length === 0) return;
      editor.playSign(matches[0]);
      app.dialog = undefined;
    } catch (error) {
      statusText = (error as Error).message;
    }
  }
</script>

<Dialog title="Search for a sign" width={420} onsubmit={searchSign}>
  {#if canSearch}
    <div class="row">
      <input class="fill" required aria-label="Word" placeholder="A word, such as “family”" bind:value={word} />
      <button class="primary">Search</button>
    </div>
    <p class="soft" role="status">{statusText || 'The default model knows signs of ASL, by their English words.'}</p>
  {:else}
    <p>Signcue finds signs once it has aligned this video with the method Best.</p>
    <div>
      <button
        type="button"
        class="primary"
        disabled={editor.cues.length === 0 || editor.alignment.isRunning}
        onclick={() => (app.dialog = 'align')}
      >
        Align…
      </button>
    </div>
  {/if}
</Dialog>
