<script lang="ts">
  import type { BatchViewModel } from '../../src-shared/batch-api';
  import { backend } from '../backend';
  import MethodFields from '../models/MethodFields.svelte';
  import { getFileName } from '../ui/format';
  import type { BatchForm } from './batch-form.svelte';
  import BatchSteps from './BatchSteps.svelte';

  const { viewModel, form }: { viewModel: BatchViewModel; form: BatchForm } = $props();
</script>

<fieldset class="setup" disabled={viewModel.stage === 'running' || viewModel.stage === 'paused'}>
  <div class="stack">
    <h1 class="truncate" dir="auto" title={viewModel.directory}>
      {getFileName(viewModel.directory) || viewModel.directory}
    </h1>
    <div class="row">
      <button onclick={() => backend.chooseBatchDirectory(form.settings)}>Another folder</button>
      <button onclick={() => backend.rescanBatch(form.settings)}>Look again</button>
    </div>
  </div>
  <BatchSteps {form} />
  <fieldset>
    <legend>New files go</legend>
    <p class="soft" dir="auto">
      {viewModel.output ? `Into ${viewModel.output}` : 'Beside each video.'}
    </p>
    <div class="row">
      <button onclick={() => backend.chooseBatchOutput(false)}>Somewhere else</button>
      {#if viewModel.output}<button onclick={() => backend.chooseBatchOutput(true)}>Beside the videos</button>{/if}
    </div>
  </fieldset>
  {#if form.usesMethod}<div class="stack"><MethodFields form={form.methodForm} showsTerms={false} /></div>{/if}
</fieldset>

<style>
  .setup {
    grid-template-columns: minmax(0, 1fr);
    align-content: start;
    gap: 20px;
    padding: 16px;
  }
  .stack {
    grid-template-columns: minmax(0, 1fr);
  }
  h1 {
    font-size: 20px;
  }
  p {
    overflow-wrap: anywhere;
  }
</style>
