<script lang="ts">
  import SetStart from '@lucide/svelte/icons/arrow-left-to-line';
  import SetEnd from '@lucide/svelte/icons/arrow-right-to-line';
  import Check from '@lucide/svelte/icons/check';
  import Back from '@lucide/svelte/icons/chevron-left';
  import Forward from '@lucide/svelte/icons/chevron-right';
  import Doubt from '@lucide/svelte/icons/circle-question-mark';
  import Magnet from '@lucide/svelte/icons/magnet';
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import Loop from '@lucide/svelte/icons/repeat';
  import PlayCue from '@lucide/svelte/icons/square-play';
  import ZoomIn from '@lucide/svelte/icons/zoom-in';
  import ZoomOut from '@lucide/svelte/icons/zoom-out';
  import { PLAYBACK_SPEEDS } from '../player/player.svelte';
  import CommandButton from '../ui/CommandButton.svelte';
  import { returnFocusOnChange } from '../ui/focus';
  import type { Editor } from './editor.svelte';

  const { editor }: { editor: Editor } = $props();
  const player = $derived(editor.player);
  const isWaiting = $derived(editor.waitingIds.has(editor.selection.current?.id ?? -1));
</script>

<div class="row toolbar">
  <div class="row" role="group" aria-label="Play">
    <CommandButton id="frameBack" icon={Back} />
    <CommandButton id="playPause" icon={player.isPlaying ? Pause : Play} />
    <CommandButton id="frameForward" icon={Forward} />
    <span class="clock tabular-nums" role="timer" aria-label="Playhead">
      {editor.timeDisplay.formatTime(player.time)}
    </span>
    <select aria-label="Speed" title="Speed" bind:value={editor.player.speed} {@attach returnFocusOnChange}>
      {#each PLAYBACK_SPEEDS as speed (speed)}<option value={speed}>{speed}×</option>{/each}
    </select>
    <CommandButton id="playCue" icon={PlayCue} />
    <CommandButton id="toggleLoop" icon={Loop} />
  </div>
  <div class="row review" role="group" aria-label="Review">
    <CommandButton id="nextDoubtful" icon={Doubt} text="Most doubtful" showKey />
    <CommandButton id="accept" icon={Check} text="Accept" showKey primary={editor.hasPredictions && !isWaiting} />
  </div>
  <div class="row" role="group" aria-label="Timeline">
    <CommandButton id="setStart" icon={SetStart} />
    <CommandButton id="setEnd" icon={SetEnd} />
    <CommandButton id="toggleSnap" icon={Magnet} />
    <i></i>
    <CommandButton id="zoomOut" icon={ZoomOut} />
    <CommandButton id="zoomIn" icon={ZoomIn} />
  </div>
</div>

<style>
  .toolbar {
    flex-wrap: wrap;
    justify-content: space-between;
    gap: 4px 8px;
    padding: 4px 8px;
    border-bottom: 1px solid var(--line);
    background: var(--surface);
  }
  [role='group']:not(.review) {
    gap: 1px;
  }
  .clock {
    min-width: 78px;
    font-size: 14px;
    font-weight: 600;
    text-align: center;
  }
  select {
    width: 66px;
    padding: 3px 2px;
  }
  i {
    height: 18px;
    margin: 0 2px;
    border-left: 1px solid var(--line);
  }
  @container (width < 840px) {
    .review :global(:is(kbd, svg)) {
      display: none;
    }
  }
</style>
