<script lang="ts">
  import Check from '@lucide/svelte/icons/circle-check-big';
  import { buildChecklist, CHECKLIST_LABELS, groupChecklist } from '../../src-shared/checklist';
  import { findWaitingCues } from '../../src-shared/review';
  import { app } from '../shell/app.svelte';
  import { focusElement } from '../ui/focus';
  import { formatTime } from '../ui/format';
  import type { Editor } from './editor.svelte';

  const PAGE_SIZE = 50;
  const { editor }: { editor: Editor } = $props();
  const groups = $derived(
    groupChecklist(buildChecklist(editor.cues, editor.qualityContext, findWaitingCues(editor.document.state))),
  );
  let maxItemCount = $state(PAGE_SIZE);

  function goToItem(cueIndex: number) {
    editor.filter.clear();
    if (editor.blurState.isOpen) editor.blurState.togglePanel();
    editor.goToCue(editor.cues[cueIndex]);
    app.view = 'editor';
    app.dialog = undefined;
    void focusElement('cue-list');
  }
</script>

<section id="export-checklist" aria-labelledby="export-checklist-title">
  <h3 id="export-checklist-title" class="row">
    {#if groups.length > 0}Left to do{:else}<Check size={16} /> Every cue is checked, and no rule is broken{/if}
  </h3>
  {#if editor.alignment.isRunning}<p>Aligning is not finished. Unchecked cues may still move.</p>{/if}
  {#each groups as { category, items }, groupIndex (category)}
    <details name="export-checklist" open={groupIndex === 0 && category !== 'draft'}>
      <summary>{CHECKLIST_LABELS[category]} ({items.length.toLocaleString('en')})</summary>
      <ul>
        {#each items.slice(0, maxItemCount) as item (item)}
          <li>
            <button type="button" class="quiet" title="Go to this cue" onclick={() => goToItem(item.cueIndex)}>
              <strong class="tabular-nums">Cue {item.cueIndex + 1}</strong>
              <span class="soft tabular-nums">{formatTime(item.start, 0)}</span>
              <span class="fill truncate" dir="auto">{item.text}</span>
              <span class="soft truncate">{item.message}</span>
            </button>
          </li>
        {/each}
        {#if items.length > maxItemCount}
          <li><button type="button" onclick={() => (maxItemCount += PAGE_SIZE)}>Show more</button></li>
        {/if}
      </ul>
    </details>
  {/each}
</section>

<style>
  section {
    padding: 8px 10px;
    border: 1px solid var(--line);
    border-radius: var(--radius);
    background: var(--ground);
  }
  h3 {
    font-size: inherit;
    font-weight: 600;
  }
  summary {
    padding: 3px 0;
  }
  ul {
    max-height: 118px;
    overflow-y: auto;
  }
  li button {
    width: 100%;
    outline-offset: -2px;
    text-align: start;
  }
  .fill {
    flex: 1;
  }
  strong {
    font-weight: 600;
  }
</style>
