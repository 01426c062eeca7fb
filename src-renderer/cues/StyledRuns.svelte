<script lang="ts">
  import { parseColor } from '../../src-shared/colors';
  import type { DisplayRun } from './display-runs';

  interface Props {
    runs: DisplayRun[];
    /** For the layer behind a text box: glyph widths stay as in plain text, and the text is not in the DOM. */
    isBackdrop?: boolean;
  }

  const { runs, isBackdrop }: Props = $props();

  /** Returns black or white, whichever contrasts more with `color`. */
  function getBackground(color: string): string {
    const [red, green, blue] = [1, 3, 5].map((offset) => (parseInt(color.slice(offset, offset + 2), 16) / 255) ** 2.2);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 ? '#000' : '#fff';
  }
</script>

{#each runs as run, index (index)}
  {const color = $derived(parseColor(run.color))}
  <span
    class={[...run.emphases, { misspelled: run.isMisspelled, soft: run.isTag, backdrop: isBackdrop }]}
    style:color
    style:background={color && getBackground(color)}
    data-text={isBackdrop ? run.text : undefined}
  >
    {isBackdrop ? '' : run.text}
  </span>
{/each}

<style>
  .i {
    font-style: italic;
  }
  .b:not(.backdrop) {
    font-weight: bold;
  }
  .b.backdrop {
    -webkit-text-stroke: 0.7px;
  }
  .backdrop::before {
    content: attr(data-text);
  }
  .u {
    text-decoration: underline;
  }
  .s {
    text-decoration: line-through;
  }
  .u.s {
    text-decoration: underline line-through;
  }
  .misspelled {
    text-decoration: underline wavy var(--danger) 1px;
    text-decoration-skip-ink: none;
  }
</style>
