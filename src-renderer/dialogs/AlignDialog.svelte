<script lang="ts">
  import { getFixedSpan } from '../../src-shared/cue';
  import type { Editor } from '../editor/editor.svelte';
  import { MethodForm } from '../models/method-form.svelte';
  import MethodFields from '../models/MethodFields.svelte';
  import { app } from '../shell/app.svelte';
  import Dialog from '../ui/Dialog.svelte';
  import { pluralize } from '../ui/format';

  const { editor }: { editor: Editor } = $props();
  const form = new MethodForm();
  const fixedCount = $derived(editor.cues.filter(getFixedSpan).length);

  function startAlignment() {
    if (!form.isReady) return;
    void editor.alignment.alignCues(form.confirmMethod());
    app.dialog = undefined;
  }
</script>

<Dialog title="Align to the signing" width={520} onsubmit={startAlignment}>
  <MethodFields {form} />
  {#if fixedCount > 0}<p class="soft">Your own times stay as they are: {pluralize(fixedCount, 'cue')}.</p>{/if}
  {#snippet buttons()}
    <button type="button" onclick={() => (app.dialog = undefined)}>Cancel</button>
    <button class="primary" disabled={!form.isReady}>{form.unacceptedTerms ? 'Agree and align' : 'Align'}</button>
  {/snippet}
</Dialog>
