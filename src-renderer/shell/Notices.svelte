<script lang="ts">
  import Alert from '@lucide/svelte/icons/circle-alert';
  import Info from '@lucide/svelte/icons/info';
  import X from '@lucide/svelte/icons/x';
  import CommandButton from '../ui/CommandButton.svelte';
  import { app } from './app.svelte';

  const editor = $derived(app.editor);
</script>

{#each app.errors as error (error)}
  <div class="row note bad" role="alert">
    <Alert size={16} />
    <p class="fill">{error}</p>
    <button
      class="quiet"
      aria-label="Dismiss"
      title="Dismiss"
      onclick={() => (app.errors = app.errors.filter((e) => e !== error))}
    >
      <X size={16} />
    </button>
  </div>
{/each}
{#if editor?.saveState.error}
  <div class="row note bad" role="alert">
    <Alert size={16} />
    <p class="fill">{editor.saveState.error}</p>
    <CommandButton id="saveAs" text="Save somewhere else" />
  </div>
{/if}
{#if editor && editor.notices.length > 0 && app.view === 'editor'}
  <div class="row note" role="status">
    <Info size={16} />
    <p class="fill">{editor.notices[0]}</p>
    {#if editor.notices.length > 1}
      <button onclick={() => (app.dialog = 'notices')}>Show all {editor.notices.length}</button>
    {/if}
    <button class="quiet" aria-label="Dismiss" title="Dismiss" onclick={() => (editor.notices = [])}>
      <X size={16} />
    </button>
  </div>
{/if}

<style>
  .note {
    padding: 4px 12px;
    border-bottom: 1px solid var(--line);
    border-radius: 0;
    user-select: text;
  }
  p {
    max-height: min(9em, 15vh);
    overflow: auto;
    white-space: pre-line;
    font-variant-ligatures: no-contextual;
  }
</style>
