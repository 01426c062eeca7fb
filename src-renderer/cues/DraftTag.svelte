<script lang="ts">
  import { isBlank, isLowConfidenceDraft, type Cue } from '../../src-shared/cue';

  /** `label` is for a caption in an extra language, which has no `cue` state of its own. */
  const { cue, label }: { cue?: Cue; label?: string } = $props();
  const doubtful = $derived(cue && isLowConfidenceDraft(cue));
</script>

<span class={['draft-tag', { doubtful }]}>
  {label ?? (cue && isBlank(cue) ? 'To type' : doubtful ? 'Doubtful' : 'Draft')}
</span>

<style>
  span {
    flex: none;
    padding: 0 5px;
    border: 1px dashed var(--line-strong);
    border-radius: 4px;
    background: var(--surface);
    color: var(--ink-soft);
    font-size: 11px;
    line-height: 15px;
    text-align: center;
    white-space: nowrap;
  }
  .doubtful {
    border-color: var(--doubt);
    background: var(--doubt-soft);
    color: var(--doubt);
    font-weight: 600;
  }
</style>
