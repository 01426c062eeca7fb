<script lang="ts">
  import Warn from '@lucide/svelte/icons/triangle-alert';
  import type { HTMLAttributes } from 'svelte/elements';
  import { isCaptionDraft, lacksCaption } from '../../src-shared/captions';
  import { isUnsigned, getCueSpan, isBlank, isDraft, getUserText, type Cue } from '../../src-shared/cue';
  import { getCuePosition, getCueSpeaker } from '../../src-shared/cue-markup';
  import { getSpottedGlosses } from '../../src-shared/project';
  import type { QualityWarning } from '../../src-shared/quality';
  import { BOTTOM_CENTER_POSITION } from '../../src-shared/styled-text';
  import type { Editor } from '../editor/editor.svelte';
  import CueState from './CueState.svelte';
  import DraftTag from './DraftTag.svelte';
  import { POSITIONS } from './positions';
  import RowText from './RowText.svelte';

  interface Props extends HTMLAttributes<HTMLDivElement> {
    editor: Editor;
    cue: Cue;
    number: number;
    warnings: QualityWarning[];
  }

  const { editor, cue, number, warnings, ...attributes }: Props = $props();
  const { captions, timeDisplay } = $derived(editor);
  const warningText = $derived(warnings.map(({ message }) => message).join('. '));
  const speaker = $derived(getCueSpeaker(cue, captions.getSourceStyles(cue)));
  const position = $derived(getCuePosition(cue, captions.getSourceStyles(cue)));
  const hints = $derived(isBlank(cue) ? getSpottedGlosses(cue) : []);
  const isWaiting = $derived(editor.waitingIds.has(cue.id));
  const shownLanguage = $derived(captions.shownLanguage);
</script>

<div role="option" class={['cue', { paired: shownLanguage }]} {...attributes}>
  <span class="soft number">{number}</span>
  <span class="times">
    <span class="start">{timeDisplay.formatTime(getCueSpan(cue).start, 1)}</span>
    <span class="soft end">{timeDisplay.formatTime(getCueSpan(cue).end, 1)}</span>
  </span>
  <span class="content">
    {#if isDraft(cue)}<DraftTag {cue} />{/if}
    {#if hints.length > 0}
      <span class="fill soft text">ASL signs seen: {hints.join(', ')}</span>
    {:else}
      <RowText {editor} {cue} class={{ soft: isWaiting || isUnsigned(cue) }} />
    {/if}
    {#if speaker}<bdi class="soft truncate speaker" title="Speaker">{speaker}</bdi>{/if}
    {#if position !== BOTTOM_CENTER_POSITION}
      {const { symbol, label } = $derived(POSITIONS[position])}
      <span class="soft" role="img" aria-label={label} title={label}>{symbol}</span>
    {/if}
    {#if isDraft(cue) && getUserText(cue)}
      <span class="soft truncate existing">Existing: <bdi>{getUserText(cue)}</bdi></span>
    {/if}
  </span>
  {#if shownLanguage}
    <span class="content">
      {#if lacksCaption(cue, shownLanguage)}<DraftTag label="To type" />{/if}
      <RowText {editor} {cue} field={shownLanguage} />
      {#if isCaptionDraft(cue, shownLanguage)}<DraftTag label="Draft" />{/if}
    </span>
  {/if}
  <span class="soft mark">
    {#if warningText}<span role="img" aria-label={warningText} title={warningText}><Warn size={13} /></span>{/if}
  </span>
  <span class="mark"><CueState {cue} {isWaiting} /></span>
</div>

<style>
  .cue {
    display: grid;
    grid-template-columns: 30px auto minmax(0, 1fr) 14px 20px;
    gap: 8px;
    contain: content;
    align-items: baseline;
    padding: 4px 8px 4px 2px;
    border-bottom: 1px solid color-mix(in srgb, var(--line) 55%, transparent);
    line-height: 17px;
  }
  .paired {
    grid-template-columns: 30px auto minmax(0, 1fr) minmax(0, 1fr) 14px 20px;
    gap: 6px;
  }
  .cue:hover {
    background: var(--ground);
  }
  .cue[aria-selected='true'] {
    background: var(--accent-soft);
    box-shadow: inset 3px 0 var(--accent);
  }
  .number,
  .times {
    font-size: 12px;
    font-variant-numeric: tabular-nums;
    text-align: end;
    white-space: nowrap;
  }
  .times {
    display: grid;
    grid-template-columns: repeat(2, minmax(44px, auto));
    gap: 0 6px;
    margin-right: 4px;
  }
  .paired .times {
    grid-template-columns: minmax(44px, auto);
  }
  .content {
    display: flex;
    flex-wrap: wrap;
    gap: 0 6px;
    align-items: baseline;
  }
  .speaker {
    max-width: 30%;
    font-size: 11px;
    font-weight: 600;
  }
  .existing {
    flex-basis: 100%;
    font-size: 12px;
  }
  .mark,
  .mark span {
    display: flex;
    align-self: start;
    align-items: center;
    justify-content: center;
    height: 17px;
  }
</style>
