<script lang="ts">
  import { untrack } from 'svelte';
  import { getCueSpan, isBlank, isDraft } from '../../src-shared/cue';
  import { createDraftScope } from '../../src-shared/edits/apply-drafts';
  import { formatModelName, type ModelInfo } from '../../src-shared/models';
  import { listInstalledTranslators } from '../editor/draft-controller.svelte';
  import type { Editor } from '../editor/editor.svelte';
  import { MethodForm } from '../models/method-form.svelte';
  import RestrictedBadge from '../models/RestrictedBadge.svelte';
  import { app } from '../shell/app.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import RadioOption from '../ui/RadioOption.svelte';
  import { pluralize } from '../ui/format';

  const { editor }: { editor: Editor } = $props();
  const methodForm = new MethodForm();
  let translators = $state.raw<ModelInfo[]>();
  let name = $state('');
  const translator = $derived(translators?.find((model) => model.name === name));

  /** The cues in which the user has neither typed nor accepted text. */
  const open = $derived(editor.cues.filter((cue) => cue.signed !== false && !cue.text.edited));
  const undrafted = $derived(open.filter((cue) => !isDraft(cue) || isBlank(cue)));
  let requestedScope = $state<'phrases' | 'undrafted' | 'open'>(
    untrack(() => (undrafted.length > 0 ? 'undrafted' : 'phrases')),
  );
  const scopeKind = $derived(translator ? requestedScope : 'phrases');
  const newTerms = $derived(scopeKind === 'phrases' ? methodForm.unacceptedTerms : undefined);
  const isLoaded = $derived(translators !== undefined && (methodForm.hasNoModel || methodForm.model !== undefined));

  void listInstalledTranslators().then((installed) => {
    translators = installed;
    name = (installed.find(({ inUse }) => inUse) ?? installed[0])?.name ?? '';
  });

  function startTranslation() {
    if (!isLoaded) return;
    const scope =
      scopeKind === 'phrases'
        ? { taken: editor.cues.map(getCueSpan) }
        : createDraftScope({ undrafted, open }[scopeKind]);
    const method = scopeKind === 'phrases' ? methodForm.confirmMethod() : 'motion';
    void editor.draftController.translateScope(scope, { translator: translator?.name, method });
    app.dialog = undefined;
  }

  function focusWhenLoaded(button: HTMLElement) {
    if (isLoaded) button.focus();
  }

  function openModelsView() {
    app.dialog = undefined;
    app.view = 'models';
  }
</script>

<Dialog title="Translate the signing" width={520} onsubmit={startTranslation}>
  {#if translators?.length === 0}
    <div class="note row">
      <p class="fill">
        <strong>No translator is installed.</strong><br />You still get timed cues, ready to type into.
      </p>
      <button type="button" onclick={openModelsView}>Get a translator</button>
    </div>
    {#if editor.captionSource === 'transcribe'}
      <div class="note row">
        <p class="fill">If the video has speech, Signcue can write the captions from that.</p>
        <button type="button" onclick={() => (app.dialog = 'transcribe')}>Transcribe the speech</button>
      </div>
    {/if}
  {:else if translators}
    <label class="field">
      Translator
      <select bind:value={name}>
        {#each translators as model (model.name)}<option value={model.name}>{formatModelName(model)}</option>{/each}
        <option value="">None: only find the phrases</option>
      </select>
    </label>
  {/if}
  {#if translator}
    <p class="soft">
      {#if translator.languages.length > 0}For {translator.languages.join(', ')} only.{/if}
      {translator.caution}
      {translator.terms}
    </p>
    {#if open.length > 0}
      <fieldset>
        <legend>What to translate</legend>
        {#if undrafted.length > 0}
          <RadioOption
            name="what"
            value="undrafted"
            bind:chosen={requestedScope}
            label="{pluralize(undrafted.length, 'cue')} with no draft yet"
            detail="At their times. Existing text stays beside the draft."
          />
        {/if}
        {#if open.length > undrafted.length}
          <RadioOption
            name="what"
            value="open"
            bind:chosen={requestedScope}
            label="All {pluralize(open.length, 'cue')} that you have not typed or accepted"
            detail="Their drafts are replaced."
          />
        {/if}
        <RadioOption
          name="what"
          value="phrases"
          bind:chosen={requestedScope}
          label="Signing that has no cue"
          detail="Finds the phrases, and adds a cue for each."
        />
      </fieldset>
    {/if}
    {#if scopeKind !== 'phrases' && !editor.hasPredictions && editor.project.subtitles}
      <p class="note">If these cues follow the speech, align them first.</p>
    {/if}
    <p>A draft can read well and still be wrong. Check each one against the signing.</p>
  {/if}
  {#if scopeKind === 'phrases' && methodForm.model}
    <label class="row">
      <input
        type="checkbox"
        bind:checked={() => methodForm.method !== 'motion', (uses) => (methodForm.method = uses ? 'best' : 'motion')}
      />
      Find the phrases with the model “{methodForm.model.name}”, not by hand motion alone
      <RestrictedBadge model={methodForm.model} />
    </label>
    {#if newTerms}<p class="note" id="terms"><strong>Its terms</strong><br />{newTerms}</p>{/if}
  {/if}
  {#snippet buttons()}
    {const action = $derived(translator ? 'Translate' : 'Find phrases')}
    <button type="button" onclick={() => (app.dialog = undefined)}>Cancel</button>
    <button class="primary" disabled={!isLoaded} {@attach focusWhenLoaded}>
      {newTerms ? `Agree and ${action.toLowerCase()}` : action}
    </button>
  {/snippet}
</Dialog>
