<script lang="ts">
  import { getRippleIds } from '../../src-shared/edits/timing';
  import { shiftCuesAndAnnounce } from '../commands/timing-actions';
  import type { Editor } from '../editor/editor.svelte';
  import { app } from '../shell/app.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import RadioOption from '../ui/RadioOption.svelte';
  import { pluralize } from '../ui/format';

  const { editor }: { editor: Editor } = $props();
  const LABELS = { selected: 'The selected cues', later: 'These and all later cues', all: 'All cues' };
  const scopes = $derived({
    selected: editor.selection.ids,
    later: getRippleIds(editor.cues, editor.selection.ids),
    all: new Set(editor.cues.map(({ id }) => id)),
  });
  let scope = $state<keyof typeof LABELS>('selected');
  let deltaSeconds = $state<number>();

  function applyShift() {
    if (deltaSeconds) shiftCuesAndAnnounce(editor, scopes[scope], Math.round(1000 * deltaSeconds));
    app.dialog = undefined;
  }
</script>

<Dialog title="Shift cues" width={400} onsubmit={applyShift}>
  <label class="field">
    Seconds (less than 0 is earlier) <input type="number" step="any" required bind:value={deltaSeconds} />
  </label>
  <fieldset>
    <legend>Move</legend>
    {#each Object.keys(LABELS) as (keyof typeof LABELS)[] as value (value)}
      <RadioOption
        name="scope"
        {value}
        bind:chosen={scope}
        label={LABELS[value]}
        detail={pluralize(scopes[value].size, 'cue')}
      />
    {/each}
  </fieldset>
  {#snippet buttons()}
    <button type="button" onclick={() => (app.dialog = undefined)}>Cancel</button>
    <button class="primary">Shift</button>
  {/snippet}
</Dialog>
