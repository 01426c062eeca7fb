<script lang="ts">
  import Command from '@lucide/svelte/icons/text-search';
  import Translate from '@lucide/svelte/icons/languages';
  import Transcribe from '@lucide/svelte/icons/speech';
  import Blur from '@lucide/svelte/icons/eye-off';
  import Redo from '@lucide/svelte/icons/redo-2';
  import Undo from '@lucide/svelte/icons/undo-2';
  import Export from '@lucide/svelte/icons/share';
  import Align from '@lucide/svelte/icons/wand-sparkles';
  import { runCommand } from '../commands/run';
  import CommandButton from '../ui/CommandButton.svelte';
  import { preventFocusChange } from '../ui/focus';
  import { app } from './app.svelte';
  import { VIEWS } from './views';

  const editor = $derived(app.view === 'editor' ? app.editor : undefined);
  const nextStep = $derived.by(() => {
    if (!editor || editor.cues.length === 0) return undefined;
    const { lowConfidence, drafts, blank } = editor.reviewCounts;
    if (editor.alignment.isRunning) return undefined;
    const isUnaligned = !editor.hasPredictions || editor.waitingIds.size > 0;
    return isUnaligned ? 'align' : lowConfidence + drafts + blank === 0 ? 'export' : undefined;
  });
</script>

<header class="row">
  <nav aria-label="Views">
    {#each Object.entries(VIEWS) as [name, { label, command }] (name)}
      <button
        aria-current={app.view === name && 'page'}
        onmousedown={preventFocusChange}
        onclick={() => runCommand(command)}
      >
        {label}
      </button>
    {/each}
  </nav>
  <div class="row fill name">
    {#if editor}
      {const { subtitles, isSample } = $derived(editor.project)}
      <h1 class="truncate" dir="auto">{editor.name}</h1>
      {#if subtitles}<span class="soft truncate" dir="auto">{subtitles.name}</span>{/if}
      {#if isSample}<span class="tag">A drawn figure, not real signing</span>{/if}
    {/if}
  </div>
  {#if editor}
    <CommandButton id="undo" icon={Undo} />
    <CommandButton id="redo" icon={Redo} />
  {/if}
  <CommandButton id="commands" icon={Command} />
  {#if editor}
    <CommandButton id="align" icon={Align} text="Align" primary={nextStep === 'align'} />
    <CommandButton id="transcribe" icon={Transcribe} text="Transcribe" />
    <CommandButton id="translate" icon={Translate} text="Translate" />
    <CommandButton id="blur" icon={Blur} text="Blur" />
    <CommandButton id="export" icon={Export} text="Export" primary={nextStep === 'export'} />
  {/if}
</header>

<style>
  header {
    flex-wrap: wrap;
    gap: 0 6px;
    padding: 0 10px 0 4px;
    border-bottom: 1px solid var(--line);
    background: var(--surface);
  }
  nav {
    display: flex;
    align-self: stretch;
  }
  nav button {
    height: 38px;
    padding: 0 14px;
    border: 0;
    border-radius: 0;
    color: var(--ink-soft);
    outline-offset: -4px;
  }
  nav [aria-current='page'] {
    box-shadow: inset 0 -2px var(--accent);
    color: var(--ink);
    font-weight: 600;
  }
  .name {
    justify-content: safe center;
    overflow: hidden;
    gap: 10px;
  }
  h1 {
    font-size: inherit;
    font-weight: 600;
  }
  .tag {
    padding: 1px 8px;
    border-radius: 10px;
    background: var(--prior);
    font-size: 12px;
    white-space: nowrap;
  }
  @media (width < 820px) {
    nav button {
      padding: 0 7px;
    }
    .name > :not(h1) {
      display: none;
    }
    header > :global(button:not(.quiet)) {
      padding: 0 6px;
    }
    header > :global(button:not(.quiet) svg) {
      display: none;
    }
  }
</style>
