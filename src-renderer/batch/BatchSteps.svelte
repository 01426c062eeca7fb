<script lang="ts">
  import { BATCH_STEPS, STEP_SUFFIXES, type BatchStep } from '../../src-shared/batch';
  import SpeechFields from '../models/SpeechFields.svelte';
  import { app } from '../shell/app.svelte';
  import type { BatchForm } from './batch-form.svelte';
  import { formatModelName } from '../../src-shared/models';

  const { form }: { form: BatchForm } = $props();
  const fields = $derived(form.fields);
  const isOnlyStep = $derived(BATCH_STEPS.filter((step) => form.settings[step]).length === 1);
</script>

{#snippet stepCheckbox(step: BatchStep, label: string)}
  <label class="row">
    <input type="checkbox" disabled={isOnlyStep && form.settings[step]} bind:checked={fields[step]} />
    <span class="fill">{label}</span>
    <span class="soft" title="Added to the name of each new file">.{STEP_SUFFIXES[step]}</span>
  </label>
{/snippet}

<fieldset>
  <legend>For each video</legend>
  {@render stepCheckbox('align', 'Align the subtitles')}
  {#if fields.align}
    <label class="field more" title="Where a video has several files, en takes NAME.en.srt">
      Language, if several
      <input
        size="5"
        placeholder="any"
        value={fields.language}
        onchange={({ currentTarget }) => (fields.language = currentTarget.value)}
      />
    </label>
  {/if}
  {@render stepCheckbox('transcribe', 'Transcribe speech, if no subtitles')}
  {#if fields.transcribe}
    <div class="stack more">
      <SpeechFields form={form.speechForm} />
      {#if form.speechForm.model?.download}
        <button disabled={form.speechForm.isDownloading} onclick={() => form.speechForm.installModel()}>
          Download the speech model
        </button>
      {/if}
    </div>
  {/if}
  {@render stepCheckbox('translate', 'Draft captions')}
  {#if fields.translate && form.translator}
    <label class="field more">
      Translator
      <select bind:value={fields.translator}>
        {#each form.translators ?? [] as model (model.name)}<option value={model.name}>
            {formatModelName(model)}
          </option>{/each}
      </select>
    </label>
    <p class="soft more">
      {form.translator.languages.map((language) => `${language}.`).join(' ')}
      {form.translator.caution}
      {form.translator.terms}
    </p>
  {:else if fields.translate}
    <div class="note stack">
      <p>You have no translator yet. The drafts will be empty cues, timed to the signing.</p>
      <div><button onclick={() => (app.view = 'models')}>Get a translator</button></div>
    </div>
  {/if}
  {@render stepCheckbox('blur', 'Blur faces in a copy')}
  {#if fields.blur}
    <label class="row more"><input type="checkbox" bind:checked={fields.keepSigner} /> Keep the signer's face</label>
    <label class="row more"><input type="checkbox" bind:checked={fields.audio} /> Keep the sound</label>
    <p class="soft more">Watch each copy before you share it.</p>
  {/if}
</fieldset>

<style>
  fieldset {
    grid-template-columns: minmax(0, 1fr);
  }
  label {
    min-height: 24px;
  }
  .more {
    margin-left: 28px;
    overflow-wrap: anywhere;
  }
  .note {
    gap: 6px;
  }
</style>
