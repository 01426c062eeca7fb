<script lang="ts">
  import { formatModelName, isRestrictedModel, type ModelInfo } from '../../src-shared/models';
  import { backend } from '../backend';
  import { app } from '../shell/app.svelte';
  import { pluralize } from '../ui/format';
  import RadioOption from '../ui/RadioOption.svelte';
  import { alignerTrainingState as training } from './aligner-training-state.svelte';
  import { isModelUsable } from './model-access';
  import TrainingDialogFrame from './TrainingDialogFrame.svelte';
  import TrainingTargetFields from './TrainingTargetFields.svelte';

  let models = $state.raw<ModelInfo[]>();
  const aligners = $derived((models ?? []).filter((model) => model.kind === 'aligner' && isModelUsable(model)));

  $effect(() => {
    void app.modelChanges;
    void backend.listModels().then((loaded) => {
      models = loaded;
      if (!aligners.some((model) => model.name === training.baseModel)) training.baseModel = '';
    });
  });
</script>

<TrainingDialogFrame
  title="Train an aligner"
  kind="aligner"
  {training}
  {models}
  onclose={() => (training.result = undefined)}
>
  {#snippet resultDetails()}
    {#if training.result}
      {const { cues, videos, learnedSigns } = $derived(training.result)}
      <p class="soft">
        It had {pluralize(cues, 'cue')} in {pluralize(videos, 'video')}, and has learned the signs of
        {pluralize(learnedSigns, 'word')}.
      </p>
    {/if}
  {/snippet}
  {#snippet fields(isNameTaken)}
    <p>
      Signcue learns how your signers sign, in any sign language. Subtitles that follow the speech are enough, and
      checked cues are better. Nothing leaves this computer.
    </p>
    <TrainingTargetFields {isNameTaken} />
    <fieldset>
      <legend>Start from</legend>
      <RadioOption
        name="baseModel"
        value=""
        bind:chosen={training.baseModel}
        label="Nothing"
        detail="It takes no terms from another model, so you can use it for paid work."
      />
      {#each aligners as model (model.name)}
        <RadioOption
          name="baseModel"
          value={model.name}
          bind:chosen={training.baseModel}
          label={formatModelName(model)}
          detail={isRestrictedModel(model) ? 'The new model is then not for paid work either.' : model.terms}
        />
      {/each}
    </fieldset>
  {/snippet}
</TrainingDialogFrame>
