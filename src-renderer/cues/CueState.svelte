<script lang="ts">
  import Unsigned from '@lucide/svelte/icons/ban';
  import Check from '@lucide/svelte/icons/circle-check-big';
  import Waiting from '@lucide/svelte/icons/hourglass';
  import Moved from '@lucide/svelte/icons/move-horizontal';
  import { isUnsigned, isConfirmed, isDraft, type Cue } from '../../src-shared/cue';
  import { getConfidenceThreshold, getCueConfidence } from '../../src-shared/review';
  import ConfidenceMeter from '../ui/ConfidenceMeter.svelte';

  const { cue, isWaiting }: { cue: Cue; isWaiting: boolean } = $props();
  const state = $derived.by(() => {
    if (isUnsigned(cue)) return { label: 'Not signed', Icon: Unsigned };
    if (isWaiting) return { label: 'Waiting: not aligned yet', Icon: Waiting };
    if (isDraft(cue)) return undefined;
    if (isConfirmed(cue)) return { label: 'Checked', Icon: Check };
    return cue.edited && { label: 'Edited, not yet checked', Icon: Moved };
  });
  const confidence = $derived(getCueConfidence(cue));
</script>

{#if state}
  <span class={['row', isConfirmed(cue) ? 'checked' : 'soft']} role="img" aria-label={state.label} title={state.label}>
    <state.Icon size={15} />
  </span>
{:else if confidence !== undefined}
  <ConfidenceMeter {confidence} threshold={getConfidenceThreshold(cue)} />
{/if}

<style>
  .checked {
    color: var(--accent);
  }
</style>
