<script lang="ts">
  import type { TimeDisplay } from '../cues/time-display';
  import { app } from '../shell/app.svelte';

  interface Props {
    label: string;
    time: number;
    timeDisplay: TimeDisplay;
    onchange: (time: number) => void;
  }

  const { label, time, timeDisplay, onchange }: Props = $props();
  const text = $derived(timeDisplay.formatTime(time));
  /** Shown until it is committed, even if a new prediction changes `time` meanwhile. */
  let typedText = $state<string>();

  function commitValue({ currentTarget: field }: { currentTarget: HTMLInputElement }) {
    const parsedTime = timeDisplay.parseTime(field.value);
    if (parsedTime === undefined) app.announce(`Write a time like ${timeDisplay.formatTime(2500)}.`);
    else onchange(parsedTime);
    typedText = undefined;
  }
</script>

<input
  class="time tabular-nums"
  aria-label={label}
  title={label}
  value={typedText ?? text}
  size={Math.max(7, text.length - 2)}
  oninput={({ currentTarget }) => (typedText = currentTarget.value)}
  onchange={commitValue}
  onblur={() => (typedText = undefined)}
/>

<style>
  input {
    text-align: center;
  }
</style>
