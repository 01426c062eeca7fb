<script lang="ts">
  import type { Editor } from '../editor/editor.svelte';
  import { MethodForm } from '../models/method-form.svelte';
  import MethodFields from '../models/MethodFields.svelte';
  import { SpeechForm } from '../models/speech-form.svelte';
  import SpeechFields from '../models/SpeechFields.svelte';
  import { app } from '../shell/app.svelte';
  import Dialog from '../ui/Dialog.svelte';

  const { editor }: { editor: Editor } = $props();
  const speechForm = new SpeechForm();
  const methodForm = new MethodForm();
  let alignsToSigning = $state(true);
  const audioTracks = $derived(editor.player.videoInfo?.audioTracks);
  const isSilent = $derived(audioTracks?.length === 0);
  const isReady = $derived(!isSilent && speechForm.model !== undefined && (!alignsToSigning || methodForm.isReady));
  const submitLabel = $derived.by(() => {
    const isDownload = speechForm.model?.download !== undefined;
    if (alignsToSigning && methodForm.unacceptedTerms)
      return isDownload ? 'Agree, download and transcribe' : 'Agree and transcribe';
    return isDownload ? 'Download and transcribe' : 'Transcribe';
  });

  function startTranscription(): void {
    if (!isReady) return;
    void editor.speechController.transcribeSpeech(speechForm, alignsToSigning ? methodForm.confirmMethod() : undefined);
    app.dialog = undefined;
  }
</script>

<Dialog title="Captions from the speech" width={520} onsubmit={startTranscription}>
  {#if isSilent}
    <p class="note">This video has no sound, so there is no speech to transcribe.</p>
  {:else}
    <SpeechFields form={speechForm} {audioTracks} />
    <label class="row"><input type="checkbox" bind:checked={alignsToSigning} /> Time the captions to the signing</label>
    {#if alignsToSigning}<MethodFields form={methodForm} />{/if}
    <p>
      The captions are drafts: words can be wrong or missing.
      {#if editor.cues.length > 0}Speech that already has a cue is left out.{/if}
    </p>
  {/if}
  {#snippet buttons()}
    <button type="button" onclick={() => (app.dialog = undefined)}>Cancel</button>
    <button class="primary" disabled={!isReady}>{submitLabel}</button>
  {/snippet}
</Dialog>
