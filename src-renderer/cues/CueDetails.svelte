<script lang="ts">
  import Swap from '@lucide/svelte/icons/arrow-left-right';
  import Unsigned from '@lucide/svelte/icons/ban';
  import Merge from '@lucide/svelte/icons/merge';
  import Reset from '@lucide/svelte/icons/rotate-ccw';
  import Split from '@lucide/svelte/icons/scissors';
  import Delete from '@lucide/svelte/icons/trash-2';
  import Warn from '@lucide/svelte/icons/triangle-alert';
  import { isUnsigned, getCueSpan } from '../../src-shared/cue';
  import { canFixWarning, fixWarnings } from '../../src-shared/edits/fixes';
  import { getSpanDuration } from '../../src-shared/span';
  import type { QualityViolation } from '../../src-shared/quality';
  import { setCueEdge } from '../commands/timing-actions';
  import type { Editor } from '../editor/editor.svelte';
  import CommandButton from '../ui/CommandButton.svelte';
  import { focusElement, preventFocusChange } from '../ui/focus';
  import TimeField from '../ui/TimeField.svelte';
  import { pluralize, formatPercent, formatSeconds } from '../ui/format';
  import CueTextBox from './CueTextBox.svelte';
  import DraftPanel from './DraftPanel.svelte';
  import StyleBar from './StyleBar.svelte';

  const { editor }: { editor: Editor } = $props();
  const { selection, document, captions, timeDisplay } = $derived(editor);
  const cue = $derived(selection.current);
  const warnings = $derived(editor.getWarnings(selection.index));
  const facts = $derived.by(() => {
    if (selection.ids.size > 1) return [`${pluralize(selection.ids.size, 'cue')} selected`];
    if (cue && editor.waitingIds.has(cue.id)) return ['Not aligned yet'];
    const prefix = cue?.text.draft === undefined ? '' : 'times ';
    const confidenceLabel =
      cue?.predicted?.confidence !== undefined &&
      !cue.edited &&
      `${prefix}${formatPercent(cue.predicted.confidence)} sure`;
    const lag =
      cue?.prior && getCueSpan(cue) !== cue.prior && `lag ${formatSeconds(getCueSpan(cue).start - cue.prior.start)}`;
    return [cue && formatSeconds(getSpanDuration(getCueSpan(cue))), confidenceLabel, lag].filter(Boolean);
  });

  $effect(() => void captions.detectMainLanguage());

  function leaveDetails(): void {
    editor.escapedCueId = cue?.id;
    void focusElement('cue-list');
  }

  const fixViolation = (id: number, violation: QualityViolation) =>
    document.editCues(
      'Fix',
      fixWarnings(captions.inlineStyles(new Set([id])), new Set([id]), editor.qualityContext, violation),
    );
</script>

{#if cue}
  <!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
  <div
    class="details"
    role="group"
    aria-label="Selected cue"
    onkeydown={({ key }) => key === 'Escape' && leaveDetails()}
  >
    <div class="row">
      <TimeField
        label="Start"
        {timeDisplay}
        time={getCueSpan(cue).start}
        onchange={(time) => setCueEdge(editor, cue, 'start', time)}
      />
      <TimeField
        label="End"
        {timeDisplay}
        time={getCueSpan(cue).end}
        onchange={(time) => setCueEdge(editor, cue, 'end', time)}
      />
      <span class="soft fill facts">
        {#each facts as fact, index (index)}<span>{fact}</span>{/each}
      </span>
      <CommandButton id="toggleSigned" icon={Unsigned} pressed={isUnsigned(cue)} />
      <CommandButton id="resetToPrediction" icon={Reset} />
      <CommandButton id="split" icon={Split} />
      <CommandButton id="merge" icon={Merge} />
      <CommandButton id="swap" icon={Swap} />
      <CommandButton id="remove" icon={Delete} />
    </div>
    <div class="row texts">
      <CueTextBox {editor} {cue} />
      {#if captions.shownLanguage}<CueTextBox {editor} {cue} field={captions.shownLanguage} />{/if}
    </div>
    <StyleBar {editor} {cue} />
    {#if cue.text.draft !== undefined}<DraftPanel {editor} {cue} />{/if}
    <ul class={['row', { spare: cue.text.draft !== undefined && warnings.length === 0 }]}>
      {#each warnings as { violation, message } (violation)}
        <li class="row">
          <Warn size={13} />
          {message}
          {#if canFixWarning(document.cues, selection.index, violation, editor.qualityContext)}
            <button
              aria-label="Fix: {message}"
              onmousedown={preventFocusChange}
              onclick={() => fixViolation(cue.id, violation)}
            >
              Fix
            </button>
          {/if}
        </li>
      {:else}
        <li class="soft">No warnings</li>
      {/each}
    </ul>
  </div>
{/if}

<style>
  .details {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    grid-auto-rows: max-content;
    gap: 3px;
    max-height: calc(100% - 110px);
    padding: 5px 10px 3px;
    overflow-y: auto;
    border-top: 1px solid var(--line);
    background: var(--ground);
  }
  .row {
    gap: 4px;
  }
  .facts {
    display: flex;
    flex-wrap: wrap;
    gap: 0 10px;
    max-height: 28px;
    margin-left: 6px;
    overflow: hidden;
    font-size: 12px;
    line-height: 14px;
    white-space: nowrap;
  }
  .texts {
    align-items: start;
    gap: 6px;
  }
  ul.row {
    flex-wrap: wrap;
    gap: 2px 14px;
    min-height: 24px;
    font-size: 12px;
  }
  /* The draft panel needs the space. */
  ul.spare {
    display: none;
  }
  li.row {
    color: var(--doubt);
  }
  li button {
    min-height: 24px;
    margin-left: 2px;
    padding: 0 8px;
    color: var(--ink);
  }
</style>
