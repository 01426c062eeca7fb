<script lang="ts">
  import { LOW_CONFIDENCE_THRESHOLD } from '../../src-shared/alignment';
  import { formatPercent } from './format';

  /** Below `threshold` the meter has at most two of its four bars, and the doubt colour. */
  const { confidence, threshold = LOW_CONFIDENCE_THRESHOLD }: { confidence: number; threshold?: number } = $props();
  const barThresholds = $derived([0, threshold / 2, threshold, (1 + threshold) / 2]);
</script>

<span
  class={{ low: confidence < threshold }}
  role="img"
  aria-label="{formatPercent(confidence)} sure"
  title="{formatPercent(confidence)} sure"
>
  {#each barThresholds as from, bar (bar)}<i class={{ on: confidence >= from }} style:height="{5 + 2.5 * bar}px"
    ></i>{/each}
</span>

<style>
  span {
    display: inline-flex;
    align-items: end;
    gap: 2px;
    color: var(--accent);
  }
  .low {
    color: var(--doubt);
  }
  i {
    width: 3px;
    border-radius: 1px;
    background: var(--line);
  }
  .on {
    background: currentColor;
    forced-color-adjust: none;
  }
</style>
