<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import type { PlaybackViewModel } from '../../src-shared/ipc-api';
  import { backend } from '../backend';
  import { app } from '../shell/app.svelte';
  import type { Player } from './player.svelte';

  let { player }: { player: Player } = $props();
  let playback = $state.raw<PlaybackViewModel>();
  let isLoading = $state(true);
  let forceProxy = false;

  async function loadPlayback(): Promise<void> {
    isLoading = true;
    playback = undefined;
    playback = await backend.preparePlayback(forceProxy).finally(() => (isLoading = false));
    if (playback) await player.loadFrameTimes(playback.info);
  }

  /** Chromium plays some files as audio only, and reports no error. */
  function checkVideoStream({ currentTarget }: Event): void {
    const { error, videoWidth } = currentTarget as HTMLVideoElement;
    if (!error && videoWidth > 0) return;
    if (forceProxy) return app.showError(`The video cannot be played: ${error?.message ?? 'it has no picture'}.`);
    forceProxy = true;
    void loadPlayback();
  }

  onMount(() => void loadPlayback());
</script>

{#if playback}
  {const { url, offsetMs } = $derived(playback)}
  <video
    src={url}
    muted={!app.settings.sound}
    bind:playbackRate={() => player.speed, () => {}}
    onerror={checkVideoStream}
    onloadedmetadata={checkVideoStream}
    {@attach (video) => untrack(() => player.attachVideo(video, offsetMs))}
  ></video>
{:else if !isLoading}
  <div><button onclick={loadPlayback}>Make a copy that can be played</button></div>
{:else if app.jobs.length > 0}
  <div class="waiting">Preparing the picture…</div>
{/if}

<style>
  video,
  div {
    display: grid;
    place-items: center;
    width: 100%;
    height: 100%;
    object-fit: contain;
  }
  .waiting {
    color: var(--on-stage);
  }
</style>
