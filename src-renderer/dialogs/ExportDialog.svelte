<script lang="ts">
  import { untrack } from 'svelte';
  import type { ExportKind } from '../../src-shared/ipc-api';
  import { isCaptionDraft } from '../../src-shared/captions';
  import { isDraft, getUserText } from '../../src-shared/cue';
  import type { DraftExportMode } from '../../src-shared/draft-markers';
  import { EXPORT_FORMATS, type ExportFormat } from '../../src-shared/subtitles';
  import { backend } from '../backend';
  import ExportLanguages from '../cues/ExportLanguages.svelte';
  import type { Editor } from '../editor/editor.svelte';
  import BurnInFields from '../editor/BurnInFields.svelte';
  import ExportChecklist from '../editor/ExportChecklist.svelte';
  import { app } from '../shell/app.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import RadioOption from '../ui/RadioOption.svelte';
  import { pluralize } from '../ui/format';

  const { editor }: { editor: Editor } = $props();
  const sourceFormat = $derived(editor.project.subtitles?.format);
  const disabled = $derived(editor.project.videoIsMissing);
  let kind = $state<ExportKind>('subtitles');
  let format = $state<ExportFormat>(untrack(() => sourceFormat) ?? 'srt');
  let draftMode = $state<DraftExportMode | ''>('');
  let languages = $state(
    untrack(() =>
      editor.captions.languages.filter(
        (language, index) => index === 0 || editor.cues.some((cue) => cue.captions?.[language]),
      ),
    ),
  );
  const includesMain = $derived(
    editor.captions.languages.length === 0 || languages[0] === editor.captions.mainLanguage,
  );
  const drafts = $derived(includesMain ? editor.cues.filter(isDraft) : []);
  const captionDraftCount = $derived(
    languages.flatMap((language) => editor.cues.filter((cue) => isCaptionDraft(cue, language))).length,
  );
  const hasDrafts = $derived(drafts.length + captionDraftCount > 0);
  const userTextCount = $derived(drafts.filter(getUserText).length);
  const isReady = $derived((includesMain || languages.length > 0) && (!hasDrafts || draftMode !== ''));

  const hasFileStyles = $derived(sourceFormat === 'ass' || sourceFormat === 'ssa');
  let usesFileStyles = $state(untrack(() => hasFileStyles));

  const { blurState } = $derived(editor);
  let wasBlurred = $state(false);
  let blurChoice = $state<boolean>();
  const hasBoxes = $derived(Boolean(editor.document.state.blurBoxes?.length));
  const blur = $derived(blurChoice ?? (blurState.isPreviewEnabled || hasBoxes || wasBlurred));

  $effect(() => {
    if (kind !== 'subtitles') void backend.wasBlurred().then((result) => (wasBlurred = result));
  });

  async function runExport(targetEditor: Editor) {
    if (!isReady) return;
    // Without a choice the job decides too, because `wasBlurred` may not have arrived.
    const videoOptions = {
      blur: blur || blurChoice,
      keepSigner: blurState.keepSigner,
      faceSelections: blurState.faceSelections,
      audio: blurState.audio,
      burnInStyle: usesFileStyles ? undefined : app.settings.burnIn,
    };
    const pendingExport = backend.exportProject(kind, format, (hasDrafts && draftMode) || undefined, videoOptions, [
      ...languages,
    ]);
    app.dialog = undefined;
    const result = await pendingExport;
    if (!result) return;
    app.announce(`Exported to ${result.paths.join(', ')}`);
    if (result.warnings.length > 0) targetEditor.notices = result.warnings;
  }
</script>

<Dialog title="Export" width={560} onsubmit={() => runExport(editor)}>
  <ExportChecklist {editor} />
  <ExportLanguages
    {editor}
    bind:languages
    target={kind !== 'subtitles' ? kind : format === 'eaf' ? 'tiers' : 'files'}
  />
  {#if hasDrafts}
    {const unchecked = $derived([
      includesMain && editor.reviewCounts.drafts > 0 && `${pluralize(editor.reviewCounts.drafts, 'draft')} not checked`,
      captionDraftCount > 0 && `${pluralize(captionDraftCount, 'draft')} in another language not checked`,
      includesMain && editor.reviewCounts.blank > 0 && `${pluralize(editor.reviewCounts.blank, 'cue')} not typed`,
    ])}
    <fieldset class="note">
      <legend>{unchecked.filter(Boolean).join(', ')}. What should happen?</legend>
      <RadioOption
        name="drafts"
        value="omit"
        bind:chosen={draftMode}
        disabled={drafts.length === editor.cues.length && userTextCount === 0}
        label="Leave them out"
        detail={userTextCount > 0
          ? `Existing text stays, in ${pluralize(userTextCount, 'cue')}.`
          : 'Only your own and accepted text goes out.'}
      />
      <RadioOption
        name="drafts"
        value="include"
        bind:chosen={draftMode}
        label="Export them as drafts"
        detail={`The file is named as a draft. Under another name, or in a video, every draft begins with [?].${
          userTextCount > 0 ? ` Drafts replace the existing text of ${pluralize(userTextCount, 'cue')}.` : ''
        }`}
      />
    </fieldset>
  {/if}
  <fieldset>
    <legend>Make</legend>
    <RadioOption name="kind" value="subtitles" bind:chosen={kind} label="A subtitle file" />
    <RadioOption
      name="kind"
      value="track"
      bind:chosen={kind}
      {disabled}
      label="A video with a subtitle track"
      detail="Viewers can switch it on and off."
    />
    <RadioOption
      name="kind"
      value="burned"
      bind:chosen={kind}
      {disabled}
      label="A video with the subtitles burned in"
      detail="Always visible. This takes longer."
    />
  </fieldset>
  {#if kind === 'subtitles'}
    <label class="field">
      Format
      <select bind:value={format}>
        {#each Object.entries(EXPORT_FORMATS) as [value, { name, extensions }] (value)}
          <option {value}>{name} (.{extensions[0]}){value === sourceFormat ? ', as the original' : ''}</option>
        {/each}
      </select>
    </label>
  {:else}
    <div class="row video-options">
      <label class="row">
        <input type="checkbox" bind:checked={() => blur, (checked) => (blurChoice = checked)} /> Blur faces
      </label>
      <label class="row">
        <input type="checkbox" disabled={!blur} bind:checked={editor.blurState.keepSigner} /> Keep the signer's face
      </label>
      <label class="row"><input type="checkbox" bind:checked={editor.blurState.audio} /> Keep the sound</label>
    </div>
    {#if blur && blurState.faceSelections.some(({ isKept }) => isKept)}
      <p class="note">The people that you chose to keep under Blur are not blurred.</p>
    {/if}
    {#if kind === 'burned'}
      {#if hasFileStyles}
        <label class="row">
          <input type="checkbox" bind:checked={usesFileStyles} /> Use the styles of the subtitle file
        </label>
      {/if}
      <BurnInFields {editor} drafts={draftMode || undefined} {usesFileStyles} {languages} />
    {/if}
  {/if}
  {#await backend.getRestrictedUseNotice() then notice}
    {#if notice}<p class="note">{notice}</p>{/if}
  {/await}
  {#snippet buttons()}
    <button type="button" onclick={() => (app.dialog = undefined)}>Cancel</button>
    <button class="primary" data-first disabled={!isReady}>Export…</button>
  {/snippet}
</Dialog>

<style>
  .video-options {
    flex-wrap: wrap;
    gap: 4px 20px;
  }
  .note {
    padding-bottom: 12px;
  }
  .note :global(label:not(.chosen)) {
    background: var(--surface);
  }
  /* Takes the legend off the border, and into the box. */
  .note legend {
    float: left;
    margin-bottom: 2px;
  }
</style>
