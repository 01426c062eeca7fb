<script lang="ts">
  import { clamp } from '../../src-shared/numbers';

  interface Props {
    label: string;
    orientation: 'vertical' | 'horizontal';
    /** The size of the pane after the splitter. */
    value: number;
    min: number;
    max: number;
    perPixel: number;
    ondone: (value: number) => void;
  }

  let { label, orientation, value = $bindable(), min, max, perPixel, ondone }: Props = $props();
  const KEY_PIXELS: Record<string, number> = { ArrowLeft: -20, ArrowUp: -20, ArrowRight: 20, ArrowDown: 20 };
  let dragStart: { coordinate: number; value: number } | undefined;

  const getCoordinate = (event: PointerEvent) => (orientation === 'vertical' ? event.clientX : event.clientY);
  const applyDelta = (from: number, pixels: number) => (value = clamp(from - pixels * perPixel, min, max));
</script>

<div
  role="separator"
  tabindex="0"
  class={orientation}
  aria-label={label}
  aria-orientation={orientation}
  aria-valuenow={Math.round((100 * (value - min)) / (max - min))}
  onmousedown={(event) => event.preventDefault()}
  onpointerdown={(event) => {
    event.currentTarget.setPointerCapture(event.pointerId);
    dragStart = { coordinate: getCoordinate(event), value };
  }}
  onpointermove={(event) => dragStart && applyDelta(dragStart.value, getCoordinate(event) - dragStart.coordinate)}
  onlostpointercapture={() => {
    dragStart = undefined;
    ondone(value);
  }}
  onkeydown={({ key }) => key in KEY_PIXELS && ondone(applyDelta(value, KEY_PIXELS[key]))}
></div>

<style>
  div {
    position: relative;
    z-index: 2;
    flex: 0 0 1px;
    background: var(--line);
  }
  div::after {
    position: absolute;
    inset: -3px;
    content: '';
  }
  div:hover {
    background: var(--accent);
  }
  .vertical {
    cursor: col-resize;
  }
  .horizontal {
    cursor: row-resize;
  }
</style>
