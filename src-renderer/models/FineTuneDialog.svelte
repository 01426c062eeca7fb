<script lang="ts">
  import type { TrainingProject } from '../../src-shared/ipc-api';
  import type { FineTuneResult, FineTuneScores } from '../../src-shared/fine-tuning';
  import type { ModelInfo } from '../../src-shared/models';
  import { backend } from '../backend';
  import { app } from '../shell/app.svelte';
  import JobProgress from '../shell/JobProgress.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { pluralize, formatSeconds } from '../ui/format';
  import { fineTuneState } from './fine-tune-state.svelte';
  import RestrictedBadge from './RestrictedBadge.svelte';

  const METRICS: Record<string, (scores: FineTuneScores) => string> = {
    'Cues in the right place': ({ f1 }) => `${f1.toFixed(0)}%`,
    'Cues that need no touch': ({ withinTolerancePercent }) => `${withinTolerancePercent.toFixed(0)}%`,
    'Usual error of an edge': ({ medianEdgeMs }) => formatSeconds(medianEdgeMs, 2),
  };
  let projects = $state.raw<TrainingProject[]>();
  let selectedPaths = $state<string[]>([]);
  let models = $state.raw<ModelInfo[]>();
  const baseModel = $derived(models?.find(({ kind, inUse }) => kind === 'aligner' && inUse));

  void backend.listModels().then((loaded) => (models = loaded));
  void backend.listTrainingProjects().then((loaded) => {
    projects = loaded;
    selectedPaths = loaded.map(({ path }) => path);
  });

  function closeDialog() {
    fineTuneState.result = undefined;
    app.dialog = undefined;
  }

  const setSelected = (path: string, isSelected: boolean) =>
    (selectedPaths = isSelected ? [...selectedPaths, path] : selectedPaths.filter((other) => other !== path));
</script>

{#snippet comparison({ before, after, adopted, cuesTrained, cuesTested }: FineTuneResult)}
  <p role="status">
    <strong>
      {adopted
        ? 'The new model is better, and is now in use.'
        : 'The new model is not clearly better, so nothing was changed.'}
    </strong>
  </p>
  <table>
    <thead><tr><td></td><th scope="col">Before</th><th scope="col">After</th></tr></thead>
    <tbody>
      {#each Object.entries(METRICS) as [label, show] (label)}
        <tr><th scope="row">{label}</th><td>{show(before)}</td><td>{show(after)}</td></tr>
      {/each}
    </tbody>
  </table>
  <p class="soft">It learned from {pluralize(cuesTrained, 'cue')}, and was tested on {cuesTested} others.</p>
{/snippet}

<Dialog title="Learn from my edits" width={520} onclose={closeDialog}>
  {#if fineTuneState.result}
    {@render comparison(fineTuneState.result)}
  {:else if fineTuneState.isRunning}
    {#each app.jobs as job (job.id)}<JobProgress {job} />{/each}
    <p class="soft">You can close this and go on working.</p>
  {:else}
    <p>
      Signcue trains the aligner in use further, on the cues that you checked. It keeps some aside as a test, and uses
      the new model only if it does clearly better. Nothing leaves this computer.
    </p>
    {#if baseModel}
      <p class="note">
        It starts from the model “{baseModel.name}”, and the new model has the same terms.
        <RestrictedBadge model={baseModel} />
      </p>
    {:else if models}
      <p class="note">No installed aligner is for paid work, so it starts from nothing.</p>
    {/if}
    {#if projects?.length === 0}
      <p class="note">No recent project has checked cues yet. Accept or correct some first.</p>
    {:else if projects}
      <fieldset>
        <legend>Projects</legend>
        {#each projects as { path, name, confirmedCount } (path)}
          <label class="row">
            <input
              type="checkbox"
              bind:checked={() => selectedPaths.includes(path), (isSelected) => setSelected(path, isSelected)}
            />
            <span class="fill truncate" dir="auto">{name}</span>
            <span class="soft">{pluralize(confirmedCount, 'checked cue')}</span>
          </label>
        {/each}
      </fieldset>
    {/if}
  {/if}
  {#snippet buttons()}
    <button type="button" onclick={closeDialog}>
      {fineTuneState.result ? 'Done' : fineTuneState.isRunning ? 'Go on working' : 'Cancel'}
    </button>
    {#if !fineTuneState.result && !fineTuneState.isRunning}
      <button
        type="button"
        class="primary"
        disabled={selectedPaths.length === 0}
        onclick={() => fineTuneState.startFineTuning([...selectedPaths])}
      >
        Learn
      </button>
    {/if}
  {/snippet}
</Dialog>

<style>
  table {
    border-collapse: collapse;
  }
  th,
  td {
    padding: 6px 0;
    border-bottom: 1px solid var(--line);
    text-align: end;
  }
  th[scope='row'] {
    font-weight: normal;
    text-align: start;
  }
</style>
