<script lang="ts">
  import type { BurnInStyle } from '../../src-shared/burn-in';
  import { getCueSpan, getPlainText } from '../../src-shared/cue';
  import type { DraftExportMode } from '../../src-shared/draft-markers';
  import { backend } from '../backend';
  import { app } from '../shell/app.svelte';
  import type { Editor } from './editor.svelte';

  interface Props {
    editor: Editor;
    drafts?: DraftExportMode;
    /** The styles of an ASS or SSA source apply in place of the settings. */
    usesFileStyles: boolean;
    languages: string[];
  }

  const FIELDS: { [Name in keyof BurnInStyle]: [label: string, options: Record<BurnInStyle[Name], string>] } = {
    size: ['Size', { small: 'Small', medium: 'Medium', large: 'Large' }],
    position: ['Position', { auto: 'Away from the signer', bottom: 'Bottom', top: 'Top', below: 'Below the picture' }],
    background: ['Background', { outline: 'Outline only', translucent: 'See-through box', solid: 'Black box' }],
  };
  const { editor, drafts, usesFileStyles, languages }: Props = $props();
  const style = $derived(app.settings.burnIn);
  const preview = $derived.by(() => {
    const { current } = editor.selection;
    const cue = (current && getPlainText(current) ? current : editor.cues.find(getPlainText)) ?? editor.cues[0];
    const { start, end } = getCueSpan(cue);
    return backend.renderBurnInPreview((start + end) / 2, drafts, usesFileStyles ? undefined : style, [...languages]);
  });

  const createImageAttachment = (jpeg: Uint8Array<ArrayBuffer>) => (canvas: HTMLCanvasElement) =>
    void createImageBitmap(new Blob([jpeg])).then((image) => {
      Object.assign(canvas, { width: image.width, height: image.height });
      canvas.getContext('2d')?.drawImage(image, 0, 0);
      canvas.scrollIntoView({ block: 'nearest' });
    });
</script>

<fieldset disabled={usesFileStyles} aria-label="Look of the subtitles">
  {#each Object.entries(FIELDS) as [name, [label, options]] (name)}
    <label>
      {label}
      <select
        value={style[name as keyof BurnInStyle]}
        onchange={({ currentTarget }) => app.updateSettings({ burnIn: { ...style, [name]: currentTarget.value } })}
      >
        {#each Object.entries(options) as [value, text] (value)}<option {value}>{text}</option>{/each}
      </select>
    </label>
  {/each}
</fieldset>
{#await preview}
  <div class="preview">Making the preview…</div>
{:then { jpeg, isPositionPending }}
  <div class="preview" role="img" aria-label="Preview of the subtitles in the video">
    <canvas id="burn-in-preview" {@attach createImageAttachment(jpeg)}></canvas>
  </div>
  {#if isPositionPending}<p class="soft">The export first finds the signer, and may then move the subtitles.</p>{/if}
{:catch error}
  <p class="note bad">{error.message}</p>
{/await}

<style>
  fieldset {
    grid-template-columns: 2fr 4fr 3fr;
  }
  label {
    display: grid;
    gap: 2px;
  }
  .preview {
    display: grid;
    place-items: center;
    height: 246px;
    border-radius: var(--radius);
    background: var(--stage);
    color: var(--on-stage);
  }
  canvas {
    width: 100%;
    height: 246px;
    object-fit: contain;
  }
</style>
