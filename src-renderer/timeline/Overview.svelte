<script lang="ts">
  import { median } from '../../src-shared/numbers';
  import type { Editor } from '../editor/editor.svelte';
  import { formatSeconds } from '../ui/format';
  import Canvas from './Canvas.svelte';
  import { drawOverview, computeLags } from './draw-overview';

  const HEIGHT = 26;
  const { editor }: { editor: Editor } = $props();
  const { viewport, player } = $derived(editor);
  const lag = $derived(median(computeLags(editor.cues).map(({ lag }) => lag)));
  const toPixels = (ms: number) => (viewport.width * ms) / viewport.durationMs;
  /** Offset of the pointer from the viewport's start when the drag began. */
  let dragOffsetMs: number | undefined;

  const getPointerTime = ({ offsetX }: PointerEvent) => (offsetX / viewport.width) * viewport.durationMs;

  function handlePointerDown(event: PointerEvent & { currentTarget: Element }) {
    event.currentTarget.setPointerCapture(event.pointerId);
    const time = getPointerTime(event);
    const isInside = time >= viewport.start && time <= viewport.end;
    dragOffsetMs = isInside ? time - viewport.start : viewport.length / 2;
    viewport.setRange(time - dragOffsetMs);
    if (!isInside) player.seek(player.frames.snapToFrame(time));
  }
</script>

<div class="overview" style:height="{HEIGHT + 1}px">
  <div class="soft label">
    <span>Doubt</span>
    {#if !Number.isNaN(lag)}<span title="The usual time from speech to signing">Lag {formatSeconds(lag)}</span>{/if}
  </div>
  <div
    class="fill strip"
    role="img"
    aria-label="The whole video: bars show doubt, and the line shows lag"
    title="The whole video: bars show doubt, and the line shows lag"
    onpointerdown={handlePointerDown}
    onpointermove={(event) => dragOffsetMs !== undefined && viewport.setRange(getPointerTime(event) - dragOffsetMs)}
    onlostpointercapture={() => (dragOffsetMs = undefined)}
  >
    <Canvas
      width={viewport.width}
      height={HEIGHT}
      draw={(drawContext) => drawOverview(drawContext, editor.cues, viewport.durationMs)}
    />
    <i class="window" style:translate="{toPixels(viewport.start)}px" style:width="{toPixels(viewport.length)}px"></i>
    <i class="playhead" style:translate="{Math.round(toPixels(player.time))}px"></i>
  </div>
</div>

<style>
  .overview {
    display: flex;
    border-bottom: 1px solid var(--line);
  }
  .label {
    display: grid;
    align-content: center;
    width: var(--gutter);
    padding-left: 10px;
    border-right: 1px solid var(--line);
    font-size: 11px;
    line-height: 1.1;
    white-space: nowrap;
  }
  .strip {
    position: relative;
    overflow: hidden;
    cursor: grab;
  }
  i {
    position: absolute;
    height: 100%;
    pointer-events: none;
  }
  .window {
    min-width: 5px;
    border: 1.5px solid var(--accent);
    border-radius: 4px;
    background: color-mix(in srgb, var(--accent) 7%, transparent);
  }
  .playhead {
    border-left: 1px solid var(--ink);
  }
</style>
