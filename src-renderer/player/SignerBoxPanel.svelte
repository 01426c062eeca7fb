<script lang="ts">
  import { setSignerBox } from '../../src-shared/edits/signer-boxes';
  import type { NormalizedBox } from '../../src-shared/track';
  import type { Editor } from '../editor/editor.svelte';
  import { app } from '../shell/app.svelte';
  import { focusElement } from '../ui/focus';
  import BoxPanel from './BoxPanel.svelte';

  let { editor, box = $bindable() }: { editor: Editor; box: NormalizedBox } = $props();
  const { document, player, project, alignment } = $derived(editor);
  let span = $derived({ start: 0, end: project.durationMs });
  const hasUserBox = $derived(
    document.state.signerBoxes.some(({ start, end }) => start < span.end && end > span.start),
  );

  function closePanel() {
    editor.isEditingSignerBox = false;
    void focusElement('cue-list');
  }

  function applyBox(userBox?: NormalizedBox) {
    const { method, signerBoxes } = document.state;
    document.applyChange("Signer's box", { signerBoxes: setSignerBox(signerBoxes, span, userBox) });
    if (method && (editor.signing.analysis || alignment.isRunning))
      void alignment.alignCues(method, { staleSpan: span });
    else app.announce('Align to use the box.');
    closePanel();
  }
</script>

<BoxPanel
  {player}
  label="The signer's box"
  instruction="Drag around the signer"
  minSize={0.05}
  bind:box
  bind:span
  onuse={applyBox}
  onleave={closePanel}
>
  {#if hasUserBox}<button onclick={() => applyBox()}>Remove my box</button>{/if}
</BoxPanel>
