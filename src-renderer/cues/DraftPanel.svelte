<script lang="ts">
  import Again from '@lucide/svelte/icons/refresh-cw';
  import {
    getDraftConfidence,
    isBlank,
    isLowConfidenceDraft,
    isDraft,
    getUserText,
    type Cue,
  } from '../../src-shared/cue';
  import { getSpottedGlosses } from '../../src-shared/project';
  import { selectAlternative, getDisplayedRank } from '../commands/draft-actions';
  import { getShortcutLabel } from '../commands/keys';
  import type { Editor } from '../editor/editor.svelte';
  import CommandButton from '../ui/CommandButton.svelte';
  import { preventFocusChange } from '../ui/focus';
  import ConfidenceMeter from '../ui/ConfidenceMeter.svelte';
  import { formatPercent } from '../ui/format';
  import DraftTag from './DraftTag.svelte';

  const { editor, cue }: { editor: Editor; cue: Cue } = $props();
  const displayedRank = $derived(getDisplayedRank(cue));
  const hypotheses = $derived(cue.translation?.choices ?? []);
  const confidence = $derived(getDraftConfidence(cue));
  const userText = $derived(isDraft(cue) ? getUserText(cue) : undefined);
  const hints = $derived(getSpottedGlosses(cue));
  const findGloss = (word: string) => cue.hints?.find((hint) => hint.word === word);
</script>

<div class="panel" role="group" aria-label="Draft">
  <div class="row">
    {#if isDraft(cue)}<DraftTag {cue} />{/if}
    {#if confidence !== undefined}<ConfidenceMeter {confidence} />{/if}
    <span class="soft fill truncate">
      {#if confidence !== undefined}
        {formatPercent(confidence)} sure{isLowConfidenceDraft(cue) ? '. It may be made up.' : ''}
      {:else if isBlank(cue)}
        Start typing. {getShortcutLabel('accept', -1)} goes to the next
      {:else if hypotheses.length > 0}
        {isDraft(cue) ? 'Not checked' : 'Your text is in use. The translator wrote:'}
      {/if}
    </span>
    {#if displayedRank !== undefined && !userText}<CommandButton id="discardDraft" text="Discard" />{/if}
    <CommandButton id="translateCues" icon={Again} text={cue.translation ? 'Translate again' : 'Translate this'} />
  </div>
  {#if userText}
    <div class="row">
      <p class="fill existing"><span class="soft">Existing:</span> <bdi>{userText}</bdi></p>
      <CommandButton id="discardDraft" text="Keep existing" />
    </div>
  {/if}
  {#if hypotheses.length > (displayedRank === undefined ? 0 : 1)}
    <div
      class="choices"
      role="group"
      aria-label="Alternatives"
      title="Next alternative ({getShortcutLabel('nextAlternative')})"
    >
      {#each hypotheses as choice, rank (rank)}
        <button
          aria-pressed={rank === displayedRank}
          onmousedown={preventFocusChange}
          onclick={() => selectAlternative(editor, cue, rank)}
          {@attach (button) => void (rank === displayedRank && button.scrollIntoView({ block: 'nearest' }))}
        >
          <span class="rank tabular-nums" aria-hidden="true">{rank + 1}</span>
          <span dir="auto">{choice || '(nothing)'}</span>
        </button>
      {/each}
    </div>
  {/if}
  {#if hints.length > 0}
    <div class="row hints">
      <span class="soft">ASL signs seen (guesses, not a translation):</span>
      {#each hints as word (word)}
        {const sign = $derived(findGloss(word))}
        <button title="Play this sign" onmousedown={preventFocusChange} onclick={() => sign && editor.playSign(sign)}>
          {word}
        </button>
      {/each}
    </div>
  {/if}
</div>

<style>
  .panel {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 4px;
    font-size: 12px;
  }
  .panel :global(button) {
    min-height: 24px;
  }
  .row {
    gap: 6px;
  }
  .existing {
    max-height: 2.8em;
    overflow: hidden;
    font-size: 13px;
    overflow-wrap: anywhere;
    user-select: text;
  }
  .choices {
    display: flex;
    flex-wrap: wrap;
    gap: 3px;
    max-height: 78px;
    overflow-y: auto;
  }
  .choices [aria-pressed='true'] {
    border-color: var(--accent);
    box-shadow: inset 3px 0 var(--accent);
  }
  .choices button {
    flex: 0 1 auto;
    padding: 0 8px;
    color: var(--ink);
    font-size: 13px;
    text-align: start;
    white-space: normal;
    overflow-wrap: anywhere;
    outline-offset: -2px;
  }
  .rank {
    color: var(--ink-soft);
    font-size: 11px;
  }
  .hints {
    flex-wrap: wrap;
  }
</style>
