<script lang="ts">
  import type { Cue } from '../../src-shared/cue';
  import { getCuePosition, getCueSpeaker } from '../../src-shared/cue-markup';
  import { getTextDirection } from '../../src-shared/languages';
  import { getPositionColumn } from '../../src-shared/styled-text';
  import StyledRuns from '../cues/StyledRuns.svelte';
  import type { Editor } from '../editor/editor.svelte';

  const { editor, cues }: { editor: Editor; cues: Cue[] } = $props();
  const { captions } = $derived(editor);
  const field = $derived(captions.activeField);
  const language = $derived(field ?? captions.mainLanguage);
</script>

{#each cues as cue (cue.id)}
  {const source = $derived(captions.getSourceStyles(cue))}
  {const speaker = $derived(getCueSpeaker(cue, source))}
  <span
    class="cue"
    lang={language}
    dir={getTextDirection(captions.getPlainText(cue, field), language)}
    style:text-align={['left', 'center', 'right'][getPositionColumn(getCuePosition(cue, source))]}
  >
    {#if speaker}<bdi title="Speaker">{speaker}</bdi>{/if}<span class="words">
      <StyledRuns runs={captions.getRuns(cue, field)} />
    </span>
  </span>
{/each}

<style>
  .cue {
    display: block;
  }
  .words {
    background: var(--stage);
  }
  bdi {
    margin-inline-end: 8px;
    padding: 0 5px;
    border: 1px solid;
    border-radius: 4px;
    background: var(--stage);
    font-size: 11px;
    vertical-align: 2px;
  }
</style>
