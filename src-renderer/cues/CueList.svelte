<script lang="ts">
  import { untrack } from 'svelte';
  import { VList, type VListHandle } from 'virtua/svelte';
  import type { Cue } from '../../src-shared/cue';
  import { backend } from '../backend';
  import type { Editor } from '../editor/editor.svelte';
  import CommandButton from '../ui/CommandButton.svelte';
  import { focusCueList } from '../ui/focus';
  import CueRow from './CueRow.svelte';

  const NEAR_PIXELS = 50;
  const { editor }: { editor: Editor } = $props();
  const { selection, filteredCues } = $derived(editor);
  let list = $state<VListHandle>();
  let height = $state(0);
  let previousHeight = 0;
  const currentId = $derived(selection.current?.id);
  const currentPosition = $derived(filteredCues.findIndex((cue) => cue.id === currentId));

  /** Centers the cue after a jump, to show its neighbours. After a step or a click, scrolls the minimum distance. */
  function scrollToCue(handle: VListHandle, index: number) {
    const top = handle.getItemOffset(index) - handle.getScrollOffset();
    const isNear = top > -NEAR_PIXELS && top < handle.getViewportSize() + NEAR_PIXELS;
    handle.scrollToIndex(index, { align: isNear ? 'nearest' : 'center' });
  }

  $effect(() => {
    if (currentPosition >= 0) untrack(() => list && scrollToCue(list, currentPosition));
  });

  // The details panel can grow and cover the current row. The list measures its new size one frame later.
  $effect(() => {
    const visibleHeight = previousHeight;
    previousHeight = height;
    const frame = requestAnimationFrame(() => {
      if (!list || currentPosition < 0) return;
      const top = list.getItemOffset(currentPosition) - list.getScrollOffset();
      const isScrolledAway = visibleHeight > 0 && (top < -NEAR_PIXELS || top > visibleHeight + NEAR_PIXELS);
      if (!isScrolledAway) scrollToCue(list, currentPosition);
    });
    return () => cancelAnimationFrame(frame);
  });

  function handleRowMouseDown(cue: Cue, event: MouseEvent) {
    focusCueList();
    if (event.button === 2 && selection.ids.has(cue.id)) return;
    if (event.shiftKey) selection.extendTo(cue.id, filteredCues);
    else if (event.ctrlKey || event.metaKey) selection.toggleId(cue.id);
    else editor.goToCue(cue);
  }
</script>

<div class="list" bind:clientHeight={height}>
  {#if filteredCues.length > 0}
    <VList
      bind:this={list}
      id="cue-list"
      role="listbox"
      tabindex={0}
      aria-label="Cues"
      aria-multiselectable="true"
      aria-activedescendant={currentPosition >= 0 ? `cue-${currentId}` : undefined}
      data={filteredCues}
      getKey={(cue: Cue) => cue.id}
      keepMounted={currentPosition >= 0 ? [currentPosition] : []}
    >
      {#snippet children(cue: Cue, position: number)}
        {const index = $derived(editor.document.indexOf(cue.id))}
        <CueRow
          {editor}
          {cue}
          number={index + 1}
          warnings={editor.getWarnings(index)}
          id="cue-{cue.id}"
          aria-selected={selection.ids.has(cue.id)}
          aria-posinset={position + 1}
          aria-setsize={filteredCues.length}
          onmousedown={(event) => handleRowMouseDown(cue, event)}
          ondblclick={() => editor.playCue(cue)}
          oncontextmenu={() => backend.showCueMenu()}
        />
      {/snippet}
    </VList>
  {:else if editor.cues.length > 0}
    <div class="empty stack">
      <p class="soft">No cue matches.</p>
      <button onclick={() => editor.filter.clear()}>Show all cues</button>
    </div>
  {:else if editor.speechController.isRunning}
    <div class="empty stack"><p class="soft">Transcribing the speech. Cues will appear here.</p></div>
  {:else if editor.draftController.isRunning}
    <div class="empty stack"><p class="soft">Watching the signer. Cues will appear here.</p></div>
  {:else}
    <div class="empty stack">
      <p class="soft">There are no cues yet. Make them from the video, or drop a subtitle file here.</p>
      <div class="row">
        {#if editor.captionSource === 'transcribe'}<CommandButton
            id="transcribe"
            text="Transcribe the speech"
            primary
          />{/if}
        <CommandButton id="openSubtitles" text="Open subtitles or a script" />
        <CommandButton id="pasteScript" text="Paste a script" />
        <CommandButton id="translate" text="Translate the signing" primary={editor.captionSource === 'translate'} />
        <CommandButton id="insert" text="New cue" />
      </div>
    </div>
  {/if}
</div>

<style>
  .list {
    flex: 1;
    min-height: 0;
  }
  .list :global([role='listbox']:has([aria-selected='true'])) {
    outline: none;
  }
  .list :global([role='listbox']) {
    outline-offset: -2px;
  }
  .list :global(:focus-visible [aria-selected='true']) {
    outline: 1px solid var(--accent);
    outline-offset: -1px;
  }
  .empty {
    height: 100%;
    padding: 0 16px;
    place-content: center;
    justify-items: center;
  }
  .empty .row {
    flex-wrap: wrap;
    justify-content: center;
  }
</style>
