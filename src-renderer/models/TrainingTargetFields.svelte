<script lang="ts">
  import { getFileName, pluralize } from '../ui/format';
  import { trainingState } from './training-state.svelte';

  const { isNameTaken }: { isNameTaken: boolean } = $props();
  const { directory } = $derived(trainingState);
</script>

<div class="row">
  <span class="label">Videos</span>
  <span class="fill truncate soft" dir="auto" title={directory?.path}>
    {#if directory}
      {pluralize(directory.videoCount, 'video')} in {getFileName(directory.path) || directory.path}
    {:else}
      With subtitles of the same name
    {/if}
  </span>
  <button type="button" data-first onclick={() => trainingState.chooseDirectory()}>Choose a folder…</button>
</div>
<label class="row">
  <span class="label">Name</span>
  <input class="fill" dir="auto" maxlength="60" aria-invalid={isNameTaken} bind:value={trainingState.name} />
</label>
{#if isNameTaken}<p class="note bad" role="alert">There is already a model with this name.</p>{/if}

<style>
  .label {
    flex: none;
    width: 104px;
  }
</style>
