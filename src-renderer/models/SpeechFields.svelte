<script lang="ts">
  import { formatModelSize } from '../../src-shared/models';
  import { getLanguageName } from '../../src-shared/languages';
  import { SPOKEN_LANGUAGES } from '../../src-shared/speech';
  import { describeAudioTrack, getDefaultAudioTrack, type AudioTrack } from '../../src-shared/video-info';
  import type { SpeechForm } from './speech-form.svelte';

  const LANGUAGES = SPOKEN_LANGUAGES.map((code) => ({ code, name: getLanguageName(code) })).sort((a, b) =>
    a.name.localeCompare(b.name),
  );
  interface Props {
    form: SpeechForm;
    audioTracks?: AudioTrack[];
    /** Hides the choice to translate. */
    isAlwaysEnglish?: boolean;
  }

  const { form, audioTracks = [], isAlwaysEnglish }: Props = $props();
</script>

<label class="field">
  Speech model
  <select bind:value={form.modelName}>
    {#each form.models as model (model.name)}
      <option value={model.name}>{model.name}{model.download ? ` (download ${formatModelSize(model)})` : ''}</option>
    {/each}
  </select>
</label>
{#if form.model?.download}
  <p class="note">{form.model.score}. It is downloaded once, and then works offline.<br />{form.model.terms}</p>
{/if}
{#if audioTracks.length > 1}
  <label class="field">
    Audio track
    <select
      bind:value={
        () => form.audioTrack ?? getDefaultAudioTrack(audioTracks)?.number, (number) => (form.audioTrack = number)
      }
    >
      {#each audioTracks as track (track.number)}<option value={track.number}>
          {describeAudioTrack(track)}
        </option>{/each}
    </select>
  </label>
{/if}
<label class="field">
  Spoken language
  <select bind:value={form.language}>
    <option value="">Detect it</option>
    {#each LANGUAGES as { code, name } (code)}<option value={code}>{name}</option>{/each}
  </select>
</label>
{#if !isAlwaysEnglish}<label class="row">
    <input type="checkbox" bind:checked={form.toEnglish} /> Translate into English
  </label>{/if}

<style>
  select {
    max-width: 70%;
  }
</style>
