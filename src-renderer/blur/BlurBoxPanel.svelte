<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import type { Span } from '../../src-shared/span';
  import type { NormalizedBox } from '../../src-shared/track';
  import type { Editor } from '../editor/editor.svelte';
  import BoxPanel from '../player/BoxPanel.svelte';
  import { focusElement } from '../ui/focus';

  const DEFAULT_DURATION_MS = 2000;
  let { editor, box = $bindable() }: { editor: Editor; box: NormalizedBox } = $props();
  const { document, player, project, blurState } = $derived(editor);
  let span = $state.raw<Span>(
    untrack(() => {
      const start = player.frames.stepFrames(player.time, 0);
      return { start, end: Math.min(start + DEFAULT_DURATION_MS, project.durationMs) };
    }),
  );

  function closePanel() {
    blurState.isDrawing = false;
    void focusElement('add-blur-box');
  }

  function addBox(drawnBox: NormalizedBox) {
    // An interval that starts inside a frame includes that frame.
    const blurBox = { start: player.frames.stepFrames(span.start, 0), end: span.end, box: drawnBox };
    const blurBoxes = [...(document.state.blurBoxes ?? []), blurBox].sort((a, b) => a.start - b.start);
    document.applyChange('Add a blur box', { blurBoxes });
    closePanel();
  }

  onMount(() => void focusElement('box-x'));
</script>

<BoxPanel
  {player}
  label="A box to blur"
  instruction="Drag over what to hide"
  minSize={0.005}
  bind:box
  bind:span
  onuse={addBox}
  onleave={closePanel}
/>
