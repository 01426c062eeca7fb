<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import Trash from '@lucide/svelte/icons/trash-2';
  import X from '@lucide/svelte/icons/x';
  import { onMount, untrack } from 'svelte';
  import { BLUR_REVIEW_REASONS, type BlurBox } from '../../src-shared/faces';
  import type { Span } from '../../src-shared/span';
  import { runCommand } from '../commands/run';
  import type { Editor } from '../editor/editor.svelte';
  import { app } from '../shell/app.svelte';
  import { focusElement } from '../ui/focus';
  import { pluralize, formatTime } from '../ui/format';

  const { editor }: { editor: Editor } = $props();
  const { blurState, document, player, viewport } = $derived(editor);
  const faceResult = $derived(blurState.faceResult);
  const boxes = $derived(document.state.blurBoxes ?? []);

  const formatSpan = ({ start, end }: Span) => `${formatTime(start, 2)} – ${formatTime(end, 2)}`;

  function seekToSpan(span: Span) {
    viewport.revealSpan(span);
    player.pause();
    player.seek(span.start);
  }

  function removeBox(box: BlurBox) {
    document.applyChange('Remove a blur box', { blurBoxes: boxes.filter((other) => other !== box) });
    void focusElement('add-blur-box');
  }

  async function saveBlurredCopy(targetEditor: Editor) {
    const result = await blurState.writeBlurredCopy();
    if (!result) return;
    app.announce(`Saved the blurred copy as ${result.output}`);
    if (result.warnings.length > 0) targetEditor.notices = result.warnings;
  }

  const signerBoxes = $derived(blurState.keepSigner ? document.state.signerBoxes : undefined);
  $effect(() => {
    void signerBoxes;
    untrack(() => blurState.findFaces());
  });
  onMount(() => void focusElement('blur-panel'));
</script>

<div class="panel" id="blur-panel" tabindex="-1">
  <div class="row">
    <h2 class="fill">Blur faces</h2>
    <button class="quiet" aria-label="Back to the cues" title="Back to the cues" onclick={() => runCommand('blur')}>
      <X size={16} />
    </button>
  </div>
  <div class="row choices">
    <label class="row" title="The face carries grammar">
      <input type="checkbox" disabled={blurState.isBusy} bind:checked={editor.blurState.keepSigner} />
      Keep the signer's face
    </label>
    <label class="row"><input type="checkbox" bind:checked={editor.blurState.showsBlur} /> Show the blur</label>
  </div>
  <p id="blur-summary" role="status">
    {#if !faceResult}
      {blurState.isBusy ? 'Finding faces…' : 'The faces have not been found yet.'}
    {:else if faceResult.tracks.unblurredTrackIds.length > 0}
      {blurState.faceSelections.length > 0 ? 'The faces that you chose stay.' : "The signer's face stays."}
      {faceResult.faces > 0
        ? `Hiding up to ${pluralize(faceResult.faces, 'face')} at a time.`
        : 'No other face was found.'}
    {:else if faceResult.faces > 0}
      Hiding up to {pluralize(faceResult.faces, 'face')} at a time.
      {blurState.keepSigner ? "No face is surely the signer's." : "The signer's grammar is lost with the face."}
    {:else}
      No face was found.
    {/if}
  </p>

  <div class="lists">
    {#if faceResult && faceResult.tracks.rows.length > 0}
      <div class="row">
        <p class="soft fill">
          Click a face in the picture to keep or hide that person. A face shows only while Signcue is sure who it is.
        </p>
        {#if blurState.faceSelections.length > 0}
          <button onclick={() => blurState.clearSelections()}>Forget my clicks</button>
        {/if}
      </div>
    {/if}
    {#if faceResult}
      <h3 id="doubts-title">Stretches to check ({faceResult.reviewIntervals.length})</h3>
      {#if faceResult.reviewIntervals.length > 0}
        <select
          size="4"
          aria-labelledby="doubts-title"
          onchange={({ currentTarget }) => seekToSpan(faceResult.reviewIntervals[currentTarget.selectedIndex])}
        >
          {#each faceResult.reviewIntervals as doubt (doubt)}
            <option class="tabular-nums">{formatSpan(doubt)} · {BLUR_REVIEW_REASONS[doubt.reason]}</option>
          {/each}
        </select>
      {:else}<p class="soft">None. Watch the video all the same: a face that was never found is not listed.</p>{/if}
    {:else if !blurState.isBusy}
      <div><button onclick={() => blurState.findFaces()}>Find faces</button></div>
    {/if}
    <div class="row">
      <h3 class="fill">My boxes ({boxes.length})</h3>
      <button
        id="add-blur-box"
        aria-pressed={blurState.isDrawing}
        onclick={() => (editor.blurState.isDrawing = !blurState.isDrawing)}
      >
        <Plus size={16} /> Add a box
      </button>
    </div>
    <ul>
      {#each boxes as box (box)}
        <li class="row">
          <button class="tabular-nums" title="Go there" onclick={() => seekToSpan(box)}>{formatSpan(box)}</button>
          <button
            class="quiet"
            aria-label="Remove the box at {formatTime(box.start, 2)}"
            title="Remove the box"
            onclick={() => removeBox(box)}
          >
            <Trash size={16} />
          </button>
        </li>
      {/each}
    </ul>
  </div>

  <div class="row foot">
    <p class="soft">Blurring is no guarantee. People can be known by their body, voice or signing.</p>
    <label class="row fill"><input type="checkbox" bind:checked={editor.blurState.audio} /> Keep the sound</label>
    <button class="primary" disabled={blurState.isBusy} onclick={() => saveBlurredCopy(editor)}>
      Save a blurred copy…
    </button>
  </div>
</div>

<style>
  .panel,
  .lists {
    display: flex;
    flex: 1;
    flex-direction: column;
    gap: 8px;
    min-height: 0;
  }
  .panel {
    padding: 8px 12px 10px;
    outline: none;
  }
  .lists {
    margin: -2px;
    padding: 2px;
    overflow-y: auto;
  }
  h2 {
    font-size: 15px;
  }
  h3 {
    font-size: inherit;
    font-weight: 600;
  }
  .choices {
    gap: 20px;
  }
  select {
    flex: 1 0 84px;
    height: auto;
    padding: 2px;
  }
  option {
    padding: 4px 6px;
    border-radius: 4px;
  }
  option:checked {
    background: var(--accent-soft);
    color: var(--ink);
  }
  ul {
    display: flex;
    flex-wrap: wrap;
    gap: 4px 12px;
  }
  li {
    gap: 2px;
  }
  .foot p {
    flex-basis: 100%;
  }
  .foot {
    flex-wrap: wrap;
    padding-top: 10px;
    border-top: 1px solid var(--line);
  }
</style>
