<script lang="ts">
  import type { Snippet } from 'svelte';
  import type { ModelInfo } from '../../src-shared/models';
  import { backend } from '../backend';
  import { app } from '../shell/app.svelte';
  import JobProgress from '../shell/JobProgress.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { trainingState } from './training-state.svelte';

  interface Props {
    title: string;
    kind: 'aligner' | 'translator';
    training: { result?: { name: string }; readonly isRunning: boolean; startTraining(): unknown };
    /** Undefined until the list is loaded. */
    models: ModelInfo[] | undefined;
    fields: Snippet<[isNameTaken: boolean]>;
    resultDetails: Snippet;
    onclose: () => void;
  }

  const { title, kind, training, models, fields, resultDetails, onclose }: Props = $props();
  const name = $derived(trainingState.name.trim());
  const isNameTaken = $derived(Boolean(models?.some((model) => model.name === name)));
  const isConfiguring = $derived(!training.result && !training.isRunning);
  const canStart = $derived(isConfiguring && models && trainingState.directory && name && !isNameTaken);
  const isInUse = $derived(models?.find((model) => model.name === training.result?.name)?.inUse);

  function closeDialog(): void {
    onclose();
    app.dialog = undefined;
  }
</script>

<Dialog {title} width={560} onclose={closeDialog} onsubmit={() => canStart && training.startTraining()}>
  {#if training.result}
    <p role="status">
      <strong>The {kind} “{training.result.name}” is ready{isInUse ? ', and is now in use' : ''}.</strong>
    </p>
    {@render resultDetails()}
  {:else if training.isRunning}
    {#each app.jobs as job (job.id)}<JobProgress {job} />{/each}
    <p class="soft">You can close this and go on working.</p>
  {:else}
    {@render fields(isNameTaken)}
  {/if}
  {#snippet buttons()}
    <button type="button" onclick={closeDialog}>
      {training.result ? 'Done' : training.isRunning ? 'Go on working' : 'Cancel'}
    </button>
    {#if training.result && isInUse === false}
      {const { name } = $derived(training.result)}
      <button type="button" class="primary" onclick={() => app.trackModelChange(backend.activateModel(name))}>
        Use it
      </button>
    {:else if isConfiguring}
      <button class="primary" disabled={!canStart}>Train</button>
    {/if}
  {/snippet}
</Dialog>
