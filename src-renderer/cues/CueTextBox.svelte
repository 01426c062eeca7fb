<script lang="ts">
  import { isCaptionDraft, toCaptionCue } from '../../src-shared/captions';
  import { isBlank, type Cue } from '../../src-shared/cue';
  import { updateCues } from '../../src-shared/edits/timing';
  import { getLanguageName, getTextDirection } from '../../src-shared/languages';
  import { countCharacters, getReadingSpeed } from '../../src-shared/quality';
  import { toPlainOffset } from '../../src-shared/style-tags';
  import { runCommand } from '../commands/run';
  import type { Editor } from '../editor/editor.svelte';
  import { app } from '../shell/app.svelte';
  import type { TextField } from './caption-state.svelte';
  import { insertTagRuns, markMisspellings, splitRunsAtLineBreaks, type DisplayRun } from './display-runs';
  import StyledRuns from './StyledRuns.svelte';
  import { getTextBoxId } from './text-box';

  const { editor, cue, field }: { editor: Editor; cue: Cue; field?: TextField } = $props();
  const { captions, document } = $derived(editor);
  const rules = $derived(app.settings.quality);
  const id = $derived(getTextBoxId(field));
  const language = $derived(field ?? captions.mainLanguage);
  const markup = $derived(captions.getMarkup(cue, field));
  const plainText = $derived(captions.getPlainText(cue, field));
  const misspellings = $derived(editor.getMisspellings(plainText, language));
  const lines = $derived.by(() => {
    const runs = markMisspellings(captions.getRuns(cue, field), misspellings);
    return splitRunsAtLineBreaks(captions.hasMarkup(cue, field) ? insertTagRuns(runs, markup) : runs);
  });
  const speed = $derived(getReadingSpeed(field ? toCaptionCue(cue, field) : cue));
  const placeholder = $derived(
    field ? `Type the ${getLanguageName(field)} text` : isBlank(cue) ? 'Type what is signed here' : undefined,
  );

  const countLine = (line: DisplayRun[]): number =>
    countCharacters(line.map((run) => (run.isTag ? '' : run.text)).join(''));
  const exceedsLimit = (value: number, limit: number): boolean => limit > 0 && value > limit;

  function updateText(text: string): void {
    const cues = updateCues(document.cues, new Set([cue.id]), (current) => captions.setMarkup(current, field, text));
    void document.editCues('Typing', cues, `type ${cue.id} ${field}`);
  }

  function offerSuggestions(event: MouseEvent & { currentTarget: HTMLTextAreaElement }): void {
    const offset = toPlainOffset(markup, event.currentTarget.selectionStart);
    if (!misspellings.some(({ start, end }) => start <= offset && offset <= end)) return;
    event.preventDefault();
    runCommand('checkSpelling');
  }
</script>

<div class="text-field">
  <div class="box" lang={language} dir={getTextDirection(plainText, language)}>
    <div class="backdrop" aria-hidden="true">
      {#each lines as line, index (index)}
        {const length = $derived(countLine(line))}
        <div class={['line', { over: exceedsLimit(length, rules.lineLength) }]} data-length={length}>
          <StyledRuns runs={line} isBackdrop />
        </div>
      {/each}
    </div>
    <textarea
      {id}
      aria-label="{field ? `${getLanguageName(field)} text` : 'Text'} of cue {editor.selection.index + 1}"
      aria-describedby="{id}-counts"
      rows="2"
      {placeholder}
      value={markup}
      onfocus={() => (captions.isEditingShown = field !== undefined)}
      oncontextmenu={offerSuggestions}
      oninput={({ currentTarget }) => updateText(currentTarget.value)}></textarea>
  </div>
  <p id="{id}-counts" class="row soft counts">
    <span class="fill truncate">
      {captions.shownLanguage && language ? getLanguageName(language) : ''}{field && isCaptionDraft(cue, field)
        ? ', draft'
        : ''}
    </span>
    <span class="visually-hidden">Characters in each line: {lines.map(countLine).join(', ')}.</span>
    <span
      class={['tabular-nums', { over: exceedsLimit(speed, rules.charactersPerSecond) }]}
      title="Characters a second"
    >
      {speed} char/s
    </span>
  </p>
</div>

<style>
  .text-field {
    flex: 1;
    min-width: 0;
  }
  .box {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    max-height: 102px;
    overflow-y: auto;
    border-radius: var(--radius);
    background: var(--surface);
  }
  /* The backdrop draws the text of the transparent text area, so the two must lay it out identically. */
  .backdrop,
  .box textarea {
    grid-area: 1 / 1;
    padding-block: 3px;
    padding-inline: 8px 30px;
    font-size: 14px;
    font-kerning: none;
    font-variant-ligatures: none;
    line-height: 18px;
    white-space: pre-wrap;
    overflow-wrap: break-word;
  }
  .backdrop {
    border: 1px solid transparent;
    pointer-events: none;
  }
  .box textarea {
    overflow: hidden;
    background: none;
    resize: none;
    -webkit-text-fill-color: transparent;
  }
  textarea::placeholder {
    -webkit-text-fill-color: var(--ink-soft);
  }
  textarea::selection {
    background: color-mix(in srgb, var(--accent) 28%, transparent);
  }
  .line {
    position: relative;
    min-height: 18px;
  }
  .line::after {
    position: absolute;
    top: 0;
    inset-inline-end: -25px;
    color: var(--ink-soft);
    font-size: 11px;
    font-variant-numeric: tabular-nums;
    content: attr(data-length);
  }
  .line.over::after,
  span.over {
    color: var(--doubt);
    font-weight: 700;
  }
  .counts {
    position: relative;
    padding: 1px 6px 0 9px;
    font-size: 11px;
    line-height: 14px;
  }
</style>
