<script lang="ts">
  import Bold from '@lucide/svelte/icons/bold';
  import Italic from '@lucide/svelte/icons/italic';
  import SpellCheck from '@lucide/svelte/icons/spell-check';
  import Underline from '@lucide/svelte/icons/underline';
  import { BASIC_COLORS, parseColor } from '../../src-shared/colors';
  import type { Cue } from '../../src-shared/cue';
  import { getCuePosition, getCueSpeaker } from '../../src-shared/cue-markup';
  import { hasEmphasis } from '../../src-shared/edits/styles';
  import { getShortcutLabel } from '../commands/keys';
  import { applyStyle, setPosition, setSpeaker } from '../commands/text-actions';
  import type { Editor } from '../editor/editor.svelte';
  import CommandButton from '../ui/CommandButton.svelte';
  import { focusCueList, returnFocusOnChange } from '../ui/focus';
  import { POSITIONS } from './positions';

  const COLOR_NAMES: Record<string, string> = {
    [BASIC_COLORS.yellow]: 'Yellow',
    [BASIC_COLORS.cyan]: 'Cyan',
    [BASIC_COLORS.lime]: 'Green',
    [BASIC_COLORS.magenta]: 'Magenta',
    [BASIC_COLORS.red]: 'Red',
    [BASIC_COLORS.blue]: 'Blue',
  };

  const { editor, cue }: { editor: Editor; cue: Cue } = $props();
  const { captions } = $derived(editor);
  const source = $derived(captions.getSourceStyles(cue));
  const markup = $derived(captions.getMarkup(cue, captions.activeField));
  /** `other` stands for mixed colours, or one that the menu lacks. */
  const color = $derived.by(() => {
    const [first = '', ...rest] = new Set(
      captions.getRuns(cue, captions.activeField).map((run) => parseColor(run.color)),
    );
    return rest.length > 0 || (first && !COLOR_NAMES[first]) ? 'other' : first;
  });
  let knownSpeakers = $state.raw<string[]>([]);

  const listSpeakers = (): string[] => [
    ...new Set(editor.cues.flatMap((other) => getCueSpeaker(other, captions.getSourceStyles(other)) || [])),
  ];
</script>

<div class="row style-bar" role="group" aria-label="Style">
  <CommandButton id="italic" icon={Italic} pressed={hasEmphasis(markup, 'i')} />
  <CommandButton id="bold" icon={Bold} pressed={hasEmphasis(markup, 'b')} />
  <CommandButton id="underline" icon={Underline} pressed={hasEmphasis(markup, 'u')} />
  <select
    id="cue-color"
    aria-label="Colour"
    title="Colour ({getShortcutLabel('chooseColor')})"
    bind:value={() => color, (value) => applyStyle(editor, { color: value || undefined })}
    {@attach returnFocusOnChange}
  >
    <option value="">White</option>
    {#each Object.entries(COLOR_NAMES) as [value, name] (value)}<option {value}>{name}</option>{/each}
    <option value="other" hidden>Other</option>
  </select>
  <select
    aria-label="Position"
    title="Position (top or bottom: {getShortcutLabel('toggleTop')})"
    bind:value={() => getCuePosition(cue, source), (position) => setPosition(editor, position)}
    {@attach returnFocusOnChange}
  >
    {#each Object.entries(POSITIONS) as [position, { label }] (position)}<option value={Number(position)}>
        {label}
      </option>{/each}
  </select>
  <input
    id="cue-speaker"
    class="fill"
    dir="auto"
    list="cue-speakers"
    aria-label="Speaker"
    title="Speaker ({getShortcutLabel('editSpeaker')})"
    placeholder="Speaker"
    value={getCueSpeaker(cue, source)}
    onfocus={() => (knownSpeakers = listSpeakers())}
    oninput={({ currentTarget }) => setSpeaker(editor, currentTarget.value)}
    onkeydown={(event) => {
      if (event.key !== 'Enter') return;
      event.preventDefault();
      focusCueList();
    }}
  />
  <datalist id="cue-speakers">
    {#each knownSpeakers as value (value)}<option {value}></option>{/each}
  </datalist>
  <CommandButton id="checkSpelling" icon={SpellCheck} />
</div>

<style>
  .style-bar {
    gap: 3px;
    font-size: 12px;
  }
  .style-bar :global(:is(button, select, input)) {
    min-height: 24px;
    padding-block: 0;
  }
  select {
    padding-inline: 2px;
  }
</style>
