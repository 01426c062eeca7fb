<script lang="ts">
  import PaidWorkField from '../models/PaidWorkField.svelte';
  import { app } from '../shell/app.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { formatSeconds } from '../ui/format';

  const LEAD_INS_MS = [0, 300, 700, 1000, 1500, 2000, 3000];
</script>

<Dialog title="Settings" width={440} onsubmit={() => (app.dialog = undefined)}>
  <label class="field">
    Colours
    <select bind:value={() => app.settings.theme, (theme) => app.updateSettings({ theme })}>
      <option value="system">As the system</option>
      <option value="light">Light</option>
      <option value="dark">Dark</option>
    </select>
  </label>
  <label class="field">
    Show times as
    <select bind:value={() => app.settings.timeFormat, (timeFormat) => app.updateSettings({ timeFormat })}>
      <option value="seconds">Seconds (1:02.480)</option>
      <option value="timecode">Timecode (00:01:02:12)</option>
      <option value="frames">Frames (1562)</option>
    </select>
  </label>
  <label class="field">
    Start aligning when a video is opened
    <input
      type="checkbox"
      bind:checked={() => app.settings.alignsOnOpen, (alignsOnOpen) => app.updateSettings({ alignsOnOpen })}
    />
  </label>
  <label class="field">
    Underline spelling mistakes
    <input
      type="checkbox"
      bind:checked={() => app.settings.marksSpelling, (marksSpelling) => app.updateSettings({ marksSpelling })}
    />
  </label>
  <label class="field">
    After Accept, go to
    <select bind:value={() => app.settings.reviewOrder, (reviewOrder) => app.updateSettings({ reviewOrder })}>
      <option value="doubt">The most doubtful cue</option>
      <option value="time">The next cue</option>
    </select>
  </label>
  <label class="field">
    Start playing before a cue
    <select bind:value={() => app.settings.leadInMs, (leadInMs) => app.updateSettings({ leadInMs })}>
      {#each LEAD_INS_MS as ms (ms)}<option value={ms}>{formatSeconds(ms)}</option>{/each}
    </select>
  </label>
  <PaidWorkField />
  {#snippet buttons()}
    <button type="button" onclick={() => (app.dialog = 'quality')}>Quality rules…</button>
    <button type="button" onclick={() => (app.dialog = 'keys')}>Keys…</button>
    <button type="button" onclick={() => (app.dialog = 'cache')}>Cache…</button>
    <span class="fill"></span>
    <button class="primary">Done</button>
  {/snippet}
</Dialog>
