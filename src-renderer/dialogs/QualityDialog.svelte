<script lang="ts">
  import { QUALITY_PRESETS, type QualityRules } from '../../src-shared/quality';
  import { app } from '../shell/app.svelte';
  import Dialog from '../ui/Dialog.svelte';

  const LIMITS: Record<keyof QualityRules, string> = {
    charactersPerSecond: 'Most characters a second',
    lineLength: 'Most characters in a line',
    lines: 'Most lines',
    shortestMs: 'Shortest cue, in milliseconds',
    longestMs: 'Longest cue, in milliseconds',
    gapFrames: 'Smallest gap, in frames',
  };
  const names = Object.keys(LIMITS) as (keyof QualityRules)[];
  const presets: Record<string, QualityRules> = QUALITY_PRESETS;
  const rules = $derived(app.settings.quality);
  const preset = $derived(
    Object.keys(presets).find((key) => names.every((name) => presets[key][name] === rules[name])),
  );

  const setLimit = (name: string, value: number) =>
    app.updateSettings({ quality: { ...rules, [name]: Math.max(0, Math.round(value || 0)) } });
</script>

<Dialog title="Quality rules" width={420} onsubmit={() => (app.dialog = undefined)}>
  <label class="field">
    Preset
    <select bind:value={() => preset ?? '', (name) => app.updateSettings({ quality: presets[name] })}>
      {#each Object.keys(presets) as name (name)}<option>{name}</option>{/each}
      {#if !preset}<option value="" disabled>My own</option>{/if}
    </select>
  </label>
  {#each names as name (name)}
    <label class="field">
      {LIMITS[name]}
      <input
        type="number"
        min="0"
        value={rules[name]}
        onchange={(event) => setLimit(name, event.currentTarget.valueAsNumber)}
      />
    </label>
  {/each}
  <p class="soft">0 turns a rule off. Spaces count as characters. Rules only warn: they never move a cue.</p>
  {#snippet buttons()}<button class="primary">Done</button>{/snippet}
</Dialog>
