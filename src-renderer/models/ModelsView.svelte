<script lang="ts">
  import Folder from '@lucide/svelte/icons/folder-plus';
  import Learn from '@lucide/svelte/icons/graduation-cap';
  import Plus from '@lucide/svelte/icons/plus';
  import type { ModelInfo, ModelKind } from '../../src-shared/models';
  import { backend } from '../backend';
  import { app } from '../shell/app.svelte';
  import CommandButton from '../ui/CommandButton.svelte';
  import { announceAddedModel } from './add-model';
  import ModelCard from './ModelCard.svelte';
  import PaidWorkField from './PaidWorkField.svelte';

  const TRAINING_KINDS: ModelKind[] = ['encoder', 'text'];
  let models = $state.raw<ModelInfo[]>([]);
  const installed = $derived(models.filter(({ origin }) => origin !== 'catalogue'));
  // A partly downloaded model stays listed, so that its download can be resumed.
  const downloadable = $derived(
    models.filter(
      ({ caution, download }) =>
        download && (app.settings.showExperimentalModels || !caution || download.downloadedBytes > 0),
    ),
  );

  $effect(() => {
    void app.modelChanges;
    void backend.listModels().then((loaded) => (models = loaded));
  });
</script>

{#snippet cards(listed: ModelInfo[])}
  <ul class="stack">
    {#each listed as model (model.name)}<ModelCard {model} />{/each}
  </ul>
{/snippet}

<div class="models stack">
  <div class="row">
    <h1 class="fill">Models</h1>
    <CommandButton id="addModel" icon={Plus} text="Add from files" />
    <button onclick={() => announceAddedModel(backend.addModel('folder'))}>
      <Folder size={16} /> Add from a folder
    </button>
  </div>
  <PaidWorkField />
  <section class="stack" aria-labelledby="installed-models">
    <h2 id="installed-models">On this computer</h2>
    {@render cards(installed)}
  </section>
  <section class="stack" aria-labelledby="own-models">
    <h2 id="own-models">Make your own</h2>
    <div class="row">
      <CommandButton id="learn" icon={Learn} text="Learn from my edits" />
      <CommandButton id="trainAligner" icon={Learn} text="Train an aligner" />
      <CommandButton id="trainTranslator" icon={Learn} text="Train a translator" />
    </div>
  </section>
  <section class="stack" aria-labelledby="downloadable-models">
    <h2 id="downloadable-models">To download</h2>
    <label class="row">
      <input
        type="checkbox"
        bind:checked={
          () => app.settings.showExperimentalModels,
          (showExperimentalModels) => app.updateSettings({ showExperimentalModels })
        }
      />
      Show experimental models
      <span class="soft">Sign translators and encoders whose real weights were never run.</span>
    </label>
    {@render cards(downloadable.filter(({ kind }) => !TRAINING_KINDS.includes(kind)))}
    {@render cards(downloadable.filter(({ kind }) => TRAINING_KINDS.includes(kind)))}
  </section>
</div>

<style>
  .models {
    max-width: 860px;
    margin: auto;
    grid-template-columns: minmax(0, 1fr);
    padding: 20px;
    gap: 20px;
  }
  .row {
    flex-wrap: wrap;
  }
  h2 {
    font-size: 16px;
  }
  h1 {
    font-size: 20px;
  }
</style>
