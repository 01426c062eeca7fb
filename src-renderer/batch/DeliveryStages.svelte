<script lang="ts">
  import Pending from '@lucide/svelte/icons/circle-dashed';
  import Complete from '@lucide/svelte/icons/circle-check-big';
  import type { BatchRow, ReviewSummary } from '../../src-shared/batch';

  const FIRST_STAGE_LABELS = { align: 'Aligned', transcribe: 'Drafted', translate: 'Drafted', blur: 'Blurred' };
  const { row, summary }: { row: BatchRow; summary: ReviewSummary } = $props();
  const { cues, checked } = $derived(summary);
  const isReviewed = $derived(checked === cues && row.status !== 'outdated');
  const stages = $derived([
    { label: FIRST_STAGE_LABELS[row.step ?? 'align'], isComplete: true },
    ...(cues === undefined
      ? []
      : [{ label: checked && checked < cues ? `Reviewed ${checked} of ${cues}` : 'Reviewed', isComplete: isReviewed }]),
    { label: 'Delivered', isComplete: row.status === 'delivered' },
  ]);
</script>

<div class="row stages">
  {#each stages as { label, isComplete } (label)}
    <span
      class={['row', isComplete ? 'complete' : 'soft']}
      role="img"
      aria-label="{label}: {isComplete ? 'yes' : 'no'}"
    >
      {#if isComplete}<Complete size={14} />{:else}<Pending size={14} />{/if}
      {label}
    </span>
  {/each}
</div>

<style>
  .stages {
    flex-wrap: wrap;
    gap: 2px 12px;
    font-size: 12px;
  }
  span {
    gap: 4px;
    white-space: nowrap;
  }
  .complete {
    color: var(--accent);
    font-weight: 600;
  }
</style>
