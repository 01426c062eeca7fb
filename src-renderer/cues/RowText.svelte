<script lang="ts">
  import type { ClassValue } from 'svelte/elements';
  import type { Cue } from '../../src-shared/cue';
  import { getTextDirection } from '../../src-shared/languages';
  import type { Editor } from '../editor/editor.svelte';
  import type { TextField } from './caption-state.svelte';
  import { markMisspellings } from './display-runs';
  import StyledRuns from './StyledRuns.svelte';

  const {
    editor,
    cue,
    field,
    class: className,
  }: { editor: Editor; cue: Cue; field?: TextField; class?: ClassValue } = $props();
  const language = $derived(field ?? editor.captions.mainLanguage);
  const runs = $derived(editor.captions.getRuns(cue, field));
  const text = $derived(runs.map((run) => run.text).join(''));
</script>

<span class={[field ? 'caption-text' : 'text', className]} lang={language} dir={getTextDirection(text, language)}>
  <StyledRuns runs={markMisspellings(runs, editor.getMisspellings(text, language))} />
</span>

<style>
  span {
    display: -webkit-box;
    flex: 1;
    min-width: 0;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 3;
    line-clamp: 3;
    white-space: pre-line;
    overflow-wrap: anywhere;
  }
</style>
