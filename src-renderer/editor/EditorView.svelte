<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import { innerHeight } from 'svelte/reactivity/window';
  import { MIN_TIMELINE_HEIGHT } from '../../src-shared/settings';
  import { backend } from '../backend';
  import BlurPanel from '../blur/BlurPanel.svelte';
  import CueDetails from '../cues/CueDetails.svelte';
  import CueList from '../cues/CueList.svelte';
  import CueSearch from '../cues/CueSearch.svelte';
  import { getTierLanesHeight } from '../cues/tier-lanes';
  import Stage from '../player/Stage.svelte';
  import { app } from '../shell/app.svelte';
  import { getTimelineHeight } from '../timeline/rows';
  import Timeline from '../timeline/Timeline.svelte';
  import { focusElement } from '../ui/focus';
  import Splitter from '../ui/Splitter.svelte';
  import type { Editor } from './editor.svelte';
  import Toolbar from './Toolbar.svelte';

  const { editor }: { editor: Editor } = $props();
  let listShare = $state(app.settings.listShare);
  let timelineHeight = $derived(getTimelineHeight(app.settings.timelineHeight, innerHeight.current ?? 0));
  let width = $state(1);

  /** Loading the aligner uses every core, so it is delayed until the video has loaded, for at most this long. */
  const ALIGNER_LOAD_DELAY_MS = 1000;
  const EVIDENCE_DEBOUNCE_MS = 250;
  let hasDelayElapsed = $state(false);
  const canLoad = $derived(hasDelayElapsed || editor.player.frameTimes !== undefined);
  setTimeout(() => (hasDelayElapsed = true), ALIGNER_LOAD_DELAY_MS);

  const boxes = $derived(editor.document.state.signerBoxes);
  let analysedBoxes = untrack(() => boxes);
  const method = $derived(editor.document.state.method);
  const currentId = $derived(editor.selection.current?.id);

  const loadEvidence = (): void =>
    void editor.signing.loadEvidence(editor.signing.analysis && method ? currentId : undefined);

  $effect(() => {
    void [boxes, method];
    if (canLoad && !editor.project.videoIsMissing)
      untrack(() => editor.alignment.isRunning || editor.signing.loadAnalysis());
  });
  $effect(() => {
    if (boxes !== analysedBoxes) untrack(() => editor.alignment.analyseInBackground());
    analysedBoxes = boxes;
  });
  $effect(loadEvidence);
  // The curve also depends on the cue's text and its neighbours, which an edit or an undo changes under the same id.
  $effect(() => {
    void editor.cues;
    const timer = setTimeout(loadEvidence, EVIDENCE_DEBOUNCE_MS);
    return () => clearTimeout(timer);
  });
  $effect(() => {
    if (currentId !== undefined) void backend.setCurrentCue(editor.project.session, currentId);
  });
  onMount(() => void focusElement('cue-list'));
</script>

<div
  class="editor"
  bind:clientWidth={width}
  style:--list-width="{100 * listShare}%"
  style:--timeline-height="{timelineHeight + getTierLanesHeight(editor.captions.sourceDetails.tiers.length)}px"
>
  <Stage {editor} />
  <div class="list-splitter">
    <Splitter
      label="Width of the cue list"
      orientation="vertical"
      bind:value={listShare}
      min={0.25}
      max={0.7}
      perPixel={1 / width}
      ondone={(listShare) => app.updateSettings({ listShare })}
    />
  </div>
  <section class="cues" aria-label={editor.blurState.isOpen ? 'Blur' : 'Cues'}>
    {#if editor.blurState.isOpen}<BlurPanel {editor} />{:else}
      <CueSearch {editor} />
      <CueList {editor} />
      <CueDetails {editor} />
    {/if}
  </section>
  <div class="controls">
    <Splitter
      label="Height of the timeline"
      orientation="horizontal"
      bind:value={timelineHeight}
      min={MIN_TIMELINE_HEIGHT}
      max={560}
      perPixel={1}
      ondone={(timelineHeight) => app.updateSettings({ timelineHeight })}
    />
    <Toolbar {editor} />
  </div>
  <div class="lower"><Timeline {editor} /></div>
</div>

<style>
  .editor {
    display: grid;
    grid-template:
      'stage splitter cues' minmax(200px, 1fr)
      'controls controls controls' auto
      'timeline timeline timeline' minmax(140px, var(--timeline-height))
      / minmax(0, 1fr) 1px max(400px, var(--list-width));
    height: 100%;
    overflow-x: clip;
  }
  .cues,
  .controls,
  .list-splitter {
    display: flex;
  }
  .list-splitter {
    grid-area: splitter;
    overflow-y: clip;
  }
  .cues {
    flex-direction: column;
    grid-area: cues;
    min-width: 0;
    min-height: 0;
    background: var(--surface);
  }
  .controls {
    flex-direction: column;
    grid-area: controls;
    container-type: inline-size;
  }
  .lower {
    grid-area: timeline;
    min-width: 0;
  }
  /* In a low window the cue list takes the full height. */
  @media (height < 800px) {
    .editor {
      grid-template-areas: 'stage splitter cues' 'controls splitter cues' 'timeline splitter cues';
    }
  }
  /* In a narrow or zoomed window the panes stack, and the view scrolls. */
  @media (width < 820px) {
    .editor {
      grid-template: 'stage' 260px 'controls' auto 'timeline' 160px 'cues' 480px / minmax(0, 1fr);
      height: auto;
    }
    .list-splitter {
      display: none;
    }
  }
</style>
