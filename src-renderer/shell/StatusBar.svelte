<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { pluralize, getFileName } from '../ui/format';
  import { app } from './app.svelte';
  import JobProgress from './JobProgress.svelte';

  const editor = $derived(app.view === 'editor' ? app.editor : undefined);
</script>

<footer class="row">
  {#if editor && editor.reviewCounts.total > 0}
    {const { checked, total, lowConfidence, drafts, blank } = $derived(editor.reviewCounts)}
    <div class="row tabular-nums" id="tally">
      <progress aria-label="Cues checked" value={checked} max={total}></progress>
      <span>{checked.toLocaleString('en')} of {pluralize(total, 'cue')} checked</span>
      {#if drafts > 0}<span class="soft">{pluralize(drafts, 'draft')}</span>{/if}
      {#if blank > 0}<span class="soft">{blank.toLocaleString('en')} to type</span>{/if}
      {#if lowConfidence > 0}<span class="doubt">{lowConfidence.toLocaleString('en')} doubtful</span>{/if}
      {#if editor.waitingIds.size > 0}<span class="soft">
          {editor.waitingIds.size.toLocaleString('en')} waiting
        </span>{/if}
    </div>
  {/if}
  <p class="fill truncate" role="status" id="message">{app.message}</p>
  {#if editor?.isWarmingUp}<span class="soft">Getting ready to realign…</span>{/if}
  {#each app.jobs as job (job.id)}<JobProgress {job} />{/each}
  {#if editor && (editor.reviewCounts.total > 0 || editor.blurState.isOpen)}
    {const { stage, path } = $derived(editor.saveState)}
    <span class="row soft save" id="save-state" data-stage={stage} title={path}>
      {#if stage === 'failed'}
        Not saved
      {:else}
        <span class={['row', stage]}><Check size={14} /></span>
        {path ? `Saved in ${getFileName(path)}` : 'Saved in Signcue'}
      {/if}
    </span>
  {/if}
</footer>

<style>
  footer {
    flex-wrap: wrap;
    gap: 0 18px;
    min-height: 26px;
    padding: 0 12px;
    border-top: 1px solid var(--line);
    background: var(--surface);
    font-size: 12px;
    white-space: nowrap;
  }
  progress {
    width: 90px;
  }
  .doubt {
    color: var(--doubt);
    font-weight: 600;
  }
  .save {
    gap: 4px;
  }
  .saving {
    visibility: hidden;
  }
</style>
