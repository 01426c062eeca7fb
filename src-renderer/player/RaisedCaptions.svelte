<script lang="ts">
  import type { Cue } from '../../src-shared/cue';
  import type { Editor } from '../editor/editor.svelte';
  import CaptionText from './CaptionText.svelte';

  /** The cues that are positioned at the top and in the middle of the frame. */
  const { editor, topCues, middleCues }: { editor: Editor; topCues: Cue[]; middleCues: Cue[] } = $props();
</script>

<div id="raised-captions">
  <p><CaptionText {editor} cues={topCues} /></p>
  <p><CaptionText {editor} cues={middleCues} /></p>
</div>

<style>
  div {
    position: absolute;
    inset: 4% 48px;
    display: grid;
    grid-template-rows: 1fr auto 1fr;
    color: var(--on-stage);
    font-size: 17px;
    line-height: 1.25;
    white-space: pre-line;
    pointer-events: none;
  }
</style>
