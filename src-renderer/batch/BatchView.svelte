<script lang="ts">
  import { backend } from '../backend';
  import LicenseNotice from '../models/LicenseNotice.svelte';
  import { getFileName } from '../ui/format';
  import { BatchForm } from './batch-form.svelte';
  import { batchState } from './batch-state.svelte';
  import BatchControls from './BatchControls.svelte';
  import BatchRows from './BatchRows.svelte';
  import BatchSetup from './BatchSetup.svelte';

  const MAX_RECENT_COUNT = 5;
  const form = new BatchForm(batchState.viewModel?.settings);
  void backend.requestBatchState();

  // Row statuses depend on the settings, so a change triggers a rescan.
  $effect(() => {
    const { viewModel } = batchState;
    if (viewModel?.stage === 'idle' && form.isReady && !form.matchesSettings(viewModel.settings))
      void backend.rescanBatch(form.settings);
  });
</script>

{#if batchState.viewModel}
  <div class="folders">
    <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
    <div class="settings" role="region" aria-label="Folder settings" tabindex="0">
      <BatchSetup viewModel={batchState.viewModel} {form} />
    </div>
    <section aria-label="Videos">
      <div>
        <BatchControls viewModel={batchState.viewModel} {form} />
        <!-- The license terms are shown next to the button that accepts them. -->
        {#if form.hasNewTerms}<div class="terms">
            <LicenseNotice form={form.methodForm} />
          </div>{/if}
      </div>
      <BatchRows viewModel={batchState.viewModel} {form} />
    </section>
  </div>
{:else}
  <div class="empty stack">
    <h1>Do a whole folder</h1>
    <p class="soft">
      Align subtitles, draft captions and blur faces while you are away. Signcue shows its plan before it starts, and
      afterwards lists the episodes that need the most checking. Your files stay as they are.
    </p>
    <button class="primary" disabled={!form.isReady} onclick={() => backend.chooseBatchDirectory(form.settings)}>
      Choose a folder
    </button>
    {#await backend.listRecentBatchDirectories() then directories}
      {#each directories.slice(0, MAX_RECENT_COUNT) as directory (directory)}
        <button
          title={directory}
          disabled={!form.isReady}
          onclick={() => backend.openRecentBatch(directory, form.settings)}
        >
          Go on with <bdi>{getFileName(directory) || directory}</bdi>
        </button>
      {/each}
    {/await}
  </div>
{/if}

<style>
  .folders {
    display: grid;
    grid-template: minmax(0, 1fr) / 330px minmax(0, 1fr);
    height: 100%;
  }
  .settings {
    overflow-y: auto;
    outline-offset: -2px;
  }
  .terms {
    padding: 0 16px 8px;
  }
  section {
    display: grid;
    grid-template: auto auto minmax(0, 1fr) / minmax(0, 1fr);
    border-left: 1px solid var(--line);
    background: var(--surface);
  }
  .empty {
    max-width: 440px;
    min-height: 90%;
    padding: 16px;
    margin: auto;
    place-content: center;
    justify-items: center;
    text-align: center;
  }
  h1 {
    font-size: 20px;
  }
  @media (width < 820px) {
    .folders {
      grid-template: auto auto / minmax(0, 1fr);
      height: auto;
    }
    section {
      grid-template-rows: auto auto 260px;
    }
  }
</style>
