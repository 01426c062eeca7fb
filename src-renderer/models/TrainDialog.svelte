<script lang="ts">
  import type { ModelInfo } from '../../src-shared/models';
  import { backend } from '../backend';
  import { app } from '../shell/app.svelte';
  import { pluralize } from '../ui/format';
  import TrainFields from './TrainFields.svelte';
  import { trainingState } from './training-state.svelte';
  import TrainingDialogFrame from './TrainingDialogFrame.svelte';

  /** Unrelated English sentences score about 13. */
  const CHANCE_LEVEL_CHRF = 20;
  let models = $state.raw<ModelInfo[]>();

  $effect(() => {
    void app.modelChanges;
    void backend.listModels().then((loaded) => (models = loaded));
  });
</script>

<TrainingDialogFrame
  title="Train a translator"
  kind="translator"
  training={trainingState}
  {models}
  onclose={() => (trainingState.result = undefined)}
>
  {#snippet resultDetails()}
    {#if trainingState.result}
      {const { videos, captions, validation } = $derived(trainingState.result)}
      <p>
        Its score is <strong>{validation.chrf.toFixed(0)} out of 100</strong>. This says how close its drafts came to
        {pluralize(validation.captions, 'caption')} that it did not learn from (chrF).
      </p>
      {#if validation.chrf < CHANCE_LEVEL_CHRF}
        <p class="note">That is little better than guessing. It needs more videos to learn from.</p>
      {/if}
      <p class="soft">
        It had {pluralize(captions, 'caption')} in {pluralize(videos, 'video')}. It will do worse on other signers and
        subjects, so check every draft.
      </p>
    {/if}
  {/snippet}
  {#snippet fields(isNameTaken)}
    <TrainFields models={models ?? []} {isNameTaken} />
  {/snippet}
</TrainingDialogFrame>
