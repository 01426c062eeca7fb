<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Editor } from '../editor/editor.svelte';
  import { formatTime } from '../ui/format';

  const { editor }: { editor: Editor } = $props();
  const { signing } = $derived(editor);
</script>

<div class="card" role="group" aria-label="Signs found">
  <div class="row">
    <strong class="fill truncate" dir="auto">{signing.searchResults[0].word}</strong>
    <button class="quiet" aria-label="Close the signs found" title="Close" onclick={() => (signing.searchResults = [])}>
      <X size={14} />
    </button>
  </div>
  {#each signing.searchResults as sign (sign)}
    <button class="quiet field tabular-nums" onclick={() => editor.playSign(sign)}>
      {formatTime(sign.start, 1)}
      <progress aria-label="Match, beside the best one" value={sign.score} max={signing.searchResults[0].score}
      ></progress>
    </button>
  {/each}
</div>

<style>
  .card {
    position: absolute;
    top: 8px;
    right: 8px;
    width: 140px;
    max-height: calc(100% - 16px);
    padding: 2px;
    overflow-y: auto;
  }
  strong {
    padding-left: 7px;
  }
  progress {
    width: 56px;
  }
  .field {
    width: 100%;
  }
</style>
