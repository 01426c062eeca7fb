<script lang="ts">
  import Eye from '@lucide/svelte/icons/eye';
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import { formatBatchSummary } from '../../src-shared/batch';
  import type { BatchViewModel } from '../../src-shared/batch-api';
  import { formatTimeLeft } from '../../src-shared/progress';
  import { backend } from '../backend';
  import { app } from '../shell/app.svelte';
  import { pluralize, getFileName } from '../ui/format';
  import type { BatchForm } from './batch-form.svelte';
  import { batchState } from './batch-state.svelte';

  const { viewModel, form }: { viewModel: BatchViewModel; form: BatchForm } = $props();
  const pendingCount = $derived(new Set(batchState.getRowsByStatus('waiting').map(({ name }) => name)).size);
  const verb = $derived(
    viewModel.settings.transcribe || viewModel.settings.translate || viewModel.settings.blur ? 'Do' : 'Align',
  );

  function startBatch(retry: boolean) {
    form.confirmMethod();
    return backend.runBatch(retry);
  }

  function startWatching() {
    form.confirmMethod();
    return backend.watchBatch();
  }

  async function saveReport() {
    const path = await backend.saveBatchReport();
    if (path) app.announce(`Saved ${getFileName(path)}.`);
  }
</script>

<div class="row controls">
  <p id="folder-summary" role="status" class={{ fill: viewModel.stage === 'idle' || viewModel.isWatching }}>
    {viewModel.stage === 'looking' ? 'Looking for videos…' : formatBatchSummary(viewModel.rows)}
  </p>
  {#if viewModel.stage === 'idle'}
    {#if batchState.getRowsByStatus('failed').length > 0 && pendingCount === 0}<button onclick={() => startBatch(true)}>
        Retry failed
      </button>{/if}
    <button disabled={viewModel.rows.length === 0} onclick={saveReport}>Save report</button>
    <button title="Also do each video that arrives later" disabled={!form.isReady} onclick={startWatching}>
      <Eye size={14} />{form.hasNewTerms ? 'Agree and watch' : 'Watch this folder'}
    </button>
    {#if pendingCount > 0}
      <button class="primary" disabled={!form.isReady} onclick={() => startBatch(false)}>
        {form.hasNewTerms ? `Agree and ${verb.toLowerCase()}` : verb}
        {pluralize(pendingCount, 'video')}
      </button>
    {/if}
  {:else if viewModel.isWatching}
    <span class="row soft"><Eye size={14} />Watching for new videos</span>
    <button onclick={() => backend.stopBatch('cancel')}>Stop watching</button>
  {:else if viewModel.stage !== 'looking'}
    {const isPaused = $derived(viewModel.stage === 'paused')}
    <progress class="fill" aria-label="The whole folder" value={batchState.completedFraction}></progress>
    <span class="soft left">{isPaused ? 'Paused' : formatTimeLeft(batchState.progress?.secondsLeft)}</span>
    <button class={{ primary: isPaused }} onclick={() => (isPaused ? startBatch(false) : backend.stopBatch('pause'))}>
      {#if isPaused}<Play size={14} />Resume{:else}<Pause size={14} />Pause{/if}
    </button>
    <button onclick={() => backend.stopBatch('cancel')}>Cancel</button>
  {/if}
</div>

<style>
  .controls {
    flex-wrap: wrap;
    min-height: 56px;
    padding: 6px 16px;
  }
  p.fill {
    min-width: 200px;
  }
  p {
    font-weight: 600;
  }
  progress {
    margin-left: 8px;
  }
  .left {
    min-width: 76px;
  }
</style>
