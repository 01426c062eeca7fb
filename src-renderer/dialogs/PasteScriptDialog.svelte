<script lang="ts">
  import { backend } from '../backend';
  import type { Editor } from '../editor/editor.svelte';
  import { app } from '../shell/app.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { takePastedText } from './paste-script';

  const { editor }: { editor: Editor } = $props();
  let text = $state(takePastedText());
  let shouldSplit = $state(true);

  function openScript() {
    app.dialog = undefined;
    void backend.openPastedScript(text, shouldSplit);
  }
</script>

<Dialog title="Paste a script" width={640} onsubmit={openScript}>
  <label class="stack">
    Script. Each line ends a cue.
    <textarea rows="14" dir="auto" required bind:value={text}></textarea>
  </label>
  <label class="row"><input type="checkbox" bind:checked={shouldSplit} /> Split long lines</label>
  {#if editor.cues.length > 0}
    <p class="soft">The script opens as a separate project. Your current cues are kept.</p>
  {/if}
  {#snippet buttons()}
    <button type="button" onclick={() => (app.dialog = undefined)}>Cancel</button>
    <button class="primary">Use this script</button>
  {/snippet}
</Dialog>
