<script lang="ts">
  import type { Snippet } from 'svelte';
  import { clamp } from '../../src-shared/numbers';
  import type { Span } from '../../src-shared/span';
  import type { NormalizedBox } from '../../src-shared/track';
  import { TimeDisplay } from '../cues/time-display';
  import { app } from '../shell/app.svelte';
  import TimeField from '../ui/TimeField.svelte';
  import type { Player } from './player.svelte';

  interface Props {
    player: Player;
    label: string;
    instruction: string;
    /** Minimum width and height, as a fraction of the frame's. */
    minSize: number;
    disabled?: boolean;
    box: NormalizedBox;
    span: Span;
    onuse: (box: NormalizedBox) => void;
    onleave: () => void;
    /** More buttons. */
    children?: Snippet;
  }

  const FIELD_LABELS = { x: 'Left', y: 'Top', width: 'Width', height: 'Height' } as const;
  let {
    player,
    label,
    instruction,
    minSize,
    disabled,
    box = $bindable(),
    span = $bindable(),
    onuse,
    onleave,
    children,
  }: Props = $props();
  const timeDisplay = $derived(new TimeDisplay(player, () => app.settings.timeFormat));

  const setStart = (start: number) => (span = { ...span, start });
  const setEnd = (end: number) => (span = { ...span, end: Math.min(end, player.durationMs) });

  function setField(field: string, percent: number) {
    const { x, y, width, height }: NormalizedBox = { ...box, [field]: clamp((percent || 0) / 100, 0, 1) };
    box = { x, y, width: Math.min(width, 1 - x), height: Math.min(height, 1 - y) };
  }
</script>

<svelte:window onkeydown={({ key }) => key === 'Escape' && onleave()} />

<div class="panel" role="group" aria-label={label}>
  <div class="row">
    <strong>{instruction}</strong>
    <div class="row">
      {#each Object.entries(FIELD_LABELS) as [side, name] (side)}
        <label class="row soft">
          {name}
          <input
            type="number"
            id="box-{side}"
            min="0"
            max="100"
            title="In percent of the picture"
            value={Math.round(100 * box[side as keyof NormalizedBox])}
            onchange={({ currentTarget }) => setField(side, currentTarget.valueAsNumber)}
          />
        </label>
      {/each}
    </div>
  </div>
  <div class="row">
    From <TimeField label="From" {timeDisplay} time={span.start} onchange={setStart} />
    <button title="From the playhead" onclick={() => setStart(player.time)}>Here</button>
    to <TimeField label="To" {timeDisplay} time={span.end} onchange={setEnd} />
    <button title="To the playhead" onclick={() => setEnd(player.time)}>Here</button>
    <div class="row buttons">
      {@render children?.()}
      <button onclick={onleave}>Cancel</button>
      <button
        class="primary"
        disabled={disabled || span.end <= span.start || Math.min(box.width, box.height) < minSize}
        onclick={() => onuse($state.snapshot(box))}
      >
        Use this box
      </button>
    </div>
  </div>
</div>

<style>
  .panel {
    display: grid;
    gap: 6px;
    padding: 8px 12px;
    background: var(--surface);
  }
  .row {
    flex-wrap: wrap;
    gap: 6px;
  }
  strong {
    margin-right: auto;
  }
  .buttons {
    margin-left: auto;
  }
  .panel input {
    width: 54px;
    padding-right: 0;
  }
</style>
