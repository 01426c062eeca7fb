<script lang="ts">
  import type { ModelInfo } from '../../src-shared/models';
  import { NO_ENCODER } from '../../src-shared/training-api';
  import { isModelUsable } from './model-access';
  import RestrictedBadge from './RestrictedBadge.svelte';
  import { trainingState } from './training-state.svelte';
  import TrainingTargetFields from './TrainingTargetFields.svelte';

  const { models, isNameTaken }: { models: ModelInfo[]; isNameTaken: boolean } = $props();
  const installed = $derived(models.filter(isModelUsable));
  const spotters = $derived(installed.filter(({ kind, parts }) => kind === 'aligner' && parts.includes('words')));
  const signHieraModels = $derived(
    installed.filter(({ kind, parts }) => kind === 'encoder' && parts.includes('signhiera')),
  );
  const textModels = $derived(installed.filter(({ kind }) => kind === 'text'));
  const isSelected = (name: string) => name === trainingState.encoder || name === trainingState.from;
  const usedModels = $derived(
    installed.filter(({ name, kind, inUse }) => isSelected(name) || (kind === 'aligner' && inUse)),
  );

  $effect(() => {
    if (models.length === 0) return;
    if (!installed.some(({ name }) => name === trainingState.encoder)) trainingState.encoder = NO_ENCODER;
    if (!textModels.some(({ name }) => name === trainingState.from)) trainingState.from = undefined;
  });
</script>

<p>
  Signcue learns to draft captions from your videos and their subtitles, in any sign language. Nothing leaves this
  computer.
</p>
<TrainingTargetFields {isNameTaken} />
<label class="row">
  <span class="label">Sign language</span>
  <input class="fill" dir="auto" placeholder="You can leave this empty" bind:value={trainingState.signLanguage} />
</label>
<label class="row">
  <span class="label">Look at</span>
  <select class="fill" bind:value={trainingState.encoder}>
    {#each spotters as { name } (name)}<option value={name}>
        Landmarks, with the signs that “{name}” knows
      </option>{/each}
    <option value={NO_ENCODER}>Landmarks alone</option>
    {#each signHieraModels as { name } (name)}<option value={name}>The picture, through “{name}” (slow)</option>{/each}
  </select>
</label>
<label class="row">
  <span class="label">Start from</span>
  <select class="fill" bind:value={trainingState.from}>
    <option value={undefined}>Nothing: learn the words of my subtitles</option>
    {#each textModels as { name } (name)}<option value={name}>{name} (slow)</option>{/each}
  </select>
</label>
<label class="row">
  <input type="checkbox" bind:checked={trainingState.keepNames} />
  Also learn people and places. Anyone who gets the model can read them.
</label>
{#each usedModels as { name, terms } (name)}
  <p class="note">
    <strong>Terms of the model “{name}”{isSelected(name) ? '' : ', which aligns unchecked subtitles'}</strong>
    <RestrictedBadge model={{ terms }} /><br />{terms}
  </p>
{/each}

<style>
  .label {
    flex: none;
    width: 104px;
  }
</style>
