<script lang="ts">
  import { clamp } from '../../src-shared/numbers';
  import type { NormalizedBox } from '../../src-shared/track';

  let { box = $bindable() }: { box: NormalizedBox } = $props();
  let anchor: { x: number; y: number } | undefined;

  function getNormalizedPoint({ currentTarget, clientX, clientY }: PointerEvent) {
    const { left, top, width, height } = (currentTarget as Element).getBoundingClientRect();
    return { x: clamp((clientX - left) / width, 0, 1), y: clamp((clientY - top) / height, 0, 1) };
  }

  function resizeBox(event: PointerEvent) {
    if (!anchor) return;
    const { x, y } = getNormalizedPoint(event);
    box = {
      x: Math.min(x, anchor.x),
      y: Math.min(y, anchor.y),
      width: Math.abs(x - anchor.x),
      height: Math.abs(y - anchor.y),
    };
  }
</script>

<div
  id="box-drawing"
  role="presentation"
  onpointerdown={(event) => {
    event.currentTarget.setPointerCapture(event.pointerId);
    anchor = getNormalizedPoint(event);
  }}
  onpointermove={resizeBox}
  onlostpointercapture={() => (anchor = undefined)}
>
  <i
    style:left="{100 * box.x}%"
    style:top="{100 * box.y}%"
    style:width="{100 * box.width}%"
    style:height="{100 * box.height}%"
  ></i>
</div>

<style>
  div {
    position: absolute;
    inset: 0;
    overflow: hidden;
    cursor: crosshair;
  }
  i {
    position: absolute;
    border: 2px solid #fff;
    box-shadow: 0 0 0 100vmax rgb(0 0 0 / 0.55);
  }
</style>
