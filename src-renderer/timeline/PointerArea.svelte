<script lang="ts">
  import { backend } from '../backend';
  import type { Editor } from '../editor/editor.svelte';
  import { focusCueList, preventFocusChange } from '../ui/focus';
  import type { TimelineGestures } from './gestures.svelte';
  import { findLane, type TimelineLayout } from './rows';

  const CURSORS = { start: 'ew-resize', end: 'ew-resize', both: 'grab' };
  const { editor, gestures, rows }: { editor: Editor; gestures: TimelineGestures; rows: TimelineLayout } = $props();
  const { viewport, selection } = $derived(editor);
  let cursor = $state('default');

  const getTimelinePoint = ({ offsetX, offsetY }: MouseEvent) => ({ x: offsetX, lane: findLane(rows, offsetY) });

  function handlePointerDown(event: PointerEvent & { currentTarget: Element }) {
    if (event.button !== 0) return;
    focusCueList();
    event.currentTarget.setPointerCapture(event.pointerId);
    gestures.handlePointerDown(getTimelinePoint(event), event);
  }

  function handlePointerMove(event: PointerEvent) {
    if (gestures.handlePointerMove(event.offsetX, event.altKey)) return;
    const handle = gestures.hitTest(getTimelinePoint(event))?.handle;
    cursor = handle ? CURSORS[handle] : 'default';
  }

  function handleWheel(event: WheelEvent) {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey || event.altKey)
      viewport.zoomBy(Math.exp(-event.deltaY / 300), viewport.xToTime(event.offsetX));
    else viewport.setRange(viewport.start + (event.deltaX + event.deltaY) * viewport.msPerPixel);
  }

  function showMenu(event: MouseEvent) {
    const cue = gestures.hitTest(getTimelinePoint(event))?.cue;
    if (!cue) return;
    if (!selection.ids.has(cue.id)) selection.setIds([cue.id]);
    void backend.showCueMenu();
  }
</script>

<svelte:window onkeydown={({ key }) => key === 'Escape' && gestures.cancelGesture()} />

<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<div
  id="timeline"
  role="img"
  aria-label="Prior, predicted and edited times. The cue list and the Timing menu do the same by keyboard."
  data-start={viewport.start}
  data-length={viewport.length}
  style:cursor
  onmousedown={preventFocusChange}
  onpointerdown={handlePointerDown}
  onpointermove={handlePointerMove}
  onpointerup={() => gestures.handlePointerUp()}
  onpointercancel={() => gestures.cancelGesture()}
  ondblclick={(event) =>
    gestures.hitTest(getTimelinePoint(event)) && selection.current && editor.playCue(selection.current)}
  oncontextmenu={showMenu}
  onwheel={handleWheel}
>
  {#if gestures.snapPoint !== undefined}<i class="magnet" style:left="{viewport.timeToX(gestures.snapPoint) - 1}px"
    ></i>{/if}
  {#if gestures.marquee}
    {const { start, end } = $derived(gestures.marquee)}
    <i
      class="marquee"
      style:left="{viewport.timeToX(start)}px"
      style:width="{(end - start) / viewport.msPerPixel}px"
      style:top="{rows.prior.top}px"
    ></i>
  {/if}
</div>

<style>
  div,
  i {
    position: absolute;
    inset: 0;
    touch-action: none;
  }
  i {
    right: auto;
    pointer-events: none;
  }
  .magnet {
    border-left: 3px dotted var(--accent);
  }
  .marquee {
    border: 1px solid var(--accent);
    background: color-mix(in srgb, var(--accent) 14%, transparent);
  }
</style>
