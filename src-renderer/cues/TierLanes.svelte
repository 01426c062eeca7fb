<script lang="ts">
  import type { ReferenceTier } from '../../src-shared/subtitles';
  import type { Editor } from '../editor/editor.svelte';
  import Canvas from '../timeline/Canvas.svelte';
  import { timeToX, type DrawContext } from '../timeline/draw-context';
  import { getTierLanesHeight, TIER_LANE_HEIGHT } from './tier-lanes';

  const MIN_LABEL_WIDTH = 14;
  const { editor }: { editor: Editor } = $props();
  const { viewport, player } = $derived(editor);
  const { tiers } = $derived(editor.captions.sourceDetails);

  function drawTier({ context, colors }: DrawContext, { annotations }: ReferenceTier): void {
    const scale = { start: viewport.start, end: viewport.end, msPerPixel: viewport.msPerPixel };
    context.font = `11px ${colors.font}`;
    for (const { start, end, text } of annotations) {
      if (end < scale.start || start > scale.end) continue;
      const left = Math.max(0, timeToX(scale, start));
      const width = Math.max(1, timeToX(scale, end) - left - 1);
      context.fillStyle = colors.prior;
      context.fillRect(left, 2, width, TIER_LANE_HEIGHT - 4);
      if (width < MIN_LABEL_WIDTH) continue;
      context.save();
      context.beginPath();
      context.rect(left, 0, width - 2, TIER_LANE_HEIGHT);
      context.clip();
      context.fillStyle = colors.ink;
      context.fillText(text, left + 3, TIER_LANE_HEIGHT / 2);
      context.restore();
    }
  }

  const getCurrentText = ({ annotations }: ReferenceTier): string =>
    annotations.find(({ start, end }) => start <= player.time && player.time < end)?.text ?? '';
</script>

{#if tiers.length > 0}
  <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
  <div
    id="tier-lanes"
    role="group"
    aria-label="Other ELAN tiers, read-only"
    tabindex="0"
    style:height="{getTierLanesHeight(tiers.length)}px"
  >
    {#each tiers as tier, index (index)}
      <div class="row lane" style:height="{TIER_LANE_HEIGHT}px">
        <span class="soft truncate" title="{tier.name} (read-only)">{tier.name}</span>
        <div class="fill track" role="img" aria-label="{tier.name}: {getCurrentText(tier)}">
          <Canvas
            width={viewport.width}
            height={TIER_LANE_HEIGHT}
            draw={(drawContext) => drawTier(drawContext, tier)}
          />
          <i style:translate="{Math.round(viewport.timeToX(player.time))}px"></i>
        </div>
      </div>
    {/each}
  </div>
{/if}

<style>
  #tier-lanes {
    box-sizing: content-box;
    overflow: hidden auto;
    border-top: 1px solid var(--line);
    outline-offset: -2px;
    /* A scroll bar would narrow the lanes, and put them out of line with the timeline. */
    scrollbar-width: none;
  }
  .lane {
    gap: 0;
  }
  span {
    flex: none;
    width: var(--gutter);
    padding-left: 10px;
    border-right: 1px solid var(--line);
    font-size: 12px;
    line-height: 20px;
  }
  .track {
    position: relative;
    height: 100%;
    overflow: hidden;
  }
  i {
    position: absolute;
    height: 100%;
    border-left: 1px solid var(--ink);
  }
</style>
