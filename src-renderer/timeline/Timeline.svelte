<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import type { Waveform } from '../../src-shared/ipc-api';
  import { backend } from '../backend';
  import TierLanes from '../cues/TierLanes.svelte';
  import type { Editor } from '../editor/editor.svelte';
  import Canvas from './Canvas.svelte';
  import { drawLanes } from './draw-lanes';
  import { drawEvidence, drawMotion, drawRuler, drawWaveform } from './draw-signals';
  import { TimelineGestures } from './gestures.svelte';
  import Overview from './Overview.svelte';
  import type { DrawContext } from './draw-context';
  import PointerArea from './PointerArea.svelte';
  import { computeTimelineLayout } from './rows';
  import { ThumbnailStrip } from './thumbnails.svelte';

  const LABELS = {
    signer: ['Signer', 'Pictures of the signer'],
    hands: ['Hands', 'Hand motion. The line is the chance that the selected cue is being signed'],
    sound: ['Sound', 'The sound of the video'],
    prior: ['Prior', 'The times in the subtitle file'],
    predicted: ['Predicted', 'The times that Signcue found'],
    edited: ['Edited', 'Your times. These are exported'],
  } as const;

  const { editor }: { editor: Editor } = $props();
  const { viewport, player, signing, selection, project } = $derived(editor);
  const gestures = $derived(new TimelineGestures(editor));
  let height = $state(0);
  let waveform = $state.raw<Waveform>();

  /** Decoding more audio than this would noticeably delay the first aligned cues. */
  const MAX_EAGER_WAVEFORM_MS = 600_000;
  const canLoadWaveform = $derived(
    project.durationMs <= MAX_EAGER_WAVEFORM_MS ||
      !editor.alignment.isRunning ||
      editor.cues.some(({ predicted, edited }) => predicted ?? edited),
  );

  const rows = $derived(computeTimelineLayout(height, player.videoInfo?.hasAudio ?? false));
  const thumbnails = $derived.by(() => {
    // Thumbnails are cropped to the signer's box, so they depend on the analysis.
    void signing.analysis;
    return new ThumbnailStrip((time) => signing.getSignerBox(time));
  });

  const scale = $derived({ start: viewport.start, end: viewport.end, msPerPixel: viewport.msPerPixel });
  // The lanes have their own canvas, so that a drag redraws nothing else.
  const lanesTop = $derived(rows.prior.top - 2);

  function drawSignals(drawContext: DrawContext) {
    drawRuler(drawContext, scale, rows.ruler);
    if (player.frameTimes && !signing.isLoading && rows.signer.height > 0)
      thumbnails.draw(drawContext, scale, rows.signer);
    if (signing.analysis) drawMotion(drawContext, scale, rows.hands, signing.analysis.motion);
    if (waveform) drawWaveform(drawContext, scale, rows.sound, waveform);
    if (signing.evidence && selection.ids.has(signing.evidence.id))
      drawEvidence(drawContext, scale, rows.hands, signing.evidence);
  }

  $effect(() => {
    const { time } = player;
    untrack(() => gestures.preview ?? viewport.followPlayhead(time));
  });
  $effect(() => {
    if (canLoadWaveform && player.frameTimes) void backend.getWaveform().then((loaded) => (waveform = loaded));
  });
  onMount(() => () => thumbnails.cancelFetch());
</script>

<section aria-label="Timeline">
  <Overview {editor} />
  <div class="rows">
    <div class="labels soft">
      {#each Object.entries(LABELS) as [name, [label, title]] (name)}
        {const row = $derived(rows[name as keyof typeof LABELS])}
        {#if row.height > 0}
          <span {title} data-row={name} style:top="{row.top}px" style:height="{row.height}px">{label}</span>
        {/if}
      {/each}
    </div>
    <div class="fill tracks" bind:clientWidth={viewport.width} bind:clientHeight={height}>
      {#if height > 0}
        <Canvas width={viewport.width} height={lanesTop} draw={drawSignals} />
        <Canvas
          top={lanesTop}
          width={viewport.width}
          height={height - lanesTop}
          draw={(drawContext) => drawLanes(drawContext, scale, rows, gestures.preview ?? editor.cues, selection.ids)}
        />
      {/if}
      <PointerArea {editor} {gestures} {rows} />
      <i class="playhead" style:translate="{Math.round(viewport.timeToX(player.time))}px"></i>
      {#if !signing.analysis && !signing.isLoading && !editor.alignment.isRunning && !project.videoIsMissing}
        <div class="row soft hint" style:top="{rows.hands.top}px" style:height="{rows.hands.height}px">
          {editor.cues.length > 0
            ? 'Align to see the hands here, and to realign as you edit.'
            : 'Drag in the Edited lane to make a cue.'}
        </div>
      {/if}
    </div>
  </div>
  <TierLanes {editor} />
</section>

<style>
  section {
    display: grid;
    grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
    height: 100%;
    background: var(--surface);
  }
  .rows {
    display: flex;
  }
  .labels,
  .tracks {
    position: relative;
    overflow: hidden;
    contain: strict;
  }
  .labels {
    width: var(--gutter);
    border-right: 1px solid var(--line);
    font-size: 12px;
  }
  .labels span,
  .hint {
    position: absolute;
    display: flex;
    align-items: center;
    left: 10px;
  }
  .playhead {
    position: absolute;
    height: 100%;
    border-left: 1px solid var(--ink);
    pointer-events: none;
    will-change: translate;
  }
  .playhead::before {
    position: absolute;
    left: -5.5px;
    border: 5px solid transparent;
    border-top: 7px solid var(--ink);
    content: '';
  }
</style>
